; EXPECT: proved

declare void @use(i32)

; Each argument is right only on its path, and each condition only where the source is defined.
define void @src_all(ptr %p, i32 noundef range(i32 0, 100) %x) {
entry:
  %p0 = getelementptr i32, ptr %p, i64 0
  %v0 = load i32, ptr %p0
  %n0 = add nsw i32 %v0, 1
  %c0 = icmp sgt i32 %n0, %x
  br i1 %c0, label %then0, label %next0
then0:
  %a0 = sdiv i32 %v0, 4
  call void @use(i32 %a0)
  br label %next0
next0:
  %p1 = getelementptr i32, ptr %p, i64 1
  %v1 = load i32, ptr %p1
  %n1 = add nsw i32 %v1, 1
  %c1 = icmp sgt i32 %n1, %x
  br i1 %c1, label %then1, label %next1
then1:
  %a1 = sdiv i32 %v1, 4
  call void @use(i32 %a1)
  br label %next1
next1:
  %p2 = getelementptr i32, ptr %p, i64 2
  %v2 = load i32, ptr %p2
  %n2 = add nsw i32 %v2, 1
  %c2 = icmp sgt i32 %n2, %x
  br i1 %c2, label %then2, label %next2
then2:
  %a2 = sdiv i32 %v2, 4
  call void @use(i32 %a2)
  br label %next2
next2:
  %p3 = getelementptr i32, ptr %p, i64 3
  %v3 = load i32, ptr %p3
  %n3 = add nsw i32 %v3, 1
  %c3 = icmp sgt i32 %n3, %x
  br i1 %c3, label %then3, label %next3
then3:
  %a3 = sdiv i32 %v3, 4
  call void @use(i32 %a3)
  br label %next3
next3:
  %p4 = getelementptr i32, ptr %p, i64 4
  %v4 = load i32, ptr %p4
  %n4 = add nsw i32 %v4, 1
  %c4 = icmp sgt i32 %n4, %x
  br i1 %c4, label %then4, label %next4
then4:
  %a4 = sdiv i32 %v4, 4
  call void @use(i32 %a4)
  br label %next4
next4:
  %p5 = getelementptr i32, ptr %p, i64 5
  %v5 = load i32, ptr %p5
  %n5 = add nsw i32 %v5, 1
  %c5 = icmp sgt i32 %n5, %x
  br i1 %c5, label %then5, label %next5
then5:
  %a5 = sdiv i32 %v5, 4
  call void @use(i32 %a5)
  br label %next5
next5:
  %p6 = getelementptr i32, ptr %p, i64 6
  %v6 = load i32, ptr %p6
  %n6 = add nsw i32 %v6, 1
  %c6 = icmp sgt i32 %n6, %x
  br i1 %c6, label %then6, label %next6
then6:
  %a6 = sdiv i32 %v6, 4
  call void @use(i32 %a6)
  br label %next6
next6:
  %p7 = getelementptr i32, ptr %p, i64 7
  %v7 = load i32, ptr %p7
  %n7 = add nsw i32 %v7, 1
  %c7 = icmp sgt i32 %n7, %x
  br i1 %c7, label %then7, label %next7
then7:
  %a7 = sdiv i32 %v7, 4
  call void @use(i32 %a7)
  br label %next7
next7:
  ret void
}
define void @tgt_all(ptr %p, i32 noundef range(i32 0, 100) %x) {
entry:
  %p0 = getelementptr i32, ptr %p, i64 0
  %v0 = load i32, ptr %p0
  %c0 = icmp sge i32 %v0, %x
  br i1 %c0, label %then0, label %next0
then0:
  %a0 = lshr i32 %v0, 2
  call void @use(i32 %a0)
  br label %next0
next0:
  %p1 = getelementptr i32, ptr %p, i64 1
  %v1 = load i32, ptr %p1
  %c1 = icmp sge i32 %v1, %x
  br i1 %c1, label %then1, label %next1
then1:
  %a1 = lshr i32 %v1, 2
  call void @use(i32 %a1)
  br label %next1
next1:
  %p2 = getelementptr i32, ptr %p, i64 2
  %v2 = load i32, ptr %p2
  %c2 = icmp sge i32 %v2, %x
  br i1 %c2, label %then2, label %next2
then2:
  %a2 = lshr i32 %v2, 2
  call void @use(i32 %a2)
  br label %next2
next2:
  %p3 = getelementptr i32, ptr %p, i64 3
  %v3 = load i32, ptr %p3
  %c3 = icmp sge i32 %v3, %x
  br i1 %c3, label %then3, label %next3
then3:
  %a3 = lshr i32 %v3, 2
  call void @use(i32 %a3)
  br label %next3
next3:
  %p4 = getelementptr i32, ptr %p, i64 4
  %v4 = load i32, ptr %p4
  %c4 = icmp sge i32 %v4, %x
  br i1 %c4, label %then4, label %next4
then4:
  %a4 = lshr i32 %v4, 2
  call void @use(i32 %a4)
  br label %next4
next4:
  %p5 = getelementptr i32, ptr %p, i64 5
  %v5 = load i32, ptr %p5
  %c5 = icmp sge i32 %v5, %x
  br i1 %c5, label %then5, label %next5
then5:
  %a5 = lshr i32 %v5, 2
  call void @use(i32 %a5)
  br label %next5
next5:
  %p6 = getelementptr i32, ptr %p, i64 6
  %v6 = load i32, ptr %p6
  %c6 = icmp sge i32 %v6, %x
  br i1 %c6, label %then6, label %next6
then6:
  %a6 = lshr i32 %v6, 2
  call void @use(i32 %a6)
  br label %next6
next6:
  %p7 = getelementptr i32, ptr %p, i64 7
  %v7 = load i32, ptr %p7
  %c7 = icmp sge i32 %v7, %x
  br i1 %c7, label %then7, label %next7
then7:
  %a7 = lshr i32 %v7, 2
  call void @use(i32 %a7)
  br label %next7
next7:
  ret void
}

; EXPECT: refuted or unknown or unsupported

target datalayout = "e-p:64:64-i64:64"
@bytes = constant [4 x i8] c"\01\02\03\04"
declare void @use(ptr)

define void @src_volatile_fill_is_kept() {
  %a = alloca i8
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 1, i1 true)
  ret void
}
define void @tgt_volatile_fill_is_kept() {
  ret void
}

define void @src_volatile_store_is_kept(ptr noundef %p) {
  store volatile i8 1, ptr %p
  store volatile i8 2, ptr %p
  ret void
}
define void @tgt_volatile_store_is_kept(ptr noundef %p) {
  store volatile i8 2, ptr %p
  ret void
}

define i8 @src_volatile_loads_may_differ(ptr noundef %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %b
}
define i8 @tgt_volatile_loads_may_differ(ptr noundef %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %a
}

define i8 @src_fence_lets_others_write(ptr noundef %p) {
  %a = load i8, ptr %p
  fence acquire
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_fence_lets_others_write(ptr noundef %p) {
  %a = load i8, ptr %p
  fence acquire
  %b = load i8, ptr %p
  ret i8 %a
}

define i8 @src_volatile_store_writes(ptr noundef %p) {
  %a = load i8, ptr %p
  store volatile i8 1, ptr %p
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_volatile_store_writes(ptr noundef %p) {
  %a = load i8, ptr %p
  store volatile i8 1, ptr %p
  %b = load i8, ptr %p
  ret i8 %a
}

define i64 @src_size_of_an_object_is_no_less() {
  %p = getelementptr i8, ptr @bytes, i64 1
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %r
}
define i64 @tgt_size_of_an_object_is_no_less() {
  ret i64 2
}

define i8 @src_outside_the_invariant_group(ptr noundef %p) {
  store i8 1, ptr %p, !invariant.group !1
  call void @use(ptr %p)
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_outside_the_invariant_group(ptr noundef %p) {
  store i8 1, ptr %p, !invariant.group !1
  call void @use(ptr %p)
  %b = load i8, ptr %p
  ret i8 1
}

define i8 @src_invariant_elsewhere(ptr noundef %p) {
  %a = load i8, ptr %p, !invariant.load !1
  %q = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %q
  ret i8 %b
}
define i8 @tgt_invariant_elsewhere(ptr noundef %p) {
  %a = load i8, ptr %p, !invariant.load !1
  %q = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %q
  ret i8 %a
}

define i8 @src_invariant_on_another_path(ptr noundef %p, i1 noundef %c) {
  %a = load i8, ptr %p
  br i1 %c, label %promise, label %join
promise:
  %i = load i8, ptr %p, !invariant.load !1
  br label %join
join:
  call void @use(ptr %p)
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_invariant_on_another_path(ptr noundef %p, i1 noundef %c) {
  %a = load i8, ptr %p
  br i1 %c, label %promise, label %join
promise:
  %i = load i8, ptr %p, !invariant.load !1
  br label %join
join:
  call void @use(ptr %p)
  %b = load i8, ptr %p
  ret i8 %a
}

define i1 @src_address_of_an_argument_is_compared(ptr noundef %p, ptr noundef %q) {
  %r = icmp ult ptr %p, %q
  ret i1 %r
}
define i1 @tgt_address_of_an_argument_is_compared(ptr noundef captures(none) %p, ptr noundef %q) {
  %r = icmp ult ptr %p, %q
  ret i1 %r
}

define float @src_class_metadata_is_not_ignored(ptr noundef %p) {
  %r = load float, ptr %p
  ret float %r
}
define float @tgt_class_metadata_is_not_ignored(ptr noundef %p) {
  %r = load float, ptr %p, !nofpclass !17
  ret float %r
}

define void @src_argument_in_the_callers_frame(ptr noundef %p) {
  ret void
}
define void @tgt_argument_in_the_callers_frame(ptr noundef inalloca(i8) %p) {
  ret void
}

define i64 @src_least_size_of_an_object_is_no_more() {
  %p = getelementptr i8, ptr @bytes, i64 1
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 false, i1 false)
  ret i64 %r
}
define i64 @tgt_least_size_of_an_object_is_no_more() {
  ret i64 4
}

define i8 @src_invariant_poison_stays_poison(ptr noundef %p) {
  %a = load i8, ptr %p, !invariant.load !1
  %b = load i8, ptr %p
  %f = freeze i8 %b
  ret i8 %f
}
define i8 @tgt_invariant_poison_stays_poison(ptr noundef %p) {
  %a = load i8, ptr %p
  ret i8 %a
}

define i8 @src_loop_stores_through_either_pointer(ptr noundef %p, i1 noundef %c, i8 noundef %n) {
entry:
  %a = alloca i8
  store i8 0, ptr %a
  %q = select i1 %c, ptr %a, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %seen = load i8, ptr %a
  store i8 %i, ptr %q
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %seen
}
define i8 @tgt_loop_stores_through_either_pointer(ptr noundef %p, i1 noundef %c, i8 noundef %n) {
entry:
  %a = alloca i8
  store i8 0, ptr %a
  %q = select i1 %c, ptr %a, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %seen = load i8, ptr %a
  store i8 %i, ptr %q
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 0
}

define i8 @src_loop_stores_outside_through_either(ptr noundef %p, i1 noundef %c, i8 noundef %n) {
entry:
  %a = alloca i8
  store i8 0, ptr %p
  %q = select i1 %c, ptr %a, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %seen = load i8, ptr %p
  store i8 %i, ptr %q
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %seen
}
define i8 @tgt_loop_stores_outside_through_either(ptr noundef %p, i1 noundef %c, i8 noundef %n) {
entry:
  %a = alloca i8
  store i8 0, ptr %p
  %q = select i1 %c, ptr %a, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %seen = load i8, ptr %p
  store i8 %i, ptr %q
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 0
}

!1 = !{}
!17 = !{i32 3}

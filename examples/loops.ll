; The sum of an array, and the index of its last negative element.
define i32 @scan(ptr noundef %a, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new.sum, %loop ]
  %last = phi i32 [ -1, %entry ], [ %new.last, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i32, ptr %at
  %new.sum = add i32 %sum, %x
  %is.negative = icmp slt i32 %x, 0
  %new.last = select i1 %is.negative, i32 %i, i32 %last
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = xor i32 %new.sum, %new.last
  ret i32 %result
}

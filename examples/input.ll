; Input for an optimizer. Run: irproof check --opt 'opt-22 -passes=instcombine' examples/input.ll

define i8 @average(i8 %x, i8 %y) {
  %wide.x = zext i8 %x to i32
  %wide.y = zext i8 %y to i32
  %sum = add i32 %wide.x, %wide.y
  %half = udiv i32 %sum, 2
  %r = trunc i32 %half to i8
  ret i8 %r
}

define i1 @in_range(i32 %x) {
  %above = icmp sge i32 %x, 10
  %below = icmp slt i32 %x, 20
  %r = and i1 %above, %below
  ret i1 %r
}

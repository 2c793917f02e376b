define double @halve(double %x) {
  %r = fmul double %x, 0.5
  ret double %r
}

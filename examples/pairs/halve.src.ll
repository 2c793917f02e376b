define double @halve(double %x) {
  %r = fdiv double %x, 2.0
  ret double %r
}

; EXPECT: proved
; OPTIONS: --bidirectional

target datalayout = "e-p:64:64-i64:64"
declare void @any()
declare i32 @personality(...)

define void @src_caller_does_not_unwind() nounwind {
  call void @any()
  ret void
}
define void @tgt_caller_does_not_unwind() nounwind {
  call void @any() nounwind
  ret void
}

define void @src_caller_returns() willreturn {
  call void @any()
  ret void
}
define void @tgt_caller_returns() willreturn {
  call void @any() willreturn
  ret void
}

define void @src_caller_does_not_synchronize() nosync {
  call void @any()
  ret void
}
define void @tgt_caller_does_not_synchronize() nosync {
  call void @any() nosync
  ret void
}

define void @src_caller_does_not_free() nofree {
  call void @any()
  ret void
}
define void @tgt_caller_does_not_free() nofree {
  call void @any() nofree
  ret void
}

define void @src_rethrown() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define void @tgt_rethrown() personality ptr @personality {
  call void @any()
  ret void
}

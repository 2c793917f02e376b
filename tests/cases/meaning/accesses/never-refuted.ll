; EXPECT: proved or unknown or unsupported

target datalayout = "e-p:64:64-i64:64"
@bytes = constant [4 x i8] c"\01\02\03\04"

define i64 @src_pointer_read_as_a_number(ptr noundef %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = load i64, ptr %a
  ret i64 %r
}
define i64 @tgt_pointer_read_as_a_number(ptr noundef %p) {
  ret i64 poison
}

define ptr @src_number_read_as_a_pointer(i64 noundef range(i64 1, 0) %x) {
  %a = alloca ptr
  store i64 %x, ptr %a
  %r = load ptr, ptr %a
  ret ptr %r
}
define ptr @tgt_number_read_as_a_pointer(i64 noundef range(i64 1, 0) %x) {
  ret ptr poison
}

define i64 @src_size_of_an_object() {
  %p = getelementptr i8, ptr @bytes, i64 1
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %r
}
define i64 @tgt_size_of_an_object() {
  ret i64 3
}

define <1 x i8> @src_poison_mask_lane(ptr noundef %p) {
  %r = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr align 1 %p, <1 x i1> poison, <1 x i8> zeroinitializer)
  ret <1 x i8> %r
}
define <1 x i8> @tgt_poison_mask_lane(ptr noundef %p) {
  ret <1 x i8> poison
}

; The spellings of LLVM 13.
%node = type { %node*, [2 x %wrapper]*, i32 }
%wrapper = type { %node }

@first = global %wrapper zeroinitializer
@bytes = global i8* bitcast (%wrapper* @first to i8*)

declare i32 @reader(i8* readonly nocapture) argmemonly readonly
declare void @hidden() #0

define i32 @f(%node* %n, <2 x i32>* %v, <2 x i1> %mask) {
  %slot = alloca i32, align 4
  %raw = bitcast i32* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %raw)
  %outer = bitcast %node* %n to i8*
  call void @llvm.lifetime.end.p0i8(i64 4, i8* %outer)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %raw, i8* %outer, i64 4, i1 false)
  %same = call i8* @llvm.launder.invariant.group.p0i8(i8* %raw)
  %lanes = call <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>* %v, i32 4, <2 x i1> %mask, <2 x i32> undef)
  call void @llvm.masked.store.v2i32.p0v2i32(<2 x i32> %lanes, <2 x i32>* %v, i32 8, <2 x i1> %mask)
  %sum = call i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32> %lanes)
  %size = call i64 @llvm.objectsize.i64.p0i8(i8* %raw, i1 true)
  %read = call i32 bitcast (i32 (i8*)* @reader to i32 (i32*)*)(i32* %slot) readnone
  ret i32 %sum
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
declare i8* @llvm.launder.invariant.group.p0i8(i8*)
declare <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>*, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.store.v2i32.p0v2i32(<2 x i32>, <2 x i32>*, i32, <2 x i1>)
declare i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32>)
declare i64 @llvm.objectsize.i64.p0i8(i8*, i1)

attributes #0 = { inaccessiblemem_or_argmemonly writeonly }

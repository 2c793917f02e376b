; Every instruction, and most of what else a module can hold.
source_filename = "everything.c"
target datalayout = "e-p1:32:32-i64:64-n8:32:64"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"

$group = comdat any
$grouped = comdat largest

%outer = type { %inner, [2 x <2 x ptr>], {} }
%inner = type <{ i8, i32 }>
%hidden = type opaque

@number = internal thread_local(initialexec) unnamed_addr global i128 u0xFFFF0000FFFF0000FFFF, section "data", comdat($group), align 16, !note !0
@"odd name\FF" = private constant [4 x i8] c"a\\\22\00"
@0 = addrspace(1) externally_initialized global %outer zeroinitializer #1
@outside = extern_weak global %hidden
@floats = global <{ half, bfloat, float, float, double, x86_fp80, fp128, ppc_fp128 }> <{ half 1.5, bfloat 0xR3F80, float 0x7FF4000000000000, float -0.0, double 0.1, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }>
@expression = global i64 add nuw (i64 ptrtoint (ptr getelementptr inbounds ([4 x i8], ptr @"odd name\FF", i64 0, i64 1) to i64), i64 1)
@table = constant [3 x ptr] [ptr blockaddress(@jumps, %far), ptr getelementptr inbounds inrange(-1, 2) (i8, ptr @floats, i64 1), ptr dso_local_equivalent @jumps]
@other = weak alias i32 (i32), ptr @grouped

declare i32 @personality(...)
declare noalias dereferenceable_or_null(8) ptr @allocate(i64, i64) allocsize(0,1) allockind("alloc,zeroed") memory(read, argmem: none, errnomem: write)
declare void @pointers(ptr byval(%inner) align 4, ptr captures(address_is_null, ret: address, provenance), ptr nocapture initializes((0, 4), (8, 12)))

define linkonce_odr fastcc noundef range(i32 -1, 5) i32 @grouped(i32 signext) unnamed_addr #0 section "text" comdat align 16 gc "shadow-stack" prefix i8 1 {
  %2 = add nuw nsw i32 %0, -1
  %5 = udiv exact i32 %2, 3
  or disjoint i32 %5, 8
  %wide = zext nneg i32 %6 to i64
  %narrow = trunc nuw i64 %wide to i1
  %"0th" = icmp samesign ult i32 %0, 7
  %"a b" = select i1 %"0th", i32 %6, i32 undef
  %frozen = freeze i32 %"a b"
  ret i32 %frozen
}

define <2 x float> @values(<2 x float> nofpclass(nan pinf) %v, <vscale x 2 x i8> %s, { i8, [2 x i8] } %pair) {
  %sum = fadd fast <2 x float> %v, splat (float 1.0)
  %negated = fneg nnan nsz <2 x float> %sum
  %less = fcmp ninf ult <2 x float> %negated, zeroinitializer
  %lane = extractelement <2 x float> %v, i8 1
  %filled = insertelement <2 x float> poison, float %lane, i64 0
  %mixed = shufflevector <2 x float> %v, <2 x float> %filled, <3 x i32> <i32 3, i32 poison, i32 0>
  %spread = shufflevector <vscale x 2 x i8> %s, <vscale x 2 x i8> splat (i8 1), <vscale x 4 x i32> zeroinitializer
  %member = extractvalue { i8, [2 x i8] } %pair, 1, 0, !note !0
  %changed = insertvalue { i8, [2 x i8] } %pair, i8 %member, 0
  %root = tail call afn <2 x float> @llvm.sqrt.v2f32(<2 x float> %v)
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %lane)
  ret <2 x float> %root
}

define void @memory(ptr %p, ptr %list, ...) {
  %slot = alloca %inner, i32 2, align 8
  call void @llvm.lifetime.start.p0(ptr %slot)
  %field = getelementptr nusw nuw %outer, ptr %p, i64 1, i32 1, <2 x i64> <i64 0, i64 1>
  %plain = load volatile i8, ptr %p, align 1, !range !1
  %atomic = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic volatile i32 %atomic, ptr %slot release, align 4
  %old = atomicrmw volatile umax ptr %p, i32 1 monotonic, align 4
  %swap = cmpxchg weak ptr %p, i32 %old, i32 0 acq_rel monotonic, align 4
  fence syncscope("singlethread") seq_cst
  %far = addrspacecast ptr %p to ptr addrspace(1)
  %next = va_arg ptr %list, double
  %lanes = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 2 %p, <2 x i1> <i1 true, i1 false>, <2 x i8> poison)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "cold"() ]
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 0, i32 0)
  notail call cc10 void %p(i8 zeroext 1) nounwind "key"="value" [ "deopt"(i8 %plain) ]
  call addrspace(1) void %far()
  musttail call void (ptr, ptr, ...) @memory(ptr %p, ptr %list, ...)
  ret void
}

define i8 @jumps(i8 %x, ptr %where) {
entry:
  switch i8 %x, label %far [ i8 0, label %loop
                             i8 -1, label %loop ]
loop:
  %count = phi i8 [ 0, %entry ], [ 0, %entry ], [ %more, %loop ]
  %more = add i8 %count, 1
  br i1 undef, label %loop, label %"the end", !llvm.loop !2
far:
  indirectbr ptr %where, [label %far, label %asm]
asm:
  %r = callbr i8 asm sideeffect "", "=r,r,!i"(i8 %x) to label %"the end" [label %far]
"the end":
  unreachable
}

define i32 @landing() personality ptr @personality {
  %r = invoke fastcc i32 @grouped(i32 1) to label %fine unwind label %pad
fine:
  ret i32 %r
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @outside]
  resume { ptr, i32 } %caught
}

define void @funclets() personality ptr @personality {
  invoke i32 @landing() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done
cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
done:
  ret void
}

attributes #0 = { nounwind uwtable(sync) alignstack=8 vscale_range(1,4) "flag" "key"="va\22lue" }
attributes #1 = { "data-section"="here" }

!named = !{!0, !3}
!0 = !{!"text", null, ptr @outside, !{i1 true}}
!1 = !{i8 0, i8 2}
!2 = distinct !{!2}
!3 = !DIFile(filename: "a).c", directory: "")

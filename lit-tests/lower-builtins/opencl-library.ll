; OpenCL's generic functions are known by their mangled parameters.
; RUN: %opt -passes='nvptx-lower-builtins<sm=90>' -S %s -o %t && FileCheck %s < %t
; RUN: %opt -passes='nvptx-lower-builtins<sm=90>' -S %t | tail -n +2 > %t.again && tail -n +2 %t | diff - %t.again
; In C++ the names are the user's.
; RUN: sed 's/^;CPP //' %s | %opt -passes='nvptx-lower-builtins<sm=90>' -S | FileCheck %s --check-prefix=CPP

target triple = "nvptx64-nvidia-cuda"

@address = global ptr @_Z6rotatejj

; CHECK-LABEL: @signs(
; CHECK: @llvm.smax.i16
; CHECK: @llvm.umax.i16
; CPP: call <2 x i16> @_Z3maxDv2_ss(
define <2 x i16> @signs(<2 x i16> %v, i16 %s) {
  %signed = call <2 x i16> @_Z3maxDv2_ss(<2 x i16> %v, i16 %s)
  %unsigned = call <2 x i16> @_Z3maxDv2_tt(<2 x i16> %signed, i16 %s)
  ret <2 x i16> %unsigned
}

; Only the aligned forms promise more than an element's alignment.
; CHECK-LABEL: @alignments(
; CHECK: load half, {{.*}} align 8
; CHECK: store float {{.*}} align 4
define void @alignments(ptr addrspace(1) %p, i64 %i) {
  %v = call <3 x float> @_Z12vloada_half3mPU3AS1KDh(i64 %i, ptr addrspace(1) %p)
  call void @_Z7vstore3Dv3_fmPU3AS1f(<3 x float> %v, i64 %i, ptr addrspace(1) %p)
  ret void
}

; CHECK: define void @waits({{.*}}) #[[WAITS:[0-9]+]]
define void @waits(ptr %events) {
  call void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events)
  ret void
}

; A definition, parameters that no overload has, and another result.
; CHECK-LABEL: @left_alone(
; CHECK-NEXT: call float @_Z4signf(
; CHECK-NEXT: call float @_Z3dotDv8_fS_(
; CHECK-NEXT: call double @_Z7degreesf(
define void @left_alone(float %x, <8 x float> %v) {
  %own = call float @_Z4signf(float %x)
  %wide = call float @_Z3dotDv8_fS_(<8 x float> %v, <8 x float> %v)
  %other = call double @_Z7degreesf(float %x)
  ret void
}

define float @_Z4signf(float %x) {
  ret float %x
}

; CHECK: define internal i32 @_Z6rotatejj(
; CHECK-NEXT: @llvm.fshl.i32
; CHECK: attributes #[[WAITS]] = { convergent }
declare i32 @_Z6rotatejj(i32, i32)
declare <2 x i16> @_Z3maxDv2_ss(<2 x i16>, i16)
declare <2 x i16> @_Z3maxDv2_tt(<2 x i16>, i16)
declare <3 x float> @_Z12vloada_half3mPU3AS1KDh(i64, ptr addrspace(1))
declare void @_Z7vstore3Dv3_fmPU3AS1f(<3 x float>, i64, ptr addrspace(1))
declare void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
declare float @_Z3dotDv8_fS_(<8 x float>, <8 x float>)
declare double @_Z7degreesf(float)

;CPP !llvm.ident = !{!0}
;CPP !0 = !{!"clang version 22.1.0"}

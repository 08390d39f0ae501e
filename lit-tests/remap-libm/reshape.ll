; RUN: %opt -passes='nvptx-remap-libm<raise>' -S %s | FileCheck %s --check-prefix=RAISED
; RUN: %opt -passes=nvptx-remap-libm -S %s -o %t
; RUN: FileCheck %s --check-prefix=LOWERED < %t
; RUN: %opt -passes=nvptx-remap-libm -S %t | FileCheck %s --check-prefix=LOWERED
; RUN: %opt -passes='nvptx-passes<sm=75;ptx=75>' %s | llc -mcpu=sm_75 -mattr=+ptx75 | FileCheck %s --check-prefix=PTX

target triple = "nvptx64-nvidia-cuda"

declare void @__nv_sincos(double, ptr, ptr)
declare <2 x half> @_Z3expDv2_Dh(<2 x half>)
declare float @__nv_sqrtf(float)
declare double @tgamma(double)
declare double @log2p1(double)

; RAISED-LABEL: @pair(
; RAISED-NEXT: call double @llvm.sin.f64(
; RAISED-NEXT: call double @llvm.cos.f64(
; LOWERED-LABEL: @pair(
; LOWERED-COUNT-2: alloca
; LOWERED-NEXT: call void @__nv_sincos(
define void @pair(double %x, ptr %s, ptr %c) {
  call void @__nv_sincos(double %x, ptr %s, ptr %c)
  ret void
}

; RAISED-LABEL: @lanes(
; RAISED-COUNT-2: call float @llvm.exp.f32(
; LOWERED-LABEL: @lanes(
; LOWERED-COUNT-2: call float @__nv_expf(
define <2 x half> @lanes(<2 x half> %x) {
  %r = call <2 x half> @_Z3expDv2_Dh(<2 x half> %x)
  ret <2 x half> %r
}

; RAISED-LABEL: @constants(
; RAISED-NEXT: ret double 3.0
define double @constants() {
  %six = call double @tgamma(double 4.0)
  %seven = fadd double %six, 1.0
  %r = call double @log2p1(double %seven)
  ret double %r
}

; PTX-LABEL: root(
; PTX: sqrt.rn.f32
define float @root(float %x) {
  %r = call float @__nv_sqrtf(float %x)
  ret float %r
}

; PTX-LABEL: flushing(
; PTX: sqrt.rn.ftz.f32
define float @flushing(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @__nv_sqrtf(float %x)
  ret float %r
}

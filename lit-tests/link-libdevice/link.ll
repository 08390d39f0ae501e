; RUN: %opt -passes='nvptx-link-libdevice<sm=90>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=reflect --implicit-check-not=nvvmir --implicit-check-not=@__nv_cos < %t.ll
; RUN: llc -mcpu=sm_90 -mattr=+ptx80 %t.ll -o %t.ptx
; RUN: FileCheck --check-prefix=PTX %s < %t.ptx
; RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin

target triple = "nvptx64-nvidia-cuda"

declare float @__nv_sqrtf(float)
declare double @__nv_sin(double)

; PTX-LABEL: precise(
; PTX: sqrt.rn.f32
define float @precise(float %x) {
  %r = call float @__nv_sqrtf(float %x)
  ret float %r
}

; PTX-LABEL: flushing(
; PTX: sqrt.rn.ftz.f32
define float @flushing(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @__nv_sqrtf(float %x)
  ret float %r
}

; CHECK-LABEL: @unoptimised(
; CHECK-NEXT: call double @__nv_sin(
define double @unoptimised(double %x) noinline optnone {
  %r = call double @__nv_sin(double %x)
  ret double %r
}

; CHECK: define internal double @__nv_sin(

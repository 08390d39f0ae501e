; RUN: %opt -passes='nvptx-remap-libm<sm=75;ptx=70>' -S %s | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: %opt -passes='nvptx-remap-libm<sm=70;ptx=70>' -S %s | FileCheck %s --check-prefixes=CHECK,OLD

target triple = "nvptx64-nvidia-cuda"

declare float @tanhf(float)

; CHECK-LABEL: @approximate(
; NEW: tanh.approx.f32
; OLD: @__nv_tanhf(
define float @approximate(float %x) {
  %r = call afn float @tanhf(float %x)
  ret float %r
}

; CHECK-LABEL: @precise(
; CHECK: @__nv_tanhf(
define float @precise(float %x) {
  %r = call float @tanhf(float %x)
  ret float %r
}

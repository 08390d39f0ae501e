; RUN: %opt -passes=nvptx-remap-libm -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare float @sinf(float)
declare double @floor(double)
declare i64 @lround(double)
declare double @cos(...)
declare float @atanf(float)

; CHECK: @table = global ptr @[[WRAPPER:.*]]
@table = global ptr @atanf

; CHECK: define internal float @[[WRAPPER]](
; CHECK-NEXT: call float @__nv_atanf(

; CHECK-LABEL: @names(
; CHECK: call float @__nv_sinf(
; CHECK: call double @llvm.floor.f64(
; CHECK: call double @__nv_cos(
; CHECK: call i64 @__nv_llround(
define i64 @names(float %x) {
  %s = call float @sinf(float %x)
  %wide = fpext float %s to double
  %f = call double @floor(double %wide)
  %no_prototype = call double (...) @cos(double %f)
  %r = call i64 @lround(double %no_prototype)
  ret i64 %r
}

; CHECK-LABEL: @flags(
; CHECK: call afn float @__nv_fast_sinf(
; CHECK: call nnan ninf contract float @__nv_sinf(
define float @flags(float %x) {
  %a = call afn float @llvm.sin.f32(float %x)
  %b = call nnan ninf contract float @llvm.sin.f32(float %a)
  ret float %b
}

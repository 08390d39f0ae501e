; REQUIRES: since-llvm19
; A function that the module defines is the user's, whatever its name.
; RUN: %opt -passes='nvptx-passes<sm=90;no-link-libdevice>' -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

define double @tan(double %x) noinline {
  %r = fadd double %x, 1.0
  ret double %r
}

; CHECK-LABEL: define {{.*}} @asin(
; CHECK-NEXT: call double @__nv_asin(
define double @asin(double %x) noinline {
  %r = call double @llvm.asin.f64(double %x)
  ret double %r
}

; CHECK-LABEL: @k(
; CHECK-NEXT: call double @tan(double 5.000000e-01)
; CHECK-NEXT: call double @tan(
define double @k() {
  %named = call double @tan(double 0.5)
  %from_builtin = call double @llvm.tan.f64(double %named)
  ret double %from_builtin
}

; Rust's libm crate is replaced only on request, and only its own public functions.
; RUN: %opt -passes='nvptx-remap-libm<raise;rust-libm;sm=90>' -S < %s > %t.once
; RUN: FileCheck %s < %t.once
; RUN: %opt -passes='nvptx-remap-libm<raise;rust-libm;sm=90>' -S < %t.once | diff %t.once -
; RUN: %opt -passes='nvptx-remap-libm<raise;sm=90>' -S %s | FileCheck --check-prefix=OFF %s
; OFF-NOT: @llvm.

target triple = "nvptx64-nvidia-cuda"

; CHECK: @pointer = global ptr @device_log
@pointer = global ptr @_ZN4libm4math3log3log17h0123456789abcdefE

declare double @_ZN4libm4math3log3log17h0123456789abcdefE(double)
declare float @_ZN4libm4math4sinf4sinf17h0123456789abcdefE.llvm.123(float)
declare double @_RNvNtNtCs5u9LUcg6iER_4libm4math3exp3exp(double)
declare double @_RNvNtNtCs5u9LUcg6iER_4libm4math4exp24exp2(double)
declare float @_RINvNtNtNtCs5u9LUcg6iER_4libm4math7generic4sqrt4sqrtfEB8_(float)
declare double @_ZN4mine4libm4math3cos3cos17h0123456789abcdefE(double)
declare double @_ZN4libm4math6tgamma5sinpi17h0123456789abcdefE(double)
declare float @_ZN4libm4math3tan3tan17h0123456789abcdefE(float)

; Other crates may still call it.
; CHECK: define double @_ZN4libm4math3cos3cos17h
define double @_ZN4libm4math3cos3cos17h0123456789abcdefE(double %x) {
  ret double 1.0
}

; CHECK-LABEL: define void @replaced(
; CHECK-NEXT: @llvm.sin.f32(
; CHECK-NEXT: @llvm.exp.f64(
; CHECK-NEXT: @llvm.sqrt.f32(
; CHECK-NEXT: @llvm.cos.f64(
define void @replaced(float %x, double %y) {
  call float @_ZN4libm4math4sinf4sinf17h0123456789abcdefE.llvm.123(float %x)
  call double @_RNvNtNtCs5u9LUcg6iER_4libm4math3exp3exp(double %y)
  call float @_RINvNtNtNtCs5u9LUcg6iER_4libm4math7generic4sqrt4sqrtfEB8_(float %x)
  call double @_ZN4libm4math3cos3cos17h0123456789abcdefE(double %y)
  ret void
}

; Another crate's, a private helper, and one with other types.
; CHECK-LABEL: define void @left_alone(
; CHECK-NEXT: @_ZN4mine
; CHECK-NEXT: @_ZN4libm4math6tgamma5sinpi
; CHECK-NEXT: @_ZN4libm4math3tan3tan
define void @left_alone(float %x, double %y) {
  call double @_ZN4mine4libm4math3cos3cos17h0123456789abcdefE(double %y)
  call double @_ZN4libm4math6tgamma5sinpi17h0123456789abcdefE(double %y)
  call float @_ZN4libm4math3tan3tan17h0123456789abcdefE(float %x)
  ret void
}

; A program's own `exp2` may be written with the crate's.
; CHECK-LABEL: define double @exp2(
; CHECK-NEXT: @llvm.exp2.f64(
define double @exp2(double %x) {
  %y = call double @_RNvNtNtCs5u9LUcg6iER_4libm4math4exp24exp2(double %x)
  ret double %y
}

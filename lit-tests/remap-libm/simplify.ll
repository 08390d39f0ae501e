; Raised calls are open to LLVM's own simplifier.
; RUN: %opt -passes='nvptx-remap-libm<raise>,instcombine<no-verify-fixpoint>' -S %s | FileCheck %s
; RUN: %opt -passes='nvptx-passes<sm=90;no-link-libdevice>' -S %s | FileCheck %s
; RUN: %opt -O2 -mcpu=sm_90 -nvptx-passes=no-link-libdevice -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare double @__nv_pow(double, double)
declare double @tan(double)
declare float @erff(float)

; CHECK-LABEL: @square(
; CHECK-NEXT: fmul double %x, %x
; CHECK-NEXT: ret
define double @square(double %x) {
  %r = call double @__nv_pow(double %x, double 2.0)
  ret double %r
}

; CHECK-LABEL: @constant(
; CHECK-NEXT: ret double 0x3FE17B4F5BF3474A
define double @constant() {
  %r = call double @tan(double 0.5)
  ret double %r
}

; CHECK-LABEL: @constant_by_name(
; CHECK-NEXT: ret float 0x3FE0A7EF60000000
define float @constant_by_name() {
  %r = call float @erff(float 0.5)
  ret float %r
}

; RUN: %opt -passes=nvptx-simplify-math -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare double @pow(double, double)

; CHECK-LABEL: @cube(
; CHECK-NEXT: [[SQUARE:%.*]] = fmul double %x, %x
; CHECK-NEXT: [[CUBE:%.*]] = fmul double [[SQUARE]], %x
; CHECK-NEXT: ret double [[CUBE]]
define double @cube(double %x) {
  %r = call double @pow(double %x, double 3.0)
  ret double %r
}

; CHECK-LABEL: @sixth(
; CHECK-NOT: {{pow|br }}
; CHECK: @llvm.fma.f64
; CHECK-NOT: {{pow|br }}
; CHECK: ret double
define double @sixth(double %x) {
  %r = call double @pow(double %x, double 6.0)
  ret double %r
}

; One reciprocal means one logarithm.
; CHECK-LABEL: @one_base(
; CHECK: @llvm.nvvm.rcp.approx
; CHECK-NOT: @llvm.nvvm.rcp.approx
; CHECK: ret double
define double @one_base(double %x, double %y) {
  %a = call double @pow(double %x, double 0.3)
  %b = call double @pow(double %x, double %y)
  %r = fadd double %a, %b
  ret double %r
}

; CHECK-LABEL: @invariant_base(
; CHECK: @llvm.nvvm.rcp.approx
; CHECK: loop:
; CHECK-NOT: @llvm.nvvm.rcp.approx
; CHECK: ret double
define double @invariant_base(double %x) {
entry:
  br label %loop
loop:
  %y = phi double [ 1.0, %entry ], [ %r, %loop ]
  %r = call double @pow(double %x, double %y)
  %more = fcmp olt double %r, 100.0
  br i1 %more, label %loop, label %done
done:
  ret double %r
}

; CHECK: define internal double @__nvptx_cold_pow_double(

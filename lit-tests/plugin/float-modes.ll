; The parameters that stand for libNVVM's options.
; Older back ends do not read the flags of a root.
; REQUIRES: since-llvm21
; DEFINE: %{ptx} = llc -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s
; RUN: %opt -passes='nvptx-passes<sm=90>' %s | %{ptx} --check-prefixes=CHECK,FLAGS
; RUN: %opt -passes='nvptx-passes<sm=90;fma;prec-div=1;prec-sqrt=1>' %s | %{ptx} --check-prefixes=CHECK,EXACT
; RUN: %opt -passes='nvptx-passes<sm=90;ftz;prec-div=0;prec-sqrt=0>' %s | %{ptx} --check-prefixes=CHECK,ROUGH
; RUN: not %opt -passes='nvptx-passes<sm=90;prec-div=yes>' -disable-output %s 2>&1 | FileCheck --check-prefix=BAD %s
; BAD: error: nvptx-passes: prec-div is 'yes', but takes 0 or 1

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: sum(
; FLAGS: add.rn.f32
; EXACT: fma.rn.f32
; ROUGH: add.rn.ftz.f32
define float @sum(float %x, float %y, float %z) {
  %product = fmul float %x, %y
  %sum = fadd float %product, %z
  ret float %sum
}

; CHECK-LABEL: quotient(
; FLAGS: div.rn.f32
; EXACT: div.rn.f32
; ROUGH: div.full.ftz.f32
define float @quotient(float %x, float %y) {
  %quotient = fdiv float %x, %y
  ret float %quotient
}

; CHECK-LABEL: root(
; FLAGS: sqrt.approx.f32
; EXACT: sqrt.rn.f32
; ROUGH: sqrt.approx.ftz.f32
define float @root(float %x) {
  %root = call afn float @__nv_sqrtf(float %x)
  ret float %root
}

; Doubles stay exact.
; CHECK-LABEL: wide(
; CHECK: div.rn.f64
define double @wide(double %x, double %y) {
  %quotient = fdiv double %x, %y
  ret double %quotient
}

; CHECK-LABEL: query(
; EXACT: {{, 1;}}
; ROUGH: {{, 0;}}
define i32 @query() {
  %answer = call i32 @__nvvm_reflect(ptr @name)
  ret i32 %answer
}

@name = private constant [16 x i8] c"__CUDA_PREC_DIV\00"
declare i32 @__nvvm_reflect(ptr)
declare float @__nv_sqrtf(float)

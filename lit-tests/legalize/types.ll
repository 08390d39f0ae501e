; RUN: %opt -passes='nvptx-legalize<sm=90>' -S %s 2> %t.err | FileCheck %s
; RUN: FileCheck --check-prefix=SAID %s < %t.err

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define bfloat @flag(
; CHECK-NEXT: select i1 %set, bfloat 0xRBF80, bfloat 0xR0000
define bfloat @flag(i1 %set) {
  %r = sitofp i1 %set to bfloat
  ret bfloat %r
}

; CHECK-LABEL: define i24 @fine(i64 %x, i24 %y)
; CHECK-NEXT: sitofp i64 %x to bfloat
; CHECK-NEXT: fptosi bfloat %b to i24
define i24 @fine(i64 %x, i24 %y) {
  %b = sitofp i64 %x to bfloat
  %r = fptosi bfloat %b to i24
  ret i24 %r
}

; CHECK-LABEL: define [2 x i8] @bits(
; CHECK: load volatile i8, ptr %0, align 4
; CHECK-NOT: load {{.*}}i1,
; CHECK: ret [2 x i8]
define { <4 x i1>, i1 } @bits(ptr %p) {
  load volatile i1, ptr %p, align 4
  %both = load { <4 x i1>, i1 }, ptr %p
  ret { <4 x i1>, i1 } %both
}

; SAID: warning: {{.*}}parameter 2 of the kernel is empty, so it is given one byte
; CHECK-LABEL: define ptx_kernel void @odd(i32 %0, i8 %1, ptr noalias %2)
define ptx_kernel void @odd(i24 signext %x, ptr byval({}) %nothing, ptr noalias %out) {
  store i24 %x, ptr %out
  ret void
}

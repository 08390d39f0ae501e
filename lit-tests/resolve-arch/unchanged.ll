; With no target the query is left for llc, and with no query nothing is touched.
; RUN: %opt -passes=nvptx-resolve-arch -S %s | FileCheck %s
; RUN: sed 's/__nvvm_reflect/ordinary/' %s > %t.ll
; RUN: opt -S %t.ll > %t.before
; RUN: %opt -passes='nvptx-resolve-arch<sm=70>' -S %t.ll | diff %t.before -

target triple = "nvptx64-nvidia-cuda"

@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"

declare i32 @__nvvm_reflect(ptr)

define internal void @unused() {
  ret void
}

; CHECK: call i32 @__nvvm_reflect
define i32 @f() {
  br i1 true, label %ask, label %never
ask:
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  ret i32 %arch
never:
  ret i32 0
}

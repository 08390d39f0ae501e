; The verifier alone sees through guards, for each of several targets, and changes nothing.
; RUN: %opt -passes='nvptx-verify-sm<targets=70+75+80+90a;ptx=80>' -S %s > %t.after
; RUN: opt -S %s | diff - %t.after
; RUN: not %opt -passes='nvptx-verify-sm<targets=52+61/6.0+70/6.0+80/6.5>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:

; CHECK: error: sm_80 needs PTX 7.0 or later; the target has PTX 6.5
; CHECK: error: llvm.nvvm.match.any.sync.i32 needs sm_70 and PTX 6.0; the targets are sm_52 with PTX 4.1, sm_61 with PTX 6.0{{$}}

target triple = "nvptx64-nvidia-cuda"

@arch = private constant [12 x i8] c"__CUDA_ARCH\00"

declare i32 @__nvvm_reflect(ptr)

define internal i1 @at_least(i32 %wanted) {
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  %is = icmp sge i32 %arch, %wanted
  ret i1 %is
}

define internal i32 @ampere(i32 %x) {
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  ret i32 %sum
}

define i32 @f(i32 %x) {
  %is = call i1 @at_least(i32 800)
  br i1 %is, label %new, label %old
new:
  %sum = call i32 @ampere(i32 %x)
  ret i32 %sum
old:
  %peers = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 %x)
  ret i32 %peers
}

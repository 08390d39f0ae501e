; REQUIRES: since-llvm20
; An intrinsic stays where the target has it, and where no fallback can run.

; RUN: %opt -passes='nvptx-lower-builtins<sm=90;ptx=80>' -S %s | FileCheck %s --check-prefix=NEW
; RUN: %opt -passes='nvptx-lower-builtins<sm=52;ptx=50>' -S %s -o %t.ll
; RUN: FileCheck %s --check-prefix=OLD --implicit-check-not=idp4a --implicit-check-not=redux < %t.ll
; RUN: llc -mcpu=sm_52 -mattr=+ptx50 %t.ll -o %t.ptx
; RUN: ptxas -arch=sm_52 %t.ptx -o %t.cubin
; RUN: %opt -passes='nvptx-lower-builtins<sm=20>' -S %s | FileCheck %s --check-prefix=FERMI

target triple = "nvptx64-nvidia-cuda"

; NEW: call i32 @llvm.nvvm.idp4a.u.s(
; NEW-NEXT: [[MASK:%.+]] = call i32 @llvm.nvvm.activemask()
; NEW-NEXT: call float @llvm.nvvm.shfl.sync.bfly.f32(i32 [[MASK]], float %x, i32 1, i32 31)
; NEW-NEXT: call i32 @llvm.nvvm.redux.sync.add(
; OLD: call float @llvm.nvvm.shfl.bfly.f32(
; OLD: call i32 asm sideeffect "vote.ballot.b32
; OLD: call i32 @llvm.nvvm.shfl.bfly.i32(
; FERMI: call i32 @llvm.nvvm.redux.sync.add(
define ptx_kernel void @k(ptr %out, i32 %a, float %x) {
  %dot = call i32 @llvm.nvvm.idp4a.u.s(i32 %a, i32 %a, i32 0)
  %other = call float @llvm.nvvm.shfl.bfly.f32(float %x, i32 1, i32 31)
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %dot, i32 -1)
  store volatile i32 %sum, ptr %out
  store volatile float %other, ptr %out
  ret void
}

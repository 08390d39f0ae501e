; REQUIRES: since-llvm20
; RUN: not %opt -passes='nvptx-verify-sm<sm=50;ptx=63>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=MAXWELL --implicit-check-not=error:
; RUN: not %opt -passes='nvptx-verify-sm<sm=90;ptx=80>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=HOPPER --implicit-check-not=error:
; RUN: not %opt -passes='nvptx-verify-sm<sm=90a;ptx=80>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=REMOVED --implicit-check-not=error:
; A target newer than the tables is never refused on a guess.
; RUN: %opt -passes='nvptx-verify-sm<sm=130;ptx=95>' -disable-output %s

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %x, half %h) {
; MAXWELL: error: llvm.nvvm.idp4a.s.s needs sm_61 and PTX 5.0; the target is sm_50 with PTX 6.3
; MAXWELL-NEXT: in kernel k
; MAXWELL-NEXT: help: build for sm_61 or later, or guard this path with `__CUDA_ARCH__ >= 610`
  %dot = call i32 @llvm.nvvm.idp4a.s.s(i32 %x, i32 %x, i32 0)
; MAXWELL: error: llvm.nvvm.nanosleep needs sm_70 and PTX 6.3
  call void @llvm.nvvm.nanosleep(i32 %dot)
; MAXWELL: error: llvm.nvvm.fma.rn.f16 needs sm_53
  %fma = call half @llvm.nvvm.fma.rn.f16(half %h, half %h, half %h)
  %sum = fadd half %fma, %h
  store half %sum, ptr %out
; MAXWELL: error: llvm.nvvm.wgmma.fence.sync.aligned needs sm_90a
; HOPPER: error: llvm.nvvm.wgmma.fence.sync.aligned needs sm_90a and PTX 8.0; the target is sm_90 with PTX 8.0
; HOPPER: help: build for sm_90a, suffix included
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
; HOPPER: error: llvm.nvvm.shfl.down.i32 needs sm_30 to sm_62, or sm_70 to sm_75 and PTX 6.3 or older
; REMOVED: error: llvm.nvvm.shfl.down.i32
  %old = call i32 @llvm.nvvm.shfl.down.i32(i32 %x, i32 1, i32 31)
  %new = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %old, i32 1, i32 31)
  store i32 %new, ptr %out
  ret void
}

; REQUIRES: since-llvm22
; Overloads and immediates change the answer, and some calls work nowhere.
; RUN: not %opt -passes='nvptx-verify-sm<sm=100f>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,FAMILY --implicit-check-not=error:
; RUN: not %opt -passes=nvptx-verify-sm -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "nvptx64-nvidia-cuda"

declare void @llvm.nvvm.no.such.thing()

define void @f(ptr %p, ptr addrspace(1) %global, ptr addrspace(6) %tensor, i64 %d, float %x) {
  %generic = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p0(ptr %p)
; CHECK: error: llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p1 is not supported on any target
  %not_shared = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p1(ptr addrspace(1) %global)
  call void @llvm.nvvm.discard.L2(ptr %p, i64 128)
; CHECK: error: llvm.nvvm.discard.L2 with i64 64 as argument 2 is not supported on any target
  call void @llvm.nvvm.discard.L2(ptr %p, i64 64)
  call void @llvm.nvvm.tcgen05.mma.shared(ptr addrspace(6) %tensor, i64 %d, i64 %d, i32 0, i1 true, i32 0, i32 1, i32 0)
; FAMILY: error: llvm.nvvm.tcgen05.mma.shared with i32 3 as argument 6 needs one of sm_100a, sm_101a, sm_110a
  call void @llvm.nvvm.tcgen05.mma.shared(ptr addrspace(6) %tensor, i64 %d, i64 %d, i32 0, i1 true, i32 3, i32 1, i32 0)
; CHECK: error: llvm.nvvm.no.such.thing is not an intrinsic that this LLVM knows
  call void @llvm.nvvm.no.such.thing()
; CHECK: error: llvm.x86.sse2.pause is an intrinsic of another processor
  call void @llvm.x86.sse2.pause()
  %fast = call afn float @llvm.sin.f32(float %x)
; CHECK: error: llvm.sin on float is not supported by the back end
  %exact = call float @llvm.sin.f32(float %x)
  %cube = call float @llvm.powi.f32.i32(float %x, i32 3)
  ret void
}

; Each misuse of one of NVVM IR's intrinsics gets one error.
; RUN: not %opt -passes='nvptx-passes<sm=80;ptx=80>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "nvptx64-nvidia-cuda"

; CHECK: error: llvm.nvvm.vote.sync has no mode 4
; CHECK-NEXT: in kernel misuse
; CHECK-NEXT: help: pass 0 for vote.all.sync, 1 for vote.any.sync, 2 for vote.uni.sync, 3 for vote.ballot.sync
declare { i32, i1 } @llvm.nvvm.vote.sync(i32, i32, i1)

; CHECK: error: llvm.nvvm.shfl.sync.i32 is called as 'i32 (i32, i32)', which is not its type
; CHECK: help: declare it as '{ i32, i1 } (i32, i32, i32, i32, i32)'
declare i32 @llvm.nvvm.shfl.sync.i32(i32, i32)

; CHECK: error: operand 2 of llvm.nvvm.hmma.m16n16k16.mma.f16.f16 is not 0
declare { i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.mma.f16.f16(
    i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)

; CHECK: error: {{.*}}barrier.cluster.arrive needs sm_90
declare void @llvm.nvvm.cluster.barrier(i32)

define ptx_kernel void @misuse(ptr %out) {
  %vote = call { i32, i1 } @llvm.nvvm.vote.sync(i32 -1, i32 4, i1 true)
  %moved = call i32 @llvm.nvvm.shfl.sync.i32(i32 -1, i32 0)
  store i32 %moved, ptr %out
  %sum = call { i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.mma.f16.f16(
      i32 0, i32 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0,
      i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @llvm.nvvm.cluster.barrier(i32 0)
  ret void
}

; REQUIRES: since-llvm21
; RUN: not %opt -passes='nvptx-verify-sm<sm=100a;ptx=87>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "nvptx64-nvidia-cuda"

define void @f(ptr addrspace(6) %t, ptr %p) {
; CHECK: error: a load in tensor memory (address space 6) is not supported: only tcgen05 instructions reach that memory
  %v = load i32, ptr addrspace(6) %t
; CHECK: error: a store in tensor memory
  store i32 %v, ptr addrspace(6) %t
; CHECK: error: atomicrmw add on i32 in tensor memory
  atomicrmw add ptr addrspace(6) %t, i32 1 monotonic
; CHECK: error: llvm.memcpy on tensor memory
  call void @llvm.memcpy.p0.p6.i64(ptr %p, ptr addrspace(6) %t, i64 8, i1 false)
  store ptr addrspace(6) %t, ptr %p
  call void @llvm.nvvm.tcgen05.st.32x32b.x1(ptr addrspace(6) %t, i32 %v, i1 false)
  ret void
}

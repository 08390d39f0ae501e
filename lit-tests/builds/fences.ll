; No fence is wider than the memory can be seen, and NVVM's own atomics get none.
; RUN: %opt -passes='nvptx-passes<sm=90;ptx=80>' %s | llc -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

@count = internal addrspace(3) global i32 undef

declare float @llvm.nvvm.atomic.load.add.f32.p0(ptr, float)

; CHECK-LABEL: .entry in_shared(
; CHECK-NOT: {{\.(sys|gpu|gl)\b}}
; CHECK: {{fence.sc.cta|membar.cta}}
; CHECK-NOT: {{\.(sys|gpu|gl)\b}}
; CHECK: ret;
define ptx_kernel void @in_shared(ptr %out) {
  %old = atomicrmw add ptr addrspace(3) @count, i32 1 seq_cst
  store i32 %old, ptr %out
  ret void
}

; CHECK-LABEL: .entry relaxed(
; CHECK-NOT: {{fence|membar|cas}}
; CHECK: add.f32
; CHECK-NOT: {{fence|membar|cas}}
define ptx_kernel void @relaxed(ptr %sum, float %x) {
  call float @llvm.nvvm.atomic.load.add.f32.p0(ptr %sum, float %x)
  ret void
}

!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}

; The system's scope survives the back end's own loops on every LLVM, and a run that names no target.
; RUN: %opt -passes='nvptx-legalize<sm=80;ptx=78>' %s | llc -mcpu=sm_80 -mattr=+ptx78 | FileCheck %s
; RUN: %opt -passes=nvptx-legalize %s -o %t.bc
; RUN: llc -mcpu=sm_80 -mattr=+ptx78 %t.bc -o - | FileCheck %s
; RUN: llc -mcpu=sm_52 %t.bc -o %t.ptx && ptxas -arch=sm_52 %t.ptx -o %t.cubin

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry own_instruction(
; CHECK: atom.{{.*}}sys.{{.*}}add
define ptx_kernel void @own_instruction(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}

; CHECK-LABEL: .entry in_a_loop(
; CHECK: atom.{{.*}}sys.{{.*}}cas
define ptx_kernel void @in_a_loop(ptr addrspace(1) %p) {
  atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic
  ret void
}

; CHECK-LABEL: .entry on_a_byte(
; CHECK: atom.{{.*}}sys.{{.*}}cas
define ptx_kernel void @on_a_byte(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i8 1 monotonic
  ret void
}

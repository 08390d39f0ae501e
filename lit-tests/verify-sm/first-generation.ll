; RUN: not %opt -passes='nvptx-verify-sm<sm=10>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=TO10,TO11,TO12,TO13 --implicit-check-not=error:
; RUN: not %opt -passes='nvptx-verify-sm<sm=11>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=TO11,TO12,TO13 --implicit-check-not=error:
; RUN: not %opt -passes='nvptx-verify-sm<sm=12>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=TO12,TO13 --implicit-check-not=error:
; RUN: not %opt -passes='nvptx-verify-sm<sm=13>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=TO13 --implicit-check-not=error:
; RUN: %opt -passes='nvptx-verify-sm<sm=20>' -disable-output %s

target triple = "nvptx64-nvidia-cuda"

@count = internal addrspace(3) global i32 undef
@tile = internal addrspace(3) global [16384 x i8] undef

declare i32 @vprintf(ptr, ptr)
declare void @llvm.nvvm.barrier0()

define ptx_kernel void @k(ptr %p, i1 %bit, float %x) {
  %quotient = fdiv float %x, 3.0
  store float %quotient, ptr %p
  call void @llvm.nvvm.barrier0()
; TO10: error: atomicrmw add on i32 in global memory needs sm_11
  %global = atomicrmw add ptr %p, i32 1 monotonic
; TO11: error: atomicrmw add on i32 in shared memory needs sm_12
  %shared = atomicrmw add ptr addrspacecast (ptr addrspace(3) @count to ptr), i32 1 monotonic
; TO11: error: atomic cmpxchg on i64 in global memory needs sm_12
  %wide = cmpxchg ptr %p, i64 0, i64 1 monotonic monotonic
; TO11: error: llvm.nvvm.vote.any needs sm_12
  %any = call i1 @llvm.nvvm.vote.any(i1 %bit)
; TO12: error: double precision needs sm_13
  %double = fpext float %x to double
; TO13: error: llvm.nvvm.vote.ballot needs sm_20
  %ballot = call i32 @llvm.nvvm.vote.ballot(i1 %bit)
; TO13: error: atomicrmw fadd on float in global memory needs sm_20
  %sum = atomicrmw fadd ptr %p, float %x monotonic
; TO13: error: generic addressing
  %either = select i1 %bit, ptr %p, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i8 0, ptr %either
; TO13: error: vprintf needs sm_20
  %printed = call i32 @vprintf(ptr %p, ptr null)
; TO13: error: a call through a function pointer needs sm_20
  call void %p()
  ret void
}

; TO13: error: nvvm.reqntid of 1024 threads
define ptx_kernel void @large(ptr byval([257 x i8]) %parameters) "nvvm.reqntid"="32,32" {
  ret void
}

; TO13: error: recursion needs sm_20
define void @again() {
  call void @again()
  ret void
}

; TO13: error: 16388 bytes of static shared memory exceed the limit of 16384
; TO13: error: 257 bytes of kernel parameters exceed the limit of 256

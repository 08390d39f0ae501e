; A table in constant memory that is read by lane is read through its generic address.
; RUN: %opt -passes='nvptx-optimize-memory<sm=90>' -pass-remarks=nvptx -pass-remarks-missed=nvptx -S %s -o %t 2> %t.remarks
; RUN: llc -mcpu=sm_90 < %t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK --implicit-check-not=remark: %s < %t.remarks
; RUN: %opt -passes='nvptx-optimize-memory<sm=90>' -pass-remarks=nvptx -disable-output %t 2>&1 | count 0
; PTX has no such address in a program whose kernels take constant buffers.
; RUN: sed 's/^;BUFFER//' %s | %opt -passes='nvptx-optimize-memory<sm=90>' -pass-remarks=nvptx -disable-output 2>&1 | count 0

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) externally_initialized global [256 x i32] zeroinitializer
@few = addrspace(4) externally_initialized global [4 x i32] zeroinitializer

;BUFFER define ptx_kernel void @buffer(ptr addrspace(4) %constants) { ret void }

; REMARK: remark: {{.*}} a constant table is read by lane, so through the L1 cache
; CHECK-LABEL: .entry by_lane(
; CHECK: cvta.const
; CHECK: ld.{{[bu]}}32
define ptx_kernel void @by_lane(ptr %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr addrspacecast (ptr addrspace(4) @table to ptr), i32 %lane
  %x = load i32, ptr %at
  store i32 %x, ptr %out
  ret void
}

; CHECK-LABEL: .entry few_addresses(
; CHECK-NOT: cvta.const
; CHECK-COUNT-3: ld.const
define ptx_kernel void @few_addresses(ptr %out, i32 %n) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %warp = lshr i32 %lane, 5
  %uniform = getelementptr i32, ptr addrspace(4) @table, i32 %n
  %by_warp = getelementptr i32, ptr addrspace(4) @table, i32 %warp
  %small = getelementptr i32, ptr addrspace(4) @few, i32 %lane
  %x = load i32, ptr addrspace(4) %uniform
  %y = load i32, ptr addrspace(4) %by_warp
  %z = load i32, ptr addrspace(4) %small
  %xy = add i32 %x, %y
  %sum = add i32 %xy, %z
  store i32 %sum, ptr %out
  ret void
}

; REMARK: remark: {{.*}} its lanes may all read one element; if they do not, declare it __device__
; CHECK-LABEL: unknown_index(
; CHECK: ld.const
define i32 @unknown_index(i32 %i) {
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %i
  %x = load i32, ptr addrspace(4) %at
  ret i32 %x
}

; REMARK: remark: {{.*}} a constant table is read by lane
; CHECK-LABEL: bit_field(
; CHECK: cvta.const
define i32 @bit_field(i32 %word) {
  %byte = lshr i32 %word, 24
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %byte
  %x = load i32, ptr addrspace(4) %at
  ret i32 %x
}

; REMARK: remark: {{.*}} too few registers are free
define i32 @crowded() "nvptx-crowded" {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %lane
  %x = load i32, ptr addrspace(4) %at
  ret i32 %x
}

define i32 @marked() "nvptx-no-optimize" {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %lane
  %x = load i32, ptr addrspace(4) %at
  ret i32 %x
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

; RUN: %opt -passes='nvptx-legalize<sm=80;ptx=70>' -S %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; RUN: %opt -passes='nvptx-legalize<sm=80;ptx=70>' -S < %t.ll | FileCheck %s
; RUN: not %opt -passes='nvptx-verify-sm<sm=80;ptx=70>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=LEFT --implicit-check-not=error:
; RUN: llc -mcpu=sm_80 %t.ll -o %t.ptx
; RUN: ptxas -arch=sm_80 %t.ptx -o %t.cubin

target triple = "nvptx64-nvidia-cuda"

; CHECK: @tile = internal addrspace(3) global [100 x float] undef, align 32
@tile = internal addrspace(3) global [100 x float] zeroinitializer, align 32
; CHECK: @flags = internal addrspace(3) global [3 x i8] undef, align 4
@flags = internal addrspace(3) global [3 x i8] zeroinitializer, align 4
; LEFT: error: the shared variable exported is initialised to zero, which the back end drops
; LEFT: help: write undef in place of the zero
@exported = addrspace(3) global i32 0
; LEFT: error: the shared variable behind_pointer is initialised to zero
@behind_pointer = internal addrspace(3) global i32 0

; CHECK-LABEL: @read(
; CHECK-NEXT: load
define internal i8 @read() {
  %v = load i8, ptr addrspace(3) @flags
  ret i8 %v
}

; CHECK-LABEL: @both(
; CHECK-NEXT: alloca
; CHECK: icmp ult i32 [[AT:%[0-9]+]], 400
; CHECK: [[WORD:%[0-9]+]] = getelementptr i8, ptr addrspace(3) @tile, i32 [[AT]]
; CHECK-NEXT: store i64 0, ptr addrspace(3) [[WORD]]
; CHECK: icmp ult i32 {{.*}}, 3
; CHECK: store i8 0, ptr addrspace(3)
; CHECK: call void @llvm.nvvm.bar
; CHECK-NEXT: load float
define ptx_kernel void @both(ptr %out) {
  %slot = alloca i32
  %v = load float, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store float %v, ptr %out
  %flag = call i8 @read()
  store i8 %flag, ptr %out
  ret void
}

define internal void @callback() {
  store i32 1, ptr addrspace(3) @behind_pointer
  ret void
}

; CHECK-LABEL: @neither(
; CHECK-NEXT: store
define ptx_kernel void @neither(ptr %out) {
  store ptr @callback, ptr %out
  store i32 1, ptr addrspace(3) @exported
  ret void
}

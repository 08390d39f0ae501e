; The pass alone: wide fields through a struct parameter, padding with no copy, a reduction only from sm_70, and a second run.
; RUN: %opt -passes='nvptx-optimize-memory<sm=90>' -S < %s > %t
; RUN: FileCheck %s < %t
; RUN: %opt -passes='nvptx-optimize-memory<sm=90>' -S < %t > %t.again
; RUN: %opt -S < %t | diff - %t.again
; RUN: %opt -passes='nvptx-optimize-memory<sm=60>' -S %s | not grep bar.warp.sync

target triple = "nvptx64-nvidia-cuda"

; CHECK: @rows = internal addrspace(3) global [1056 x i8] undef, align 4
; CHECK: @exported = addrspace(3) global [8 x [32 x float]] undef
@rows = internal addrspace(3) global [8 x [32 x float]] undef, align 4
@exported = addrspace(3) global [8 x [32 x float]] undef, align 4

; CHECK-LABEL: @in_struct(
; CHECK: and i32 %{{.*}}, 15
; CHECK: store <2 x double> {{.*}}, align 16
; CHECK: store double 1.0{{.*}}, align 8
define ptx_kernel void @in_struct(ptr readonly byval({ i64, ptr }) align 8 %arguments) {
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field, align 8
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %re = getelementptr [2 x double], ptr %out, i32 %t
  %im = getelementptr i8, ptr %re, i64 8
  store double 1.0, ptr %re, align 8
  store double 2.0, ptr %im, align 8
  ret void
}

; No block's shape changes the row, but the column may lie in any.
; CHECK-LABEL: @any_column(
; CHECK-NOT: br
; CHECK: sdiv i32 %{{.*}}, 128
; CHECK: ret void
define ptx_kernel void @any_column(i32 %column) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr [32 x float], ptr addrspace(3) @rows, i32 %t, i32 %column
  store float 1.0, ptr addrspace(3) %own, align 4
  %other = getelementptr [32 x float], ptr addrspace(3) @exported, i32 %t, i32 %column
  store float 1.0, ptr addrspace(3) %other, align 4
  ret void
}

; No barrier comes before the loop, so one is added before the warps part.
; CHECK-LABEL: @reduce(
; CHECK: icmp ult i32 %s, 33
; CHECK: call void @llvm.nvvm.barrier
; CHECK: icmp ult i32 %{{.*}}, 32
; CHECK: call void @llvm.nvvm.bar.warp.sync(i32 -1)
; CHECK: call void @llvm.nvvm.barrier
define ptx_kernel void @reduce(ptr %a, i32 %n) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %a, i32 %t
  store i32 0, ptr %own
  br label %fork
fork:
  %s = phi i32 [ %n, %entry ], [ %half, %join ]
  %works = icmp ult i32 %t, %s
  br i1 %works, label %work, label %join
work:
  store i32 %s, ptr %own
  br label %join
join:
  call void @llvm.nvvm.barrier0()
  %half = lshr i32 %s, 1
  %ends = icmp eq i32 %half, 0
  br i1 %ends, label %exit, label %fork
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()

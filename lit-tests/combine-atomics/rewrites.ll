; RUN: %opt -passes='nvptx-combine-atomics<sm=90;ptx=80>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck --check-prefixes=CHECK,REDUX %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks
; RUN: %opt -passes='nvptx-combine-atomics<sm=70;ptx=80>' -S %s | FileCheck --implicit-check-not=redux %s
; A second run changes nothing, and nor does one for a card whose lanes cannot wait for each other.
; RUN: %opt -passes='nvptx-combine-atomics<sm=90;ptx=80>' -pass-remarks=nvptx -disable-output %t 2>&1 | count 0
; RUN: %opt -passes='nvptx-combine-atomics<sm=61;ptx=80>' -pass-remarks=nvptx -disable-output %s 2>&1 | count 0

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [32 x i64] undef

; REMARK: the atomic sums of 16 lanes share one compare-and-swap
; CHECK-LABEL: @floats(
; CHECK: activemask
; CHECK-NOT: vote
; CHECK: @llvm.nvvm.bar.warp.sync
; CHECK-COUNT-16: @llvm.nvvm.shfl.sync.idx
; CHECK: select {{.*}} float -0.0
; CHECK-COUNT-16: @llvm.nvvm.add.rn.f
; CHECK: cmpxchg ptr addrspace(3) @tile
; CHECK: @llvm.nvvm.bar.warp.sync
; CHECK: atomicrmw fadd ptr addrspace(3) @tile, float %x
define void @floats(float %x) {
  atomicrmw fadd ptr addrspace(3) @tile, float %x monotonic
  ret void
}

; The lanes of a warp may be in different rows, so they vote.
; REMARK: the atomic sums of 8 lanes share one compare-and-swap
; CHECK-LABEL: @doubles_by_row(
; CHECK: @llvm.nvvm.vote.all.sync
; CHECK-COUNT-8: @llvm.nvvm.add.rn.d
; CHECK: cmpxchg ptr addrspace(3) %at
; CHECK: atomicrmw fadd
; CHECK: [[OLD:%.*]] = phi double
; CHECK-NEXT: ret double [[OLD]]
define double @doubles_by_row(double %x) {
  %row = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %at = getelementptr double, ptr addrspace(3) @tile, i32 %row
  %old = atomicrmw fadd ptr addrspace(3) %at, double %x monotonic
  ret double %old
}

; REMARK: a warp's atomics on one address become one
; CHECK-LABEL: @long_maximum(
; REDUX: @llvm.nvvm.redux.sync.max
; REDUX: @llvm.nvvm.redux.sync.umax
; CHECK: atomicrmw max ptr %most, i64 %{{[0-9]+}} monotonic
; CHECK: atomicrmw max ptr %most, i64 %x monotonic
define ptx_kernel void @long_maximum(ptr %most) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = zext i32 %lane to i64
  atomicrmw max ptr %most, i64 %x monotonic
  ret void
}

; A constant needs only a count of the lanes.
; CHECK-LABEL: @tickets(
; CHECK: @llvm.nvvm.vote.all.sync
; CHECK-NOT: shfl
; CHECK: @llvm.ctpop
; CHECK-NOT: shfl
; CHECK: atomicrmw add ptr %at, i32 %{{[0-9]+}} monotonic
define ptx_kernel void @tickets(ptr %counters, i32 %width) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row = udiv i32 %lane, %width
  %at = getelementptr i32, ptr %counters, i32 %row
  %ticket = atomicrmw add ptr %at, i32 1 monotonic
  store volatile i32 %ticket, ptr %counters
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.y()

; NVVM IR's own intrinsics and annotations give the instructions and directives that libNVVM does.
; RUN: %opt -passes='nvptx-passes<sm=90;ptx=80>' %s | llc -mcpu=sm_90 -mattr=+ptx80 -o %t.ptx
; RUN: FileCheck %s --implicit-check-not=llvm.nvvm < %t.ptx
; RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin

; The pass alone marks what now reaches a shuffle, and a second run changes nothing.
; RUN: %opt -passes=nvptx-lower-builtins -S < %s > %t.once
; RUN: %opt -passes=nvptx-lower-builtins -S < %t.once | diff %t.once -
; RUN: FileCheck --check-prefix=ALONE %s < %t.once
; ALONE: Function Attrs: convergent
; ALONE-NEXT: define internal i32 @shuffle(

target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: .texref picture
; CHECK-DAG: .attribute(.managed) {{.*}} visits
@picture = addrspace(1) global i64 0
@visits = addrspace(1) global i32 0

%float4 = type { float, float, float, float }

declare { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare void @llvm.nvvm.membar(i32)
declare void @llvm.nvvm.cluster.barrier(i32)
declare i1 @llvm.nvvm.isspacep.grid_const(i8*)
declare i1 @llvm.nvvm.isspacep.cluster_shared(i8*)
declare i64 @llvm.nvvm.texsurf.handle.p1i64(metadata, i64 addrspace(1)*)
declare %float4 @llvm.nvvm.tex.unified.1d.v4f32.s32(i64, i32)
declare { i32, i32, i32, i32 } @llvm.nvvm.hmma.m32n8k16.ld.c.f16.p3i32(i32 addrspace(3)*, i32, i32)
declare void @llvm.nvvm.hmma.m32n8k16.st.c.f16.p1i32(i32 addrspace(1)*, i32, i32, i32, i32, i32, i32)

define internal i32 @shuffle(i32 %mode, i32 %x) {
  %pair = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 -1, i32 %mode, i32 %x, i32 1, i32 31)
  %moved = extractvalue { i32, i1 } %pair, 0
  ret i32 %moved
}

; CHECK-LABEL: .entry mode_from_caller(
; CHECK-NOT: {{shfl|trap|bra}}
; CHECK: shfl.sync.bfly.b32
; CHECK-NOT: {{shfl|trap|bra}}
define ptx_kernel void @mode_from_caller(i32* %out, i32 %x) {
  %moved = call i32 @shuffle(i32 3, i32 %x)
  store i32 %moved, i32* %out
  ret void
}

; CHECK-LABEL: .entry fences(
; CHECK: .maxclusterrank 4
; CHECK: membar.gl;
; CHECK-NEXT: membar.cta;
; CHECK-NEXT: membar.sys;
; CHECK-NEXT: fence.sc.cluster;
; CHECK-NEXT: barrier.cluster.arrive;
; CHECK-NEXT: barrier.cluster.wait;
; CHECK-NEXT: barrier.cluster.arrive.relaxed;
define void @fences() {
  call void @llvm.nvvm.membar(i32 0)
  call void @llvm.nvvm.membar(i32 1)
  call void @llvm.nvvm.membar(i32 2)
  call void @llvm.nvvm.membar(i32 4)
  call void @llvm.nvvm.cluster.barrier(i32 0)
  call void @llvm.nvvm.cluster.barrier(i32 1)
  call void @llvm.nvvm.cluster.barrier(i32 16)
  ret void
}

; CHECK-LABEL: .entry spaces(
; CHECK-DAG: .reqntid 32, 2
; CHECK-DAG: .minnctapersm 2
; CHECK-DAG: isspacep.param
; CHECK-DAG: isspacep.shared::cluster
define void @spaces(i8** %in, i1* %out) {
  %pointer = load i8*, i8** %in
  %is_parameter = call i1 @llvm.nvvm.isspacep.grid_const(i8* %pointer)
  %is_shared = call i1 @llvm.nvvm.isspacep.cluster_shared(i8* %pointer)
  %is_either = or i1 %is_parameter, %is_shared
  store i1 %is_either, i1* %out
  ret void
}

; CHECK-LABEL: .entry sample(
; CHECK-DAG: picture
; CHECK-DAG: tex.1d.v4.f32.s32
define ptx_kernel void @sample(float* %out, i32 %at) {
  %handle = call i64 @llvm.nvvm.texsurf.handle.p1i64(metadata i64 addrspace(1)* @picture, i64 addrspace(1)* @picture)
  %texel = call %float4 @llvm.nvvm.tex.unified.1d.v4f32.s32(i64 %handle, i32 %at)
  %red = extractvalue %float4 %texel, 0
  store float %red, float* %out
  ret void
}

; CHECK-LABEL: .func transpose(
; CHECK: wmma.load.c.sync.aligned.col.m32n8k16.shared.f16
; CHECK: wmma.store.d.sync.aligned.row.m32n8k16.global.f16
define void @transpose(i32 addrspace(3)* %from, i32 addrspace(1)* %to) {
  %c = call { i32, i32, i32, i32 } @llvm.nvvm.hmma.m32n8k16.ld.c.f16.p3i32(i32 addrspace(3)* %from, i32 32, i32 1)
  %c0 = extractvalue { i32, i32, i32, i32 } %c, 0
  %c1 = extractvalue { i32, i32, i32, i32 } %c, 1
  %c2 = extractvalue { i32, i32, i32, i32 } %c, 2
  %c3 = extractvalue { i32, i32, i32, i32 } %c, 3
  call void @llvm.nvvm.hmma.m32n8k16.st.c.f16.p1i32(i32 addrspace(1)* %to, i32 8, i32 0, i32 %c0, i32 %c1, i32 %c2, i32 %c3)
  ret void
}

; CHECK-LABEL: .entry device_scope(
; CHECK-NOT: {{\.sys|fence|membar}}
; CHECK: atom{{(.relaxed)?(.gpu)?}}.global.cas.b32
; CHECK-NOT: {{\.sys|fence|membar}}
define ptx_kernel void @device_scope(i32* %count) {
  %old = atomicrmw xchg i32* %count, i32 1 monotonic
  %pair = cmpxchg i32* %count, i32 1, i32 %old monotonic monotonic
  ret void
}

!nvvmir.version = !{!0}
!nvvm.annotations = !{!1, !2, !3, !4, !5}
!0 = !{i32 2, i32 0}
!1 = !{i64 addrspace(1)* @picture, !"texture", i32 1}
!2 = !{i32 addrspace(1)* @visits, !"managed", i32 1}
!3 = !{void ()* @fences, !"kernel", i32 1, !"cluster_max_blocks", i32 4}
!4 = !{void (i8**, i1*)* @spaces, !"kernel", i32 1, !"reqntidx", i32 32, !"reqntidy", i32 2}
!5 = !{void (i8**, i1*)* @spaces, !"minctasm", i32 2}

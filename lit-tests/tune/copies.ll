; Copies and fills in pieces as wide as their alignment.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; REMARK: memory is copied or filled 16 bytes at a time
; CHECK-LABEL: @short_copy(
; CHECK: load <4 x i32>, {{.*}} align 16
; CHECK: load i32, {{.*}} align 4
; CHECK: load i8,
; CHECK: store <4 x i32> {{.*}} align 16
; CHECK: store i32 {{.*}} align 4
; CHECK: store i8
; CHECK-NEXT: ret
define void @short_copy(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr align 16 %to, ptr align 32 %from, i64 21, i1 false)
  ret void
}

; REMARK: memory is copied or filled 8 bytes at a time
; CHECK-LABEL: @open_fill(
; CHECK-DAG: store i64 72340172838076673, ptr addrspace(3)
; CHECK-DAG: store i8 1, ptr addrspace(3)
define void @open_fill(ptr addrspace(3) %to, i32 %n) {
  call void @llvm.memset.p3.i32(ptr addrspace(3) align 8 %to, i8 1, i32 %n, i1 false)
  ret void
}

; CHECK-LABEL: @temporary(
; CHECK-NOT: alloca
; CHECK: ret
define void @temporary(ptr %to, ptr %from) {
  %held = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %held, ptr align 16 %from, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr %held, i64 32, i1 false)
  ret void
}

; The slot is further away than LLVM looks for a pointer's object.
; CHECK-LABEL: @distant_slot(
; CHECK: alloca [256 x i8], align 16
define void @distant_slot(ptr %from) {
  %slot = alloca [256 x i8], align 1
  %at1 = getelementptr i8, ptr %slot, i64 16
  %at2 = getelementptr i8, ptr %at1, i64 16
  %at3 = getelementptr i8, ptr %at2, i64 16
  %at4 = getelementptr i8, ptr %at3, i64 16
  %at5 = getelementptr i8, ptr %at4, i64 16
  %at6 = getelementptr i8, ptr %at5, i64 16
  %at7 = getelementptr i8, ptr %at6, i64 16
  %at8 = getelementptr i8, ptr %at7, i64 16
  %at9 = getelementptr i8, ptr %at8, i64 16
  %at10 = getelementptr i8, ptr %at9, i64 16
  %at11 = getelementptr i8, ptr %at10, i64 16
  %at12 = getelementptr i8, ptr %at11, i64 16
  call void @llvm.memcpy.p0.p0.i64(ptr %at12, ptr align 16 %from, i64 32, i1 false)
  store volatile ptr %slot, ptr %from
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-NEXT: call void @llvm.memcpy{{.*}} i1 true)
; CHECK-NEXT: call void @llvm.memcpy{{.*}} align 1 %from
; CHECK-NEXT: call void @llvm.memmove{{.*}} i64 %n
define void @left_alone(ptr %to, ptr %from, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 32, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 1 %from, i64 32, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 %n, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p3.i32(ptr addrspace(3), i8, i32, i1)

; Stack slots that hold only constants, or a parameter, are not built.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; CHECK: @table = {{.*}} addrspace(1) constant [4 x i8] c"\01\00\03\02", align 2

; REMARK: a table of 4 bytes is kept in global memory, not on the stack
; CHECK-LABEL: @constants(
; CHECK-NOT: {{alloca|store}}
; CHECK: @table
define i16 @constants(i64 %i) {
  %slot = alloca [2 x i16]
  store i16 1, ptr %slot
  %second = getelementptr i16, ptr %slot, i64 1
  store i16 515, ptr %second
  %at = getelementptr i16, ptr %slot, i64 %i
  %read = load i16, ptr %at
  ret i16 %read
}

; REMARK: a parameter is read in place, not from a copy on the stack
; CHECK-LABEL: @parameter(
; CHECK-NOT: alloca
; CHECK: getelementptr i8, ptr %given, i64 4
define ptx_kernel void @parameter(ptr byval([9 x i16]) align 2 %given, i64 %i, ptr %out) {
  %slot = alloca [7 x i16]
  %part = getelementptr i8, ptr %given, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %part, i64 14, i1 false)
  %at = getelementptr i16, ptr %slot, i64 %i
  %read = load i16, ptr %at
  store i16 %read, ptr %out
  ret void
}

; REMARK-NOT: on the stack
; CHECK-LABEL: @written_parameter(
; CHECK: alloca
define ptx_kernel void @written_parameter(ptr byval([9 x i16]) align 2 %given, i64 %i, ptr %out) {
  %slot = alloca [9 x i16]
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %given, i64 18, i1 false)
  store i16 0, ptr %given
  %at = getelementptr i16, ptr %slot, i64 %i
  %read = load i16, ptr %at
  store i16 %read, ptr %out
  ret void
}

; CHECK-LABEL: @rewritten(
; CHECK: alloca
define i16 @rewritten(i64 %i, i16 %x) {
  %slot = alloca [4 x i16], align 8
  store i16 1, ptr %slot
  store i8 2, ptr %slot
  %at = getelementptr i16, ptr %slot, i64 %i
  %read = load i16, ptr %at
  ret i16 %read
}

; CHECK-LABEL: @variable(
; CHECK: alloca
define i16 @variable(i64 %i, i16 %x) {
  %slot = alloca [4 x i16], align 8
  store i16 1, ptr %slot
  store i16 %x, ptr %slot
  %at = getelementptr i16, ptr %slot, i64 %i
  %read = load i16, ptr %at
  ret i16 %read
}

; CHECK-LABEL: @address(
; CHECK: alloca
define i16 @address(i64 %i, i16 %x) {
  %slot = alloca [4 x i16], align 8
  store i16 1, ptr %slot
  store ptr @constants, ptr %slot
  %at = getelementptr i16, ptr %slot, i64 %i
  %read = load i16, ptr %at
  ret i16 %read
}

; CHECK-LABEL: @escapes(
; CHECK: alloca
define i16 @escapes(i64 %i, i16 %x) {
  %slot = alloca [4 x i16], align 8
  store i16 1, ptr %slot
  call void @other(ptr %slot)
  %at = getelementptr i16, ptr %slot, i64 %i
  %read = load i16, ptr %at
  ret i16 %read
}

; CHECK-LABEL: @polled(
; CHECK: alloca
define i16 @polled(i64 %i, i16 %x) {
  %slot = alloca [4 x i16], align 8
  store i16 1, ptr %slot
  store i16 1, ptr %slot
  %at = getelementptr i16, ptr %slot, i64 %i
  %read = load volatile i16, ptr %at
  ret i16 %read
}

; CHECK-LABEL: @addressed_as_local(
; CHECK: alloca
define i16 @addressed_as_local(i64 %i, i16 %x) {
  %slot = alloca [4 x i16], align 8
  store i16 1, ptr %slot
  store i16 1, ptr %slot
  %at = getelementptr i16, ptr %slot, i64 %i
  %local = addrspacecast ptr %at to ptr addrspace(5)
  %read = load i16, ptr addrspace(5) %local
  ret i16 %read
}

; CHECK-LABEL: @declared_local(
; CHECK: alloca
define i8 @declared_local(i64 %i) {
  %slot = alloca i16, addrspace(5)
  store i16 1, ptr addrspace(5) %slot
  %at = getelementptr i8, ptr addrspace(5) %slot, i64 %i
  %read = load i8, ptr addrspace(5) %at
  ret i8 %read
}

declare void @other(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

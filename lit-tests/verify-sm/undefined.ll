; RUN: %opt -passes='nvptx-verify-sm<sm=80>' -disable-output %s 2>&1 | count 0
; RUN: %opt -passes='nvptx-verify-sm<sm=80>' -disable-output -pass-remarks-missed=nvptx %s 2>&1 | FileCheck %s --check-prefix=REMARK
; REMARK: remark: {{.*}}elsewhere is left for a later link to define
; RUN: not %opt -passes='nvptx-verify-sm<sm=80;whole-program>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=undefined

target triple = "nvptx64-nvidia-cuda"

@threadIdx = extern_weak addrspace(1) global i8

declare void @elsewhere(ptr addrspace(1))
declare void @never_called()
declare ptr @fopen(ptr, ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @vprintf(ptr, ptr)
declare void @__assertfail(ptr, ptr, i32, ptr, i64)

define internal void @unreachable() {
  %file = call ptr @fopen(ptr null, ptr null)
  ret void
}

; CHECK: error: elsewhere is undefined
; CHECK-NEXT: in kernel k
define ptx_kernel void @k() {
  call void @elsewhere(ptr addrspace(1) @threadIdx)
  call void @elsewhere(ptr addrspace(1) @threadIdx)
  %memory = call ptr @malloc(i64 4)
  %printed = call i32 @vprintf(ptr %memory, ptr null)
  call void @free(ptr %memory)
  call void @__assertfail(ptr null, ptr null, i32 0, ptr null, i64 1)
  ret void
}

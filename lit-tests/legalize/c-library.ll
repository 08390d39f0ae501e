; RUN: %opt -passes=nvptx-legalize -S %s | FileCheck %s
; RUN: %if since-llvm20 %{ %opt -passes='lto-pre-link<O2>' -S %s | FileCheck --check-prefix=LINK %s %}

target triple = "nvptx64-nvidia-cuda"

; CHECK: define internal i32 @memcmp.supplied(ptr addrspace(4) {{.*}}, ptr {{.*}}, i32 {{.*}})
; CHECK: define internal void @abort.supplied()
; CHECK-NEXT: call void @llvm.trap()
; LINK: declare void @abort()
declare i32 @memcmp(ptr addrspace(4), ptr, i32)
declare void @abort()

; Another function of the same name, and the module's own.
; CHECK: declare float @strcmp(float)
; CHECK: define i64 @strlen(ptr %text) {
; CHECK-NEXT: ret i64 7
declare float @strcmp(float)

define i64 @strlen(ptr %text) {
  ret i64 7
}

define void @use(ptr addrspace(4) %a, ptr %b) {
  call i32 @memcmp(ptr addrspace(4) %a, ptr %b, i32 9)
  call float @strcmp(float 1.0)
  call i64 @strlen(ptr %b)
  call void @abort()
  ret void
}

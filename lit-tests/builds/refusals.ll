; What cannot be made right gets a diagnostic, and not a wrong value or a crash.
; RUN: split-file %s %t
; DEFINE: %{refuse} = not %opt -disable-output -passes='nvptx-passes<sm=90>'
; RUN: %{refuse} %t/constructor.ll 2>&1 | FileCheck %s --check-prefix=CONSTRUCTOR
; RUN: %{refuse} %t/mistyped.ll 2>&1 | FileCheck %s --check-prefix=MISTYPED --implicit-check-not='internal error'
; RUN: %{refuse} %t/brackets.ll 2>&1 | FileCheck %s --check-prefix=BRACKETS
; RUN: %{refuse} %t/collector.ll 2>&1 | FileCheck %s --check-prefix=COLLECTOR
; RUN: %{refuse} %t/by-value.ll 2>&1 | FileCheck %s --check-prefix=BY-VALUE
; RUN: not %opt -disable-output -passes='nvptx-verify-sm<sm=35;ptx=32>' %t/managed.ll 2>&1 | FileCheck %s --check-prefix=MANAGED

;--- constructor.ll
; CONSTRUCTOR: error: the global constructor copy is not run by the CUDA driver
@from_host = addrspace(1) externally_initialized global i32 0
@copied = addrspace(1) global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @copy, ptr null }]
define internal void @copy() {
  %value = load i32, ptr addrspace(1) @from_host
  store i32 %value, ptr addrspace(1) @copied
  ret void
}

;--- mistyped.ll
; MISTYPED: error: __nv_yn {{.*}}libdevice
declare double @yn(i32, double)
declare void @__nv_yn()
define double @f(i32 %order, double %x) {
  call void @__nv_yn()
  %y = call double @yn(i32 %order, double %x)
  ret double %y
}

;--- brackets.ll
; BRACKETS: error: the inline assembly's 'm' operand $0 stands in brackets
define void @f(ptr %p) {
  call void asm sideeffect "st.u32 [$0], 1;", "*m"(ptr elementtype(i32) %p)
  ret void
}

;--- collector.ll
; COLLECTOR: error: llvm.gcroot {{.*}}garbage collector
declare void @llvm.gcroot(ptr, ptr)
define void @f() gc "shadow-stack" {
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  ret void
}

;--- by-value.ll
; BY-VALUE: error: an argument of type [70000 x i8] has over 65,535 elements
declare void @take(ptr byval([70000 x i8]))
define void @f(ptr %p) {
  call void @take(ptr byval([70000 x i8]) %p)
  ret void
}

;--- managed.ll
; MANAGED: error: the managed variable total needs {{.*}}PTX 4.0
@total = addrspace(1) global i64 0
!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @total, !"managed", i32 1}

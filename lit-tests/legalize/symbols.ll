; RUN: %opt -passes=nvptx-legalize -S %s 2> %t.err | FileCheck %s
; RUN: FileCheck --check-prefix=SAID %s < %t.err

target triple = "nvptx64-nvidia-cuda"

; CHECK: @.local = internal global i32 0
; CHECK: @"_$9lives" = internal global i32 0
; CHECK: @"table_$_x$" = global i32 1
; CHECK: @"table_$_x" = global i32 2
; CHECK: @shown = {{.*}}global i32 3
; CHECK-NOT: alias
@.local = internal global i32 0
@"9lives" = internal global i32 0
@table.x = global i32 1
@"table_$_x" = global i32 2
@hidden = internal global i32 3
@shown = alias i32, ptr @hidden
@again = alias i32, ptr @shown
@llvm.used = appending global [1 x ptr] [ptr @again], section "llvm.metadata"

; SAID: warning: {{.*}}the alias again cannot be exported
; SAID-NEXT: help: this module uses shown in its place
; SAID: warning: {{.*}}PTX cannot spell 'table.x', so it is renamed 'table_$_x$'
; SAID-NOT: warning

; CHECK: declare void @"other_$_module$2dname"()
declare void @other.module-name()

; CHECK: define ptx_kernel void @countdown(i32 %n) #[[BOUNDED:[0-9]+]]
; CHECK-NEXT: call void @countdown.device(i32 %n)
; CHECK: define internal void @countdown.device(i32 %n) {
; CHECK-NEXT: call void @countdown.device(i32 %n)
; CHECK: #[[BOUNDED]] = { "nvvm.maxntid"="32" }
define ptx_kernel void @countdown(i32 %n) "nvvm.maxntid"="32" {
  call ptx_kernel void @countdown(i32 %n)
  ret void
}

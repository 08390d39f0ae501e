; RUN: not %opt -passes='nvptx-passes<sm=70>' -disable-output %s 2>&1 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare i32 @__nvvm_reflect(ptr)

; CHECK: error: the argument of a reflect query must be a constant string
; CHECK-NEXT: in ask
define i32 @ask(ptr %name) {
  %answer = call i32 @__nvvm_reflect(ptr %name)
  ret i32 %answer
}

; RUN: not %opt -passes='nvptx-verify-sm<sm=80;ptx=70>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: llvm-extract --rfunc=good %s | llc -mcpu=sm_80 -o %t.ptx
; RUN: ptxas -arch=sm_80 %t.ptx -o %t.cubin

target triple = "nvptx64-nvidia-cuda"

; CHECK: error: prefix data is not supported: PTX has no data among its code
define void @prefixed() prefix i32 1 { ret void }
; CHECK: error: prologue data is not supported
define void @with_prologue() prologue i32 1 { ret void }
; CHECK: error: the attribute "patchable-function-entry"="2" is not supported on any target
; CHECK: help: build without -fpatchable-function-entry
define void @patchable() "patchable-function-entry"="2" { ret void }
; CHECK: error: the attribute "patchable-function-prefix"="2"
define void @patchable_prefix() "patchable-function-prefix"="2" { ret void }
; CHECK: error: the attribute "fentry-call"="true"
define void @profiled() "fentry-call"="true" { ret void }
; CHECK: error: the attribute "function-instrument"="xray-always"
define void @traced() "function-instrument"="xray-always" { ret void }

define i1 @coroutine(ptr %handle) {
; CHECK: error: llvm.coro.resume is not supported by the back end: the coroutine has not been lowered
  call void @llvm.coro.resume(ptr %handle)
; CHECK: error: llvm.coro.done is not supported
  %done = call i1 @llvm.coro.done(ptr %handle)
  ret i1 %done
}

define void @good() "patchable-function-entry"="0" prefix {} {} {
  %unused = call ptr @llvm.coro.noop()
  ret void
}

declare void @llvm.coro.resume(ptr)
declare i1 @llvm.coro.done(ptr)
declare ptr @llvm.coro.noop()

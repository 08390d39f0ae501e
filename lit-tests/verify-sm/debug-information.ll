; REQUIRES: since-llvm19
; RUN: not %opt -passes='debugify,nvptx-verify-sm<sm=70;ptx=74>' -disable-output %s 2>&1 | FileCheck %s
; RUN: %opt -passes='debugify,nvptx-verify-sm<sm=70;ptx=75>' -disable-output %s
; RUN: %opt -passes=debugify -S %s | sed 's/FullDebug/&, nameTableKind: None/' \
; RUN:   | %opt -passes='nvptx-verify-sm<sm=70;ptx=74>' -disable-output

; CHECK: error: full debug information with name tables needs PTX 7.5; the target is sm_70 with PTX 7.4

target triple = "nvptx64-nvidia-cuda"

define void @f() {
  ret void
}

; Nobody looks up a local variable that ThinLTO has exported, as it does in Cargo's optimised dev builds.
; RUN: %opt -passes='nvptx-passes<sm=90;ptx=80>' -S %s 2>&1 | FileCheck %s --implicit-check-not=warning

target triple = "nvptx64-nvidia-cuda"

; CHECK: @"anon_$_e380_$_8_$_llvm_$_2789" =
@anon.e380.8.llvm.2789 = hidden constant i32 1

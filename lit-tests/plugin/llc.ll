; REQUIRES: since-llvm22
; llc does the whole job for its own target.
; RUN: llc -load-pass-plugin=%plugin -mcpu=sm_80 -mattr=+ptx70 %s -o - | FileCheck %s
; RUN: llc -load-pass-plugin=%plugin -mcpu=sm_80 -O0 %s -o - | FileCheck %s
; RUN: not llc -load-pass-plugin=%plugin -mcpu=sm_80 -nvptx-passes=whole-program %s -o - 2>&1 | FileCheck --check-prefix=WHOLE %s
; RUN: llc -load-pass-plugin=%plugin -mtriple=x86_64 %s -o - 2>/dev/null | FileCheck --check-prefix=HOST %s

; CHECK: .target sm_80
; CHECK-NOT: sinf,
; CHECK: .func {{.*}} wave(
; WHOLE: error: elsewhere is undefined in the whole program
; WHOLE-NOT: .target
; HOST: sinf

target triple = "nvptx64-nvidia-cuda"

declare float @sinf(float)
declare float @elsewhere(float)

define float @wave(float %x) {
  %sine = call float @sinf(float %x)
  %result = call float @elsewhere(float %sine)
  ret float %result
}

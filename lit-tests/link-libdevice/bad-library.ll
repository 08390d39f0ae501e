; RUN: split-file %s %t
; DEFINE: %{link} = %opt -passes=nvptx-link-libdevice -disable-output

; RUN: env NVPTX_PASSES_LIBDEVICE=%t/absent not %{link} %t/needs.ll 2>&1 | FileCheck --check-prefix=ABSENT %s
; RUN: env NVPTX_PASSES_LIBDEVICE=%t/absent not %opt -passes='nvptx-passes<sm=90>' -disable-output %t/needs.ll 2>&1 \
; RUN:   | FileCheck --check-prefix=ABSENT --implicit-check-not=warning %s
; ABSENT: error: cannot read libdevice at '{{.*}}absent': No such file or directory
; ABSENT-NEXT: help: install a CUDA toolkit or run `pip install nvidia-cuda-nvcc-cu12`

; RUN: head -c 100000 %libdevice > %t/truncated.bc
; RUN: env NVPTX_PASSES_LIBDEVICE=%t/truncated.bc not %{link} %t/needs.ll 2>&1 | FileCheck --check-prefix=DAMAGED %s
; RUN: env NVPTX_PASSES_LIBDEVICE=%s not %{link} %t/needs.ll 2>&1 | FileCheck --check-prefix=DAMAGED %s
; RUN: llvm-as -disable-verify %t/invalid.ll -o %t/invalid.bc
; RUN: env NVPTX_PASSES_LIBDEVICE=%t/invalid.bc not %{link} %t/needs.ll 2>&1 | FileCheck --check-prefix=DAMAGED %s
; RUN: env NVPTX_PASSES_LIBDEVICE=/dev/null not %{link} %t/needs.ll 2>&1 | FileCheck --check-prefix=DAMAGED %s
; RUN: env NVPTX_PASSES_LIBDEVICE=%S not %{link} %t/needs.ll 2>&1 | FileCheck --check-prefix=DAMAGED %s
; DAMAGED: error: cannot read libdevice at

; RUN: llvm-as %t/needs-nothing.ll -o %t/foreign.bc
; RUN: env NVPTX_PASSES_LIBDEVICE=%t/foreign.bc not %{link} %t/needs.ll 2>&1 | FileCheck --check-prefix=FOREIGN %s
; FOREIGN: error: cannot read libdevice at '{{.*}}foreign.bc': it defines no __nv_ function

; It is not opened unless it is needed.
; RUN: env NVPTX_PASSES_LIBDEVICE=%t/absent %{link} %t/needs-nothing.ll

; A toolkit is found through its root.
; RUN: mkdir -p %t/"my cuda"/nvvm/libdevice && cp %libdevice %t/"my cuda"/nvvm/libdevice/
; RUN: env NVPTX_PASSES_LIBDEVICE= CUDA_HOME=%t/"my cuda" %{link} %t/needs.ll

; RUN: not %{link} %t/odd.ll 2>&1 | FileCheck --check-prefix=ODD %s
; ODD: error: __nv_sinf is used as 'double (double)', but libdevice defines it as 'float (float)'

;--- needs.ll
target triple = "nvptx64-nvidia-cuda"
declare float @__nv_sinf(float)
define float @f(float %x) {
  %r = call float @__nv_sinf(float %x)
  ret float %r
}

;--- needs-nothing.ll
target triple = "nvptx64-nvidia-cuda"
declare float @__nv_sinf(float)
define void @f() {
  ret void
}

;--- invalid.ll
target triple = "nvptx64-nvidia-cuda"
define float @__nv_sinf(float %x) {
  %early = fadd float %late, %x
  %late = fadd float %x, %x
  ret float %early
}

;--- odd.ll
target triple = "nvptx64-nvidia-cuda"
declare double @__nv_sinf(double)
define double @f(double %x) {
  %r = call double @__nv_sinf(double %x)
  ret double %r
}

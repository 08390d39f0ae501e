; A virtual environment that is only on PATH is searched, though its Python is a link out of it.
; DEFINE: %{wheel} = %t/lib/python3.11/site-packages/nvidia/cuda_nvcc/nvvm/libdevice
; RUN: rm -rf %t && mkdir -p %t/bin %{wheel}
; RUN: ln -s /bin/sh %t/bin/python3 && touch %{wheel}/libdevice.10.bc
; RUN: not sh -c 'opt=$(command -v "$1"); shift; exec env -i PATH="$0/bin" "$opt" "$@"' %t \
; RUN:   %opt -passes=nvptx-link-libdevice -disable-output %s 2>&1 | FileCheck %s

; The file is empty, so that the message says which one was found.
; CHECK: error: cannot read libdevice at '{{.*}}site-packages/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc'

target triple = "nvptx64-nvidia-cuda"

declare float @__nv_sinf(float)

define float @f(float %x) {
  %y = call float @__nv_sinf(float %x)
  ret float %y
}

; RUN: not %opt -passes='nvptx-passes<colour=red>' -disable-output %s 2>&1 | FileCheck --check-prefix=NAME %s
; RUN: not %opt -O2 -nvptx-passes=colour=red -disable-output %s 2>&1 | FileCheck --check-prefix=NAME %s
; NAME: error: nvptx-passes: unknown parameter 'colour=red'; the parameters are sm=, ptx=,{{.*}} no-lower-printf

; RUN: not %opt -passes='nvptx-passes<sm=91>' -disable-output %s 2>&1 | FileCheck --check-prefix=SM %s
; SM: error: nvptx-passes: unknown GPU architecture '91'

; RUN: not %opt -passes='nvptx-link-libdevice<ptx=new>' -disable-output %s 2>&1 | FileCheck --check-prefix=PTX %s
; PTX: error: nvptx-passes: unknown PTX version 'new'

; The environment gives parameters too, and the command line overrides them.
; RUN: env NVPTX_PASSES_PARAMETERS=colour=red not %opt -O2 -disable-output %s 2>&1 | FileCheck --check-prefix=NAME %s
; RUN: env NVPTX_PASSES_PARAMETERS='sm=52;ptx=60' %opt -passes='nvptx-passes<sm=90a;ptx=80>' -S %s | FileCheck %s

; llc has chosen its back end before the plugin can give the module a triple.
; RUN: %if since-llvm22 %{ not llc -load-pass-plugin=%plugin -mcpu=sm_90 %s -o - 2>&1 | FileCheck --check-prefix=LLC %s %}
; LLC: error: -mcpu=sm_90 is an NVIDIA GPU, but llc is generating code for
; LLC-NEXT: help: add -mtriple=nvptx64-nvidia-cuda
; LLC-NOT: LLVM ERROR

; Naming an architecture is enough for a module with no triple.
; RUN: %opt -passes='nvptx-passes<sm=sm_90a;ptx=8.0>' -S %s | FileCheck %s
; CHECK: target datalayout = "e-{{.*}}n16:32:64"
; CHECK: target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k() {
  ret void
}

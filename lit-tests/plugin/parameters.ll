; RUN: not %opt -passes='nvptx-passes<colour=red>' -disable-output %s 2>&1 | FileCheck --check-prefix=NAME %s
; RUN: not %opt -O2 -nvptx-passes=colour=red -disable-output %s 2>&1 | FileCheck --check-prefix=NAME %s
; NAME: error: nvptx-passes: unknown parameter 'colour=red'; the parameters are sm=, ptx=,{{.*}} no-lower-printf

; RUN: not %opt -passes='nvptx-passes<sm=91>' -disable-output %s 2>&1 | FileCheck --check-prefix=SM %s
; SM: error: nvptx-passes: unknown GPU architecture '91'

; RUN: not %opt -passes='nvptx-link-libdevice<ptx=new>' -disable-output %s 2>&1 | FileCheck --check-prefix=PTX %s
; PTX: error: nvptx-passes: unknown PTX version 'new'

; Naming an architecture is enough for a module with no triple.
; RUN: %opt -passes='nvptx-passes<sm=sm_90a;ptx=8.0>' -S %s | FileCheck %s
; CHECK: target datalayout = "e-{{.*}}n16:32:64"
; CHECK: target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k() {
  ret void
}

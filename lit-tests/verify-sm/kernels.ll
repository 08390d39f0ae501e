; REQUIRES: since-llvm21
; RUN: not %opt -passes='nvptx-verify-sm<sm=80;ptx=78>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,AMPERE --implicit-check-not=error:
; RUN: not %opt -passes='nvptx-verify-sm<sm=90a;ptx=81>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "nvptx64-nvidia-cuda"

@left = internal addrspace(3) global [24576 x i8] undef
@right = internal addrspace(3) global [24576 x i8] undef
@extra = internal addrspace(3) global i8 undef
@table = addrspace(4) global [65536 x i8] zeroinitializer
@scale = addrspace(4) global float 1.0

; AMPERE: error: the cluster attribute nvvm.cluster_dim needs sm_90
define ptx_kernel void @clustered() "nvvm.cluster_dim"="2,1,1" {
  ret void
}

; CHECK: error: nvvm.maxntid together with nvvm.reqntid is refused by ptxas
define ptx_kernel void @bounded() "nvvm.maxntid"="32" "nvvm.reqntid"="32" {
  ret void
}

; CHECK: error: a result of type i32 is not possible
define ptx_kernel i32 @returns() {
  ret i32 0
}

; CHECK: error: 65540 bytes of constant memory exceed the limit of 65536: table (65536 bytes), scale (4 bytes)

define ptx_kernel void @fits(ptr byval([4352 x i8]) %parameters) {
  store volatile i8 0, ptr addrspace(3) @left
  store volatile i8 0, ptr addrspace(3) @right
  ret void
}

define void @uses_extra() {
  store volatile i8 0, ptr addrspace(3) @extra
  ret void
}

; AMPERE: error: 4360 bytes of kernel parameters exceed the limit of 4352 on sm_80 with PTX 7.8
; AMPERE: help: {{.*}} this size needs sm_70 and PTX 8.1
; AMPERE: error: 49153 bytes of static shared memory exceed the limit of 49152
; AMPERE-NEXT: in kernel overflows
define ptx_kernel void @overflows(ptr byval([4345 x i8]) %parameters, i64 %aligned) {
  store volatile i8 0, ptr addrspace(3) @left
  store volatile i8 0, ptr addrspace(3) @right
  call void @uses_extra()
  ret void
}

; NVVM IR is never known to be the whole program. A kernel with calls is held, and one that stands alone pools its constants.
; RUN: %opt -passes='nvptx-passes<sm=90>' -pass-remarks=nvptx -S %s 2>&1 | FileCheck %s
; RUN: %opt -passes='nvptx-passes<sm=90;whole-program>' -pass-remarks=nvptx -S %s 2>&1 | not grep 'is held'
; RUN: sed 's/^;EXPORT //' %s | %opt -passes='nvptx-passes<sm=90>' -S | not grep __nvptx_constants
; RUN: sed 's/^;IMPORT //' %s | %opt -passes='nvptx-passes<sm=90>' -S | not grep __nvptx_constants

target triple = "nvptx64-nvidia-cuda"

; CHECK: the kernel is held to {{32|40|48}} registers
; CHECK: @__nvptx_constants =
define ptx_kernel void @power(ptr %data, double %exponent) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr double, ptr %data, i32 %thread
  %base = load double, ptr %at
  %power = call double @__nv_pow(double %base, double %exponent)
  store double %power, ptr %at
;IMPORT call void @elsewhere()
  ret void
}

;EXPORT define void @for_others() { ret void }
declare void @elsewhere()
declare double @__nv_pow(double, double)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}

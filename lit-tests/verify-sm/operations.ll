; REQUIRES: since-llvm21
; RUN: not %opt -passes='nvptx-verify-sm<sm=90;ptx=78>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "nvptx64-nvidia-cuda"

declare i32 @personality(...)
declare void @__cxa_rethrow()

define ptx_kernel void @inner() {
  ret void
}

define void @helper() {
  ret void
}

define void @f(ptr %p, ptr addrspace(3) %shared, ptr addrspace(4) %constant, float %x, i1 %bit, i32 %n) personality ptr @personality {
; CHECK: error: frem on float is compiled to code that gives wrong results
  %remainder = frem float %x, 3.0
  %loose = frem afn float %x, 3.0
  %quad = load fp128, ptr %p
; CHECK: error: fmul on fp128 is not supported: the GPU has no quad-precision arithmetic
  %square = fmul fp128 %quad, %quad
; CHECK: error: x86_fp80 is not supported
  %extended = load x86_fp80, ptr %p
; CHECK: error: sitofp from i1 to bfloat is compiled to code that gives wrong results{{( on sm_90)?$}}
  %sign = sitofp i1 %bit to bfloat
; CHECK: error: fptosi from float to i128 is not supported by the back end
  %wide = fptosi float %x to i128
  %quotient = sdiv i128 %wide, %wide
; CHECK: error: an addrspacecast from ptr addrspace(3) to ptr addrspace(1) is not supported
  %cast = addrspacecast ptr addrspace(3) %shared to ptr addrspace(1)
; CHECK: error: a store in constant memory is not possible
  %generic = addrspacecast ptr addrspace(4) %constant to ptr
  store i32 0, ptr %generic
  %array = alloca i32, i32 %n
; CHECK: error: a call to kernel inner is not possible
  call ptx_kernel void @inner()
  invoke void @helper() to label %jump unwind label %handler
; Nothing is thrown, so the back end drops the handler.
handler:
  %caught = landingpad { ptr, i32 } cleanup
  call void @__cxa_rethrow()
  unreachable
; CHECK: error: indirectbr is not supported on any target
jump:
  indirectbr ptr %p, [label %end]
end:
  ret void
}

; Dynamic shared memory starts at a multiple of 16 bytes.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; CHECK: @dynamic = {{.*}} align 16
; CHECK: @fixed = {{.*}} align 4
@dynamic = external addrspace(3) global [0 x float], align 4
@fixed = external addrspace(3) global [64 x float], align 4

; REMARK: an access to shared memory is aligned to 16 bytes
; REMARK: an access to shared memory is aligned to 8 bytes
; REMARK-NOT: remark
; CHECK: %row, align 16
; CHECK: %third, align 8
; CHECK: %any, align 4
; CHECK: @fixed, align 4
define void @accesses(i64 %i) {
  %row = getelementptr [4 x float], ptr addrspace(3) @dynamic, i64 %i
  store float 0.0, ptr addrspace(3) %row, align 4
  %third = getelementptr float, ptr addrspace(3) %row, i64 2
  store float 0.0, ptr addrspace(3) %third, align 4
  %any = getelementptr float, ptr addrspace(3) @dynamic, i64 %i
  store float 0.0, ptr addrspace(3) %any, align 4
  store float 0.0, ptr addrspace(3) @fixed, align 4
  ret void
}

; NVVM IR's static shared arrays are aligned too, unless that could leave gaps between them.
; RUN: %opt -passes='nvptx-tune<sm=90>' -S %s | FileCheck %s
; RUN: sed 's/\[8 x/[7 x/' %s | %opt -passes='nvptx-tune<sm=90>' -S | not grep 'align 16'
; RUN: grep -v '^!nvvmir' %s | %opt -passes='nvptx-tune<sm=90>' -S | not grep 'align 16'

target triple = "nvptx64-nvidia-cuda"

; CHECK: @tile = {{.*}} align 16
; CHECK: @replaceable = {{.*}} align 4
@tile = addrspace(3) global [256 x float] undef, align 4
@replaceable = weak addrspace(3) global [8 x float] undef, align 4

; CHECK: %row, align 16
; CHECK: @replaceable, align 4
define void @accesses(i64 %i) {
  %row = getelementptr [16 x float], ptr addrspace(3) @tile, i64 %i
  store float 0.0, ptr addrspace(3) %row, align 4
  store float 0.0, ptr addrspace(3) @replaceable, align 4
  ret void
}

!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}

; A loop's way back is the true successor.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; REMARK: the loop ends with one branch, so that ptxas may unroll it
; CHECK-LABEL: @backwards(
; CHECK: icmp ne i32 %x, 0
; CHECK-NEXT: br i1 %{{.*}}, label %loop, label %exit
define void @backwards(ptr %p) {
entry:
  br label %loop
loop:
  %x = load volatile i32, ptr %p
  %done = icmp eq i32 %x, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; REMARK-NOT: remark
; CHECK-LABEL: @not_to_be_unrolled(
; CHECK: br i1 %done, label %exit, label %loop
define void @not_to_be_unrolled(ptr %p) {
entry:
  br label %loop
loop:
  %x = load volatile i32, ptr %p
  %done = icmp eq i32 %x, 0
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; A loop gets a copy for each value of a uniform test.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; REMARK: the loop gets a copy for each value of a uniform test
; CHECK-LABEL: @uniform(
; CHECK: [[FROZEN:%.*]] = freeze i1 %test
; CHECK-NEXT: br i1 [[FROZEN]]
; CHECK-NOT: br i1 %test
define ptx_kernel void @uniform(ptr %p, i1 %test) {
entry:
  br label %loop
loop:
  br i1 %test, label %then, label %latch
then:
  store volatile i32 0, ptr %p
  br label %latch
latch:
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; REMARK-NOT: remark
; CHECK-LABEL: @divergent(
; CHECK: loop:
; CHECK-NEXT: br i1 %test
define void @divergent(ptr %p, i1 %test) {
entry:
  br label %loop
loop:
  br i1 %test, label %then, label %latch
then:
  store volatile i32 0, ptr %p
  br label %latch
latch:
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @with_pragma(
; CHECK: loop:
; CHECK-NEXT: br i1 %test
define ptx_kernel void @with_pragma(ptr %p, i1 %test) {
entry:
  br label %loop
loop:
  br i1 %test, label %then, label %latch
then:
  store volatile i32 0, ptr %p
  br label %latch
latch:
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @small(
; CHECK: loop:
; CHECK-NEXT: br i1 %test
define ptx_kernel void @small(ptr %p, i1 %test) optsize {
entry:
  br label %loop
loop:
  br i1 %test, label %then, label %latch
then:
  store volatile i32 0, ptr %p
  br label %latch
latch:
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

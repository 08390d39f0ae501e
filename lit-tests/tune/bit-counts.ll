; Loops that clear one bit a trip.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; REMARK: a loop that clears one bit a trip becomes a population count
; CHECK-LABEL: @count(
; CHECK-NOT: br
; CHECK: call i64 @llvm.ctpop.i64
; CHECK-NOT: br
; CHECK: ret
define i32 @count(i64 %x) {
entry:
  br label %loop
loop:
  %bits = phi i64 [%x, %entry], [%cleared, %loop]
  %count = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %count, 1
  %lower = add i64 %bits, -1
  %cleared = and i64 %lower, %bits
  %done = icmp eq i64 %cleared, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

; REMARK-NOT: population count
; CHECK-LABEL: @highest_bit(
; CHECK-NOT: ctpop
define i32 @highest_bit(i32 %x) {
entry:
  br label %loop
loop:
  %bits = phi i32 [%x, %entry], [%cleared, %loop]
  %lower = add i32 %bits, -1
  %cleared = and i32 %lower, %bits
  %done = icmp eq i32 %cleared, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %bits
}

; CHECK-LABEL: @stores(
; CHECK-NOT: ctpop
; CHECK: store i32 %bits
define void @stores(i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %bits = phi i32 [%x, %entry], [%cleared, %loop]
  store i32 %bits, ptr %p
  %lower = add i32 %bits, -1
  %cleared = and i32 %lower, %bits
  %done = icmp eq i32 %cleared, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

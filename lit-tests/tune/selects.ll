; Small divergent branches and switches become selects.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; REMARK: a small divergent branch becomes selects
; CHECK-LABEL: @diamond(
; CHECK-NOT: br
; CHECK: select
; CHECK-NOT: br
; CHECK: ret
define i32 @diamond(i32 %x, i32 %y) {
  %test = icmp slt i32 %x, %y
  br i1 %test, label %then, label %else
then:
  %a = mul i32 %x, %y
  %b = xor i32 %a, 5
  br label %join
else:
  %c = sub i32 %x, %y
  %d = shl i32 %c, 2
  br label %join
join:
  %result = phi i32 [%b, %then], [%d, %else]
  ret i32 %result
}

; The inner test is poison where the outer one fails.
; REMARK: a small divergent branch becomes selects
; CHECK-LABEL: @nested(
; CHECK-NOT: {{br|and i1}}
; CHECK: select i1 %{{.*}}, i1 %inner, i1 false
; CHECK-NOT: {{br|and i1}}
; CHECK: ret
define i32 @nested(i32 %x, i32 %by) {
entry:
  %outer = icmp ult i32 %by, 32
  br i1 %outer, label %shift, label %join
shift:
  %shifted = shl i32 %x, %by
  %inner = icmp sgt i32 %shifted, 9
  br i1 %inner, label %more, label %join
more:
  %product = mul i32 %shifted, %x
  br label %join
join:
  %result = phi i32 [0, %entry], [%shifted, %shift], [%product, %more]
  ret i32 %result
}

; REMARK: a small divergent branch becomes selects
; CHECK-LABEL: @cases(
; CHECK-NOT: switch
; CHECK: ret
define i32 @cases(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %join [i32 1, label %one  i32 7, label %seven]
one:
  %a = mul i32 %y, %y
  br label %join
seven:
  %b = xor i32 %y, 3
  br label %join
join:
  %result = phi i32 [%y, %entry], [%a, %one], [%b, %seven]
  ret i32 %result
}

; REMARK-NOT: remark
; CHECK-LABEL: @uniform(
; CHECK: br i1 %test
define ptx_kernel void @uniform(i1 %test, i32 %x, ptr %p) {
entry:
  br i1 %test, label %then, label %join
then:
  %y = mul i32 %x, %x
  br label %join
join:
  %result = phi i32 [%y, %then], [0, %entry]
  store i32 %result, ptr %p
  ret void
}

; CHECK-LABEL: @weighted(
; CHECK: br i1 %test
define void @weighted(i1 %test, i32 %x, ptr %p) {
entry:
  br i1 %test, label %then, label %join, !prof !0
then:
  %y = mul i32 %x, %x
  br label %join
join:
  %result = phi i32 [%y, %then], [0, %entry]
  store i32 %result, ptr %p
  ret void
}

; CHECK-LABEL: @divides(
; CHECK: br i1 %test
define void @divides(i1 %test, i32 %x, ptr %p) {
entry:
  br i1 %test, label %then, label %join
then:
  %y = udiv i32 7, %x
  br label %join
join:
  %result = phi i32 [%y, %then], [0, %entry]
  store i32 %result, ptr %p
  ret void
}

; CHECK-LABEL: @loads(
; CHECK: br i1 %test
define void @loads(i1 %test, i32 %x, ptr %p) {
entry:
  br i1 %test, label %then, label %join
then:
  %y = load i32, ptr %p
  br label %join
join:
  %result = phi i32 [%y, %then], [0, %entry]
  store i32 %result, ptr %p
  ret void
}

; CHECK-LABEL: @collective(
; CHECK: br i1 %test
define void @collective(i1 %test, i32 %x, ptr %p) {
entry:
  br i1 %test, label %then, label %join
then:
  %y = call i32 @vote(i32 %x)
  br label %join
join:
  %result = phi i32 [%y, %then], [0, %entry]
  store i32 %result, ptr %p
  ret void
}

declare i32 @vote(i32) convergent speculatable memory(none) nounwind willreturn

!0 = !{!"branch_weights", i32 1, i32 2000}

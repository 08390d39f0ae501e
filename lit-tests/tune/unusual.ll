; Irreducible and dead code, and odd types, give valid IR on which a second run finds nothing to do.
; RUN: %opt -passes='nvptx-tune<sm=90>' -mtriple=nvptx64-nvidia-cuda -S < %s > %t
; RUN: FileCheck %s < %t
; RUN: opt -S < %t > %t.reread
; RUN: %opt -passes='nvptx-tune<sm=90>' -S < %t | diff %t.reread -
; RUN: %opt -passes='nvptx-tune<sm=90>' -mtriple=nvptx-nvidia-cuda -S < %s | FileCheck %s

@table = internal addrspace(4) constant [2 x i24] [i24 1, i24 2]
@dynamic = external addrspace(3) global [0 x i8]

; CHECK-LABEL: @irreducible(
; CHECK-COUNT-2: store volatile
; CHECK-NOT: store
define void @irreducible(ptr %p, i1 %a, i32 %n) {
entry:
  br i1 %a, label %left, label %right
left:
  %l = phi i32 [0, %entry], [%r.next, %right]
  store volatile i32 %l, ptr %p
  %l.next = add i32 %l, %n
  %l.again = icmp slt i32 %l.next, 99
  br i1 %l.again, label %right, label %exit
right:
  %r = phi i32 [1, %entry], [%l.next, %left]
  store volatile i32 %r, ptr %p
  %r.next = mul i32 %r, 3
  br label %left
exit:
  ret void
}

; CHECK-LABEL: @dead(
; CHECK: ret i32
define i32 @dead(ptr %p, i32 %x) {
entry:
  ret i32 %x
circular:
  %self = getelementptr i8, ptr %self, i64 %wide
  %index = add nuw i32 %index, %x
  %wide = zext i32 %index to i64
  %shared = getelementptr i32, ptr addrspace(3) @dynamic, i64 %wide
  %entry.at = getelementptr i24, ptr addrspace(4) @table, i64 %wide
  %looked.up = load i24, ptr addrspace(4) %entry.at
  store i24 %looked.up, ptr addrspace(3) %shared, align 1
  store i32 0, ptr %self
  call void @llvm.memset.p0.i32(ptr align 4 %self, i8 0, i32 %x, i1 false)
  %test = icmp eq i32 %index, 0
  br i1 %test, label %arm, label %join
arm:
  %own = phi i32 [%own, %circular]
  br label %join
join:
  %merged = phi i32 [%own, %arm], [%merged, %circular]
  ret i32 %merged
}

; CHECK-LABEL: @odd_bit_count(
; CHECK: @llvm.ctpop.i33
define i3 @odd_bit_count(i33 %x) {
entry:
  br label %loop
loop:
  %bits = phi i33 [%x, %entry], [%cleared, %loop]
  %count = phi i3 [0, %entry], [%next, %loop]
  %next = add i3 %count, -3
  %lower = add i33 %bits, -1
  %cleared = and i33 %lower, %bits
  %done = icmp eq i33 %cleared, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i3 %next
}

; CHECK-LABEL: @odd_lengths(
; CHECK-NOT: @llvm.mem
; CHECK: ret void
define void @odd_lengths(ptr %p, i8 %short, i128 %long) {
  call void @llvm.memset.p0.i8(ptr align 16 %p, i8 1, i8 %short, i1 false)
  call void @llvm.memset.p0.i8(ptr align 16 %p, i8 1, i8 -3, i1 false)
  call void @llvm.memset.p0.i128(ptr align 16 %p, i8 1, i128 %long, i1 false)
  call void @llvm.memset.p0.i32(ptr align 16 %p, i8 poison, i32 0, i1 false)
  ret void
}

; CHECK-LABEL: @odd_constants(
; CHECK: ret i8
define i8 @odd_constants(i32 %i) {
  %bits = alloca <8 x i1>
  %triple = alloca <3 x half>
  %nothing = alloca {}
  %unset = alloca [2 x i8]
  store <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1>, ptr %bits
  store <3 x half> <half 1.0, half poison, half 2.0>, ptr %triple
  store [0 x i8] zeroinitializer, ptr %nothing
  store [2 x i8] undef, ptr %unset
  %a = load i8, ptr %bits
  %at = getelementptr i8, ptr %triple, i32 %i
  %b = load i8, ptr %at
  %c = load {}, ptr %nothing
  %d = load i8, ptr %unset
  %ab = add i8 %a, %b
  %sum = add i8 %ab, %d
  ret i8 %sum
}

; CHECK-LABEL: @selects_aggregates(
; CHECK: select i1 %{{.*}}, { i1, <2 x ptr> }
define { i1, <2 x ptr> } @selects_aggregates(i128 %x, { i1, <2 x ptr> } %given) {
entry:
  switch i128 %x, label %join [i128 18446744073709551616, label %arm]
arm:
  %changed = insertvalue { i1, <2 x ptr> } %given, i1 true, 0
  br label %join
join:
  %result = phi { i1, <2 x ptr> } [%given, %entry], [%changed, %arm]
  ret { i1, <2 x ptr> } %result
}

define internal void @ping(ptr %p) {
  store volatile i8 0, ptr %p
  call void @pong(ptr %p)
  ret void
}

define internal void @pong(ptr %p) {
  call void @ping(ptr %p)
  ret void
}

; CHECK-LABEL: @mutual_recursion(
; CHECK: call void @p{{i|o}}ng(
define ptx_kernel void @mutual_recursion(ptr %p) {
  call void @ping(ptr %p)
  ret void
}

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare void @llvm.memset.p0.i128(ptr, i8, i128, i1)

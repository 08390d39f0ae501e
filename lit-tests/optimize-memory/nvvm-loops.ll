; Two choices that only NVVM IR gets: a filter's small batches, and a running sum's register.
; RUN: %opt -passes='nvptx-passes<sm=90>' -pass-remarks=nvptx -disable-output %s 2>&1 | FileCheck %s
; RUN: grep -v '^!nvvmir' %s | %opt -passes='nvptx-passes<sm=90>' -pass-remarks=nvptx -disable-output 2>&1 \
; RUN:   | FileCheck --check-prefix=OTHER --implicit-check-not='what a trip stores' %s \
; RUN:     -DTRIPS=%if since-llvm21 %{32%} %else %{16%}

target triple = "nvptx64-nvidia-cuda"

; CHECK: the loop runs in batches of 8 trips; its loads come first{{$}}
; Before LLVM 21, ptxas cannot be told to use the registers that 32 trips need.
; OTHER: the loop runs in batches of [[TRIPS]] trips; its loads come first{{$}}
define ptx_kernel void @window(ptr %out, ptr %in, i64 %width) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %thread to i64
  %first = getelementptr float, ptr %in, i64 %wide
  br label %add

add:
  %k = phi i64 [ 0, %entry ], [ %next, %add ]
  %sum = phi float [ 0.0, %entry ], [ %total, %add ]
  %from = getelementptr float, ptr %first, i64 %k
  %term = load float, ptr %from
  %total = fadd float %sum, %term
  %next = add nsw i64 %k, 1
  %goes_on = icmp slt i64 %next, %width
  br i1 %goes_on, label %add, label %done

done:
  %to = getelementptr float, ptr %out, i64 %wide
  store float %total, ptr %to
  ret void
}

; CHECK: what a trip stores stays in a register for the next
define ptx_kernel void @running_sum(ptr %rows, i64 %n) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %thread to i64
  %start = mul i64 %wide, %n
  %row = getelementptr float, ptr %rows, i64 %start
  %terms = getelementptr float, ptr %row, i64 %n
  br label %add

add:
  %k = phi i64 [ 1, %entry ], [ %next, %add ]
  %to = getelementptr inbounds float, ptr %row, i64 %k
  %before = getelementptr inbounds float, ptr %to, i64 -1
  %from = getelementptr inbounds float, ptr %terms, i64 %k
  %last = load float, ptr %before
  %term = load float, ptr %from
  %sum = fadd float %last, %term
  store float %sum, ptr %to
  %next = add nsw i64 %k, 1
  %goes_on = icmp slt i64 %next, %n
  br i1 %goes_on, label %add, label %done

done:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}

; In NVVM IR, a kernel with several loops gets one small batch for each row, and its original loops stay rolled.
; RUN: %opt -passes='nvptx-passes<sm=90>' -pass-remarks=nvptx -disable-output %s 2>&1 \
; RUN:   | FileCheck --implicit-check-not=unrolled -DTRIPS=8 %s
; RUN: grep -v '^!nvvmir' %s | %opt -passes='nvptx-passes<sm=90>' -pass-remarks=nvptx -disable-output 2>&1 \
; RUN:   | FileCheck -DTRIPS=16 %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-COUNT-2: the loop runs in batches of [[TRIPS]] trips; its rows move 16 bytes at a time
define ptx_kernel void @normalise(ptr %rows, i64 %n) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %thread to i64
  %start = mul i64 %wide, %n
  %row = getelementptr float, ptr %rows, i64 %start
  br label %add

add:
  %i = phi i64 [ 0, %entry ], [ %i.next, %add ]
  %sum = phi float [ 0.0, %entry ], [ %total, %add ]
  %from = getelementptr float, ptr %row, i64 %i
  %term = load float, ptr %from
  %total = fadd float %sum, %term
  %i.next = add nsw i64 %i, 1
  %adds = icmp slt i64 %i.next, %n
  br i1 %adds, label %add, label %subtract

subtract:
  %k = phi i64 [ 0, %add ], [ %k.next, %subtract ]
  %at = getelementptr float, ptr %row, i64 %k
  %old = load float, ptr %at
  %new = fsub float %old, %total
  store float %new, ptr %at
  %k.next = add nsw i64 %k, 1
  %subtracts = icmp slt i64 %k.next, %n
  br i1 %subtracts, label %subtract, label %done

done:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}

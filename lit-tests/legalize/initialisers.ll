; RUN: split-file %s %t
; RUN: %opt -passes=nvptx-legalize -S %t/good.ll | FileCheck %s
; RUN: not %opt -passes=nvptx-legalize -disable-output %t/bad.ll 2>&1 | FileCheck --check-prefix=BAD %s

;--- good.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: @narrow = global [8 x i8] c"\01\00\00\00\02\00\00\00", align 4
; CHECK: @shared = addrspace(3) global [4 x i8] undef, align 4
; CHECK: @elsewhere = external global [8 x i8], align 8
; CHECK: @padded = global <{ ptr, [24 x i8] }> <{ ptr @narrow,
@narrow = global [2 x i24] [i24 1, i24 2]
@shared = addrspace(3) global i24 undef
@elsewhere = external global i48
@padded = global { ptr, i128 } { ptr @narrow, i128 5 }

; CHECK: @plain = global { i8, ptr, <4 x float>, [2 x half] }
; CHECK: @blank = global [9 x fp128] zeroinitializer
@plain = global { i8, ptr, <4 x float>, [2 x half] } { i8 1, ptr @narrow, <4 x float> splat (float 1.0), [2 x half] [half 1.0, half 2.0] }
@blank = global [9 x fp128] zeroinitializer

;--- bad.ll
target triple = "nvptx64-nvidia-cuda"

; BAD: error: {{.*}}the initialiser of distance computes with addresses
@here = global i8 0
@there = global i8 0
@distance = global [1 x i64] [i64 sub (i64 ptrtoint (ptr @there to i64), i64 ptrtoint (ptr @here to i64))]

@format = private constant [9 x i8] c"step %d\0A\00"

declare i32 @printf(ptr, ...)

define ptx_kernel void @count(i32 %steps) {
entry:
  br label %loop

loop:
  %step = phi i32 [ 0, %entry ], [ %next, %loop ]
  call i32 (ptr, ...) @printf(ptr @format, i32 %step)
  %next = add i32 %step, 1
  %more = icmp slt i32 %next, %steps
  br i1 %more, label %loop, label %done, !llvm.loop !0

done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

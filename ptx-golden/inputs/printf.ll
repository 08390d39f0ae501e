@format = private constant [12 x i8] c"%d %f %lld\0A\00"

declare i32 @printf(ptr, ...)

define ptx_kernel void @report(i32 %count, double %mean, i64 %total) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %count, double %mean, i64 %total)
  ret void
}

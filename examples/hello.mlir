// The kernel of hello.c in MLIR's arith, math, nvvm and llvm dialects. See docs/recipes.md.

llvm.mlir.global private constant @format("thread %d: wave(%.1f) = %+.6f\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

llvm.func @hello(%wave: !llvm.ptr) attributes {nvvm.kernel} {
  %half = arith.constant 0.5 : f64
  %two = arith.constant 2.0 : f64
  %three = arith.constant 3.0 : f64
  %minus_four = arith.constant -4.0 : f64

  %thread = nvvm.read.ptx.sreg.tid.x : i32
  %step = arith.sitofp %thread : i32 to f64
  %t = math.fma %step, %half, %half : f64
  %square = math.powf %t, %two : f64
  %exponent = arith.divf %square, %minus_four : f64
  %decay = math.exp %exponent : f64
  %angle = arith.mulf %three, %t : f64
  %sine = math.sin %angle : f64
  %sample = arith.mulf %decay, %sine : f64

  %slot = llvm.getelementptr %wave[%thread] : (!llvm.ptr, i32) -> !llvm.ptr, f64
  llvm.store %sample, %slot : f64, !llvm.ptr
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %thread, %t, %sample) vararg(!llvm.func<i32 (ptr, ...)>)
      : (!llvm.ptr, i32, f64, f64) -> i32
  llvm.return
}

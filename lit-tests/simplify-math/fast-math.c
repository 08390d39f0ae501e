// RUN: %clang -O2 -ffast-math -S -emit-llvm %s -o - -mllvm -nvptx-passes=no-link-libdevice | FileCheck %s
// RUN: %clang -O2 -S %s -o %t.ptx -Rpass-missed=nvptx 2>&1 | FileCheck --check-prefix=MISSED %s

// CHECK-LABEL: @over_root(
// CHECK: rsqrt
// MISSED: fast-math.c:[[#@LINE+1]]:{{.*}} -ffast-math would allow division by a square root as rsqrt
double over_root(double x, double y) { return x / __builtin_sqrt(y); }

// CHECK-LABEL: @turns(
// CHECK: sinpi
// MISSED: fast-math.c:[[#@LINE+1]]:{{.*}} -ffast-math would allow a multiple of pi as sinpi
double turns(double x) { return __builtin_sin(3.141592653589793 * x); }

// CHECK-LABEL: @exponentials(
// CHECK: ex2.approx
// CHECK-NEXT: fmul
// CHECK-NEXT: ret
// MISSED: fast-math.c:[[#@LINE+1]]:{{.*}} -ffast-math would allow a product of exponentials as one
float exponentials(float x, float y) { return __builtin_expf(x) * __builtin_expf(y); }

// CHECK-LABEL: @power(
// CHECK: lg2.approx
// MISSED: fast-math.c:[[#@LINE+1]]:{{.*}} -fapprox-func would allow pow from the GPU's approximate log2 and exp2
float power(float x) { return __builtin_powf(x, 2.4f); }

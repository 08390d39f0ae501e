// RUN: %clang -O2 -S -emit-llvm %s -o - -mllvm -nvptx-passes=no-link-libdevice | FileCheck %s

double cbrt(double), erfinv(double), normcdf(double);

// The range reduction starts with the one conversion of a product to a whole number.
// CHECK-LABEL: @sine_and_cosine(
// CHECK: @llvm.nvvm.add.rn.d
// CHECK-NOT: @llvm.nvvm.add.rn.d
// CHECK: ret double
double sine_and_cosine(double x) { return __builtin_sin(x) + 2 * __builtin_cos(x); }

// CHECK-LABEL: @hoisted_and_merged(
// CHECK: @__nv_cbrt
// CHECK-NOT: @__nv_cbrt
// CHECK: phi
// CHECK-NOT: @__nv_cbrt
// CHECK: {{^}$}}
void hoisted_and_merged(double *y, double x, int n) {
#pragma nounroll
  for (int i = 0; i < n; i++) y[i] = y[i] * cbrt(x) + cbrt(x);
}

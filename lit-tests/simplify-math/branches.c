// RUN: %clang -O2 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=__nvptx_detour

// After the loop for the odd iterations come several, then one test.
// CHECK-LABEL: @unrolled(
// CHECK: @__nvptx_cold_pow
// CHECK: {{[."]}}rsqrt.approx
// CHECK-NOT: br i1
// CHECK: {{[."]}}rsqrt.approx
// CHECK-NOT: br i1
// CHECK: {{[."]}}rsqrt.approx
// CHECK-NOT: br i1
// CHECK: {{[."]}}rsqrt.approx
// CHECK: br i1
double unrolled(const double *x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += __builtin_pow(x[i], -1.5);
  return sum;
}

// A value is checked before it is stored or used as an address.
// CHECK-LABEL: @stored(
// CHECK: {{[."]}}rsqrt.approx
// CHECK-NOT: {{store|load i32}}
// CHECK: @__nvptx_cold_pow
// CHECK: load i32
// CHECK: {{[."]}}rsqrt.approx
// CHECK-NOT: store
// CHECK: @__nvptx_cold_pow
// CHECK: store
// CHECK-NOT: {{[."]}}rsqrt.approx
// CHECK: {{^}$}}
void stored(double *x, const int *table, int n) {
#pragma nounroll
  for (int i = 0; i < n; i++) x[i] = __builtin_pow(table[(int)__builtin_pow(x[i], -1.5)], -0.5);
}

// With no neighbour, the GPU's own division is as good.
// CHECK-LABEL: @alone(
// CHECK: fdiv
// CHECK-NOT: rcp.approx
// CHECK: {{^}$}}
void alone(double *x, int n) {
#pragma nounroll
  for (int i = 0; i < n; i++) x[i] = x[0] / x[i];
}

// It is as good beside others too, for floats.
// CHECK-LABEL: @float_quotients(
// CHECK-NOT: rcp.approx
// CHECK: {{^}$}}
void float_quotients(float *x, const float *y, int n) {
  for (int i = 0; i < n; i++) x[i] = x[i] / y[i] + y[i] / x[i];
}

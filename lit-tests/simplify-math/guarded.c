// RUN: %clang -O2 -S %s -o - | FileCheck %s

// LLVM would take the root of every negative number, on the slow path.
// CHECK-LABEL: root(
// CHECK: bra
// CHECK: sqrt.rn.f32
float root(float x, float y) {
  if (x > 0) y -= __builtin_sqrtf(x);
  return y;
}

// CHECK-LABEL: quotient(
// CHECK: bra
// CHECK: div.rn.f32
float quotient(float x, int n) { return n > 1 ? x / n : -x; }

// CHECK-LABEL: one_branch_for_both(
// CHECK: bra
// CHECK: sqrt.rn.f64
// CHECK-NOT: bra
// CHECK: div.rn.f64
double one_branch_for_both(double x, double y) {
  int is_positive = x > 0;
  double r = y / __builtin_sqrt(x);
  return is_positive ? r : 0;
}

// CHECK-LABEL: also_stored(
// CHECK-NOT: bra
// CHECK: ret;
float also_stored(float x, float *root) {
  *root = __builtin_sqrtf(x);
  return x > 0 ? *root : 0;
}

// CHECK-LABEL: decides_for_itself(
// CHECK-NOT: bra
// CHECK: ret;
float decides_for_itself(float x, float y) { return x / y > 1 ? x / y : 0; }

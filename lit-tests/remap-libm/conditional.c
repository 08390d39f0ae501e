// A call that the source makes only sometimes is not made always, unless it is cheap and that takes it out of a loop.
// RUN: %clang -O3 -fno-math-errno -S -emit-llvm %s -o - -w -mllvm -nvptx-passes=no-link-libdevice | FileCheck %s

double tgamma(double), sinh(double), jn(int, double);

// CHECK-LABEL: @by_name(
// CHECK: br i1
// CHECK: @__nv_tgamma
double by_name(double x) { return x > 5 ? tgamma(x) : x; }

// CHECK-LABEL: @as_intrinsic(
// CHECK: br i1
// CHECK: @__nv_sinh
double as_intrinsic(double x) { return x > 5 ? sinh(x) : x; }

// CHECK-LABEL: @in_loop(
// CHECK-NOT: phi
// CHECK: @__nv_sinh
// CHECK-NOT: @__nv_sinh
// CHECK: {{^}$}}
void in_loop(double *y, double x, int n) {
  for (int i = 0; i < n; i++)
    if (y[i] > 5) y[i] = sinh(x);
}

// CHECK-LABEL: @slow_in_loop(
// CHECK-NOT: @__nv_
// CHECK: fcmp ogt
// CHECK-NEXT: br i1
// CHECK-DAG: @__nv_tgamma
// CHECK-DAG: @__nv_jn
void slow_in_loop(double *y, double x, int n) {
  for (int i = 0; i < n; i++)
    if (y[i] > 5) y[i] = tgamma(x) + jn(n, x);
}

// RUN: %clang -O2 -S -emit-llvm %s -o - -DCOPIES=MANY | FileCheck %s
// RUN: %clang -O2 -S -emit-llvm %s -o - -DCOPIES=KERNEL | FileCheck --check-prefix=SMALL %s
// SMALL-NOT: __nvptx_shared

#define KERNEL(name)                                                                                                   \
  __attribute__((nvptx_kernel)) void name(double *x) {                                                                 \
    x[0] = __builtin_exp(x[0]) + __builtin_log(x[1]) + __builtin_tan(x[2]) + __builtin_pow(x[3], x[4]);                \
  }
#define FOUR(name) KERNEL(name##0) KERNEL(name##1) KERNEL(name##2) KERNEL(name##3)
#define MANY(name) FOUR(name##0) FOUR(name##1) FOUR(name##2) FOUR(name##3)

// CHECK-LABEL: @k00(
// CHECK: call double @__nvptx_shared_exp_double(
// CHECK: call double @__nvptx_shared_pow_double(
// CHECK-LABEL: @k33(
COPIES(k)

// A loop, a constant operand and a pair that shares its work all stay inline.
// CHECK-LABEL: @inlined(
// CHECK-NOT: __nvptx_shared
// CHECK: {{^}$}}
__attribute__((nvptx_kernel)) void inlined(double *x, int n) {
  x[0] = __builtin_pow(x[0], 2.4) + __builtin_pow(x[1], x[2]) + __builtin_pow(x[1], x[3]);
  for (int i = 0; i < n; i++) x[i] = __builtin_exp(x[i]);
}

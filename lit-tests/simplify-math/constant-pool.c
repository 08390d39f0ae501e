// RUN: %clang -O2 -S %s -o - | FileCheck %s
// RUN: %clang -O2 -S %s -o - -march=sm_80 | FileCheck --check-prefix=OLDER %s
// OLDER-NOT: .const

// CHECK: .const .align 8 .b8 __nvptx_constants[

// CHECK-LABEL: few(
// CHECK-NOT: ld.const
// CHECK: ret;
double few(double x) { return x * 0.1 + 0.3; }

// CHECK-LABEL: many(
// CHECK: ld.const
double many(double x) { return __builtin_exp(x); }

// REQUIRES: since-llvm19
// A known range removes the test and the slow path.
// RUN: %clang -O2 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='call {{.*}} @__nvptx_cold'

// CHECK-LABEL: @from_thread_index(
double from_thread_index(void) { return __builtin_sin(__nvvm_read_ptx_sreg_tid_x() * 0.01); }

// CHECK-LABEL: @from_known_bits(
float from_known_bits(int i) { return __builtin_cosf(i & 255) + __builtin_logf((i & 255) + 1) + i / 3.0f; }

// CHECK-LABEL: @from_assume(
double from_assume(double x) {
  __builtin_assume(x >= 1 && x < 1e6);
  return __builtin_pow(x, 0.3) + __builtin_pow(x, -1.5) + __builtin_exp(-x);
}

// CHECK-LABEL: @from_squares_and_exp(
float from_squares_and_exp(float x) {
  return __builtin_logf(1 + x * x) + __builtin_sinf(__builtin_expf(-__builtin_fabsf(x)));
}

// CHECK-LABEL: @from_a_sum(
double from_a_sum(double x) { return (x + 40) / 10; }

// CHECK-LABEL: @assumed_elsewhere(
// CHECK: call {{.*}} @__nvptx_cold_sin
double assumed_elsewhere(double x, volatile int *small) {
  if (*small) {
    __builtin_assume(__builtin_fabs(x) < 1);
    *small = 0;
  }
  return __builtin_sin(x);
}

// CHECK-LABEL: @may_be_zero(
// CHECK: call {{.*}} @__nvptx_cold_log
double may_be_zero(double x) { return __builtin_log(x * x); }

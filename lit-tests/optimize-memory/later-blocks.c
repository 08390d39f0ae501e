// Which kernels ask the cache for a later block's bytes.
// RUN: %clang -O2 -S %s -o - | FileCheck --implicit-check-not=prefetch %s
// RUN: %clang -march=sm_86 -O2 -S %s -o - | not grep prefetch

#define KERNEL __attribute__((nvptx_kernel)) void
#define THREAD (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x())
#define THREADS (__nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_ntid_x())

// CHECK-LABEL: .entry add(
// CHECK-COUNT-2: prefetch.L2
KERNEL add(const float *x, const float *y, float *out) { out[THREAD] = x[THREAD] + y[THREAD]; }

// CHECK-LABEL: .entry over_the_grid(
// CHECK: prefetch.L2
KERNEL over_the_grid(const short *x, short *out, int n) {
    for (int i = THREAD; i < n; i += THREADS) out[i] = -x[i];
}

// Only the indices are read in order.
// CHECK-LABEL: .entry gather(
// CHECK: prefetch.L2
KERNEL gather(const int *at, const float *x, float *out) { out[THREAD] = x[at[THREAD]]; }

// CHECK-LABEL: .entry many_bytes(
KERNEL many_bytes(const double *x, const double *y, double *out) { out[THREAD] = x[THREAD] + y[THREAD]; }

// CHECK-LABEL: .entry same_in_every_block(
KERNEL same_in_every_block(const float *x, float *out) { out[THREAD] = x[__nvvm_read_ptx_sreg_tid_x()]; }

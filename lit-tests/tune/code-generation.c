// What llc and ptxas are kept from doing.
// RUN: %clang -O2 -S %s -o - | FileCheck %s %if since-llvm21 %{ --check-prefixes=CHECK,HELD %}

#define KERNEL __attribute__((nvptx_kernel)) void
#define LANE __nvvm_read_ptx_sreg_tid_x()

// CHECK-LABEL: .entry narrow_remainder(
// CHECK-NOT: mul.hi.u64
KERNEL narrow_remainder(long *out, long n) {
    long sum = 0;
    for (int i = 0; i < n; i++) sum += i % 3;
    *out = sum;
}

// CHECK-LABEL: .entry divergent_switch(
// CHECK-NOT: brx.idx
KERNEL divergent_switch(volatile int *out, const int *in) {
#define CASE(at) case at: out[at * at] = at; out[at] = 1; break;
    switch (in[LANE]) { CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) }
}

// CHECK-LABEL: .entry read_after_loop(
// CHECK-NOT: ld.global.{{[bu]}}32
KERNEL read_after_loop(unsigned *restrict out, const unsigned *restrict in, unsigned n) {
    unsigned x = LANE;
    for (; n > 12; n -= 12, in += 3) x = (x * in[0] + in[1] ^ x >> 5) * (in[2] ^ x << 3) + (x >> 9 | x << 23) * x;
    out[LANE] = x + *in;
}

// A loop with many loads gets registers for them.
// CHECK-LABEL: .entry long_row(
// HELD: .maxnreg 64
KERNEL long_row(float *restrict out, const float *a, const float *b, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[LANE * n + i] * b[i];
    out[LANE] = sum;
}

// An inner loop does not, and is compared as signed.
// CHECK-LABEL: .entry window(
// CHECK-NOT: .maxnreg 64
// CHECK: setp.ne.s32
KERNEL window(float *restrict out, const float *a, const float *b, int n) {
    float sum = 0;
    for (int z = 0; z < n; z++)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) sum += a[LANE + (z * 64 + y) * 64 + x] * b[(z * n + y) * n + x];
    out[LANE] = sum;
}

// The test for zero that LLVM has made of the loop's first one goes too.
// CHECK-LABEL: .entry differing_bits(
// CHECK-NOT: setp
// CHECK: ret;
KERNEL differing_bits(int *out, unsigned a, unsigned b) {
    int count = 0;
    for (unsigned x = a ^ b; x; x &= x - 1) count++;
    *out = count;
}

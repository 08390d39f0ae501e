// Integer division by a value that a loop does not change, or that all threads share.
// DEFINE: %{compile} = %clang -S -emit-llvm -fverify-intermediate-code -Rpass=nvptx-optimize-memory %s
// RUN: %{compile} -O2 -Rpass-missed=nvptx-optimize-memory -o %t 2>&1 | grep reciprocal \
// RUN:   | FileCheck --check-prefix=REMARK --implicit-check-not=remark: %s
// RUN: FileCheck %s < %t
// RUN: %opt -passes='nvptx-optimize-memory<sm=90>' -pass-remarks=nvptx -disable-output %t 2>&1 | not grep reciprocal
// RUN: %{compile} -Os -o - | not grep mulhi
// RUN: %{compile} -O2 '-DMARK=annotate("nvptx-no-optimize")' -o - | not grep mulhi

#ifndef MARK
#define MARK
#endif
#define KERNEL __attribute__((nvptx_kernel, MARK)) void
#define LANE __nvvm_read_ptx_sreg_tid_x()
#define LOOP _Pragma("nounroll") for

// The reciprocal leaves both loops.
// CHECK-LABEL: @in_loops(
// CHECK-NOT: phi
// CHECK: @llvm.nvvm.rcp.approx
// CHECK-NOT: {{rcp|urem}}
// CHECK: @llvm.umin.i32
// CHECK-NOT: {{rcp|urem}}
KERNEL in_loops(unsigned *p, unsigned m) {
    unsigned x = p[LANE];
    // REMARK: :[[@LINE+1]]:{{.*}} remark: an integer is divided by a reciprocal
    LOOP (int i = 0; i < 100; i++) LOOP (int k = 0; k < 100; k++) x = (x * x + i) % m;
    p[LANE] = x;
}

// CHECK-LABEL: @wide_in_loop(
// CHECK: udiv i64 -1,
// CHECK-NOT: {{udiv|urem}}
// CHECK: @llvm.nvvm.mulhi.ull
// CHECK-NOT: {{udiv|urem}}
KERNEL wide_in_loop(unsigned long *p, unsigned long m) {
    unsigned long x = p[LANE];
    LOOP (int k = 0; k < 100; k++) {
        // REMARK-COUNT-2: :[[@LINE+1]]:{{.*}} remark: an integer is divided by a reciprocal
        if ((x = x * x % m) & 1) x = x * k % m;
    }
    p[LANE] = x;
}

// One test serves both divisions, and the originals remain behind it.
// CHECK-LABEL: @index_split(
// CHECK-COUNT-2: @llvm.nvvm.rcp.approx
// CHECK: icmp ult i64 2147483647,
// CHECK-NEXT: br i1
// CHECK-COUNT-2: sdiv i64
// CHECK-NOT: br i1
KERNEL index_split(long *p, long first, long width, long height) {
    // REMARK-COUNT-2: :[[@LINE+1]]:{{.*}} remark: an index is divided by a reciprocal, in 31 bits if it fits
    long i = first + LANE, x = i % width, y = i / width % height, z = i / width / height;
    p[i] = x ^ y ^ z;
}

// CHECK-LABEL: @wide_data(
// CHECK-NOT: call {{.*}}mulhi
KERNEL wide_data(unsigned long *p, unsigned long m, int n) {
    // REMARK: :[[@LINE+1]]:{{.*}} remark: a division gets no reciprocal: one for 64 bits pays only in a long loop
    LOOP (int i = LANE; i < n; i += 256) p[i] %= m;
}

KERNEL lone(int *p, int d) { p[LANE] /= d; }

KERNEL by_lane(int *p) { p[LANE] = p[0] / p[LANE] % p[LANE + 1]; }

KERNEL unsigned_and_unshared(unsigned *p, unsigned a, unsigned b) { p[LANE] = p[LANE] / a % b; }

KERNEL changing(int *p, int a, int b) {
    for (b += LANE; b;) {
        int rest = a % b;
        a = b, b = rest;
    }
    p[LANE] = a;
}

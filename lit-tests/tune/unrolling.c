// Which loops are unrolled, and how.
// RUN: %clang -O2 -S -mllvm -nvptx-passes=no-optimize-memory -Rpass=nvptx-tune %s -o %t 2>&1 | FileCheck --check-prefix=REMARK --implicit-check-not="is unrolled" --implicit-check-not="at once" %s
// RUN: FileCheck %s < %t

#define KERNEL __attribute__((nvptx_kernel)) void
#define LANE __nvvm_read_ptx_sreg_tid_x()

// CHECK-LABEL: .entry constant_trips(
// CHECK-NOT: bra
KERNEL constant_trips(int *restrict out, const int *in) {
    int x = LANE;
    // REMARK-DAG: unrolling.c:[[#@LINE+1]]:{{.*}} a loop of at most 37 trips is unrolled to the end
    for (int i = 0; i < 37; i++) x = ((x * in[i] ^ x >> 3) + (x >> 7) ^ x << 5) * x + 1;
    out[LANE] = x;
}

// CHECK-LABEL: .entry counted(
// CHECK-COUNT-3: ld.global
KERNEL counted(float *restrict out, const float *in, int n) {
    // REMARK-DAG: unrolling.c:[[#@LINE+1]]:{{.*}} the loop is unrolled by
    for (int i = 0; i < n; i++) out[i] = in[i] * 3;
}

// CHECK-LABEL: .entry strided(
// CHECK-NOT: div.
// CHECK-COUNT-3: ld.global
// CHECK-NOT: div.
KERNEL strided(float *restrict out, const float *in, int n, int step) {
    // REMARK-DAG: unrolling.c:[[#@LINE+1]]:{{.*}} trips at once while as many are left
    for (int i = LANE; i < n; i += step) out[i] = in[i] * 3;
}

// CHECK-LABEL: .entry forbidden(
// CHECK: .pragma "nounroll"
// CHECK: ld.global
// CHECK-NOT: ld.global
KERNEL forbidden(float *restrict out, const float *in, int n, int step) {
#pragma nounroll
    for (int i = LANE; i < n; i += step) out[i] = in[i] * 3;
}

// CHECK-LABEL: .entry told_how_often(
// CHECK-COUNT-3: ld.global
// CHECK-NOT: ld.global
KERNEL told_how_often(float *restrict out, const float *in) {
#pragma unroll 3
    for (int i = 0; i < 12; i++) out[i * i] = in[i * i] * 3;
}

// CHECK-LABEL: .entry with_barrier(
// CHECK: bar.sync
// CHECK-NOT: bar.sync
KERNEL with_barrier(float *restrict out, const float *in, int n) {
    for (int i = LANE; i < n; i++) {
        out[i] = in[i];
        __syncthreads();
    }
}

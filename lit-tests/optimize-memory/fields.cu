// Adjacent fields become one access, behind a test of the kernel's pointers.
// DEFINE: %{build} = %cuda -O3 -S -Rpass=nvptx-optimize-memory -Rpass-missed=nvptx-optimize-memory -fno-caret-diagnostics %s
// RUN: %{build} -o %t 2>&1 | FileCheck --check-prefix=REMARK --implicit-check-not=remark: %s
// RUN: FileCheck %s < %t
// RUN: %{build} -Os -o %t 2>&1 | count 0
// RUN: %{build} '-DMARK=annotate("nvptx-no-optimize")' -o %t 2>&1 | count 0

#ifndef MARK
#define MARK
#endif
#define KERNEL extern "C" __global__ __attribute__((MARK)) void

// REMARK: remark: each thread asks the cache

struct Point {
    float x, y, z, w;
};

// CHECK-LABEL: .entry whole(
// CHECK-DAG: ld.global{{.*}}.v4.
// CHECK-DAG: st.global.v4.
// CHECK-DAG: ld.global{{(.nc)?}}.{{[bf]}}32
KERNEL whole(const Point *in, Point *out) {
    // REMARK: :[[@LINE+1]]:{{.*}} 4 adjacent fields become one access of 16 bytes
    Point p = in[threadIdx.x];
    // REMARK: :[[@LINE+1]]:{{.*}} 4 adjacent fields become one access of 16 bytes
    out[threadIdx.x] = {p.x * p.y, p.y * p.z, p.z * p.w, p.w * p.x};
}

// With 16 bytes known to be aligned, ptxas would read the eighth float.
// CHECK-LABEL: .entry gap(
// CHECK-NOT: .v4.
KERNEL gap(const float *in, float *out) {
    const float *p = in + 8l * threadIdx.x;
    // REMARK-COUNT-3: :[[@LINE+1]]:{{.*}} 2 adjacent fields become one access of 8 bytes
    out[threadIdx.x] = p[0] * p[1] + p[2] * p[3] + p[4] * p[5] + p[6];
}

// CHECK-LABEL: .entry overlapping(
// CHECK-NOT: .v{{[24]}}.
KERNEL overlapping(const Point *in, Point *out) {
    int i = threadIdx.x;
    // REMARK: remark: adjacent fields are accessed one by one, since an access between them may overlap them; __restrict__
    for (int k = 0; k < 4; k++) (&out[i].x)[k] = 2 * (&in[i].x)[k];
}

// Every other thread's pair is not aligned, nor need a pointer from memory be.
KERNEL neighbours(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x + 1l]; }
KERNEL indirect(const Point **in, float *out) {
    Point p = *in[threadIdx.x];
    out[threadIdx.x] = p.x * p.y + p.z * p.w;
}

KERNEL marked_volatile(const volatile Point *in, float *out) { out[threadIdx.x] = in[threadIdx.x].x * in[threadIdx.x].y; }

// A hint for the cache comes between the two loads.
// CHECK-LABEL: .entry hinted(
// CHECK: ld.global{{.*}}.v2.
KERNEL hinted(const float *__restrict__ in, float *__restrict__ out) {
    long i = blockIdx.x * blockDim.x + threadIdx.x;
    // REMARK: remark: 2 adjacent fields become one access of 8 bytes
    // REMARK: remark: 4 adjacent fields become one access of 16 bytes
    for (int k = 0; k < 4; k++) out[4 * i + k] = in[2 * i + k / 2] + k;
}

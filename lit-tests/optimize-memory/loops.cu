// Which loops run in batches, and what keeps the others from it.
// DEFINE: %{build} = %cuda -O3 -S -Rpass=nvptx-optimize-memory -Rpass-missed=nvptx-optimize-memory -fno-caret-diagnostics %s
// RUN: %{build} -o %t 2>&1 | sort -t: -k2n -s | FileCheck --check-prefix=REMARK --implicit-check-not=remark: %s
// RUN: FileCheck %s < %t
// RUN: %{build} -Os -o %t 2>&1 | count 0
// RUN: %{build} '-DMARK=annotate("nvptx-no-optimize")' -o %t 2>&1 | count 0
// RUN: %{build} -mllvm -nvptx-passes=no-optimize-memory -o %t 2>&1 | count 0

#ifndef MARK
#define MARK
#endif
#define KERNEL extern "C" __global__ __attribute__((MARK)) void
#define THREAD int(blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS int(gridDim.x * blockDim.x)

// CHECK-LABEL: .entry columns(
// CHECK-COUNT-16: ld.global.nc
// CHECK: add{{(.rn)?}}.f32
KERNEL columns(const float *__restrict__ in, float *__restrict__ out, int n, int pitch) {
    float sum = 0;
    // REMARK: :[[@LINE+1]]:{{.*}} batches of {{16|32}} trips; its loads come first [
    for (int j = 0; j < n; j++) sum += in[j * pitch + THREAD];
    out[THREAD] = sum;
}

// CHECK-LABEL: .entry rows(
// CHECK-DAG: ld.global.v4
// CHECK-DAG: shfl.sync.bfly
// CHECK-DAG: st.global.v4
// CHECK-DAG: prefetch.L2
KERNEL rows(const float *in, float *out, int n) {
    // REMARK: :[[@LINE+1]]:{{.*}} 16 bytes at a time; pairs of lanes share their accesses; a test at run time shows that its arrays do not overlap [
    for (int j = 0; j < n; j++) out[THREAD * n + j] = 2 * in[THREAD * n + j];
}

// CHECK-LABEL: .entry ragged_rows(
// CHECK-NOT: shfl
// CHECK: ld.global.v4
// CHECK-NOT: shfl
KERNEL ragged_rows(const short *in, const int *ends, int *out) {
    int sum = 0;
    // REMARK: :[[@LINE+1]]:{{.*}} trips; its rows move 16 bytes at a time [
    for (int j = ends[THREAD], end = ends[THREAD + 1]; j < end; j++) sum = 3 * sum + in[j];
    out[THREAD] = sum;
}

// CHECK-LABEL: .entry strided_view(
KERNEL strided_view(const double *in, double *out, long n, long outer, long inner) {
    double sum = 0;
    // REMARK: :[[@LINE+1]]:{{.*}} a test at run time shows that its stride is one element [
    for (long j = 0; j < n; j++) sum += in[THREAD * outer + j * inner];
    out[THREAD] = sum;
}

KERNEL sum_in_memory(const float *in, float *out, int n, int pitch) {
    // REMARK: :[[@LINE+1]]:{{.*}} what it touches in every trip stays in registers; a test at run time shows that its arrays do not overlap [
    for (int j = 0; j < n; j++) out[THREAD] += in[j * pitch + THREAD];
}

template <typename Pointer> __device__ __forceinline__ void reverse_lines(Pointer in, float *out, int n) {
    __shared__ float line[256];
    // REMARK-DAG: :[[@LINE+2]]:{{.*}} batches of 8 trips; its loads come first [
    // REMARK-DAG: :[[@LINE+1]]:{{.*}} other threads may write while the loop waits at a barrier or an atomic; `const __restrict__` would
    for (int j = 0; j < n; j++, in += 256, out += 256) {
        line[threadIdx.x] = in[threadIdx.x];
        __syncthreads();
        out[threadIdx.x] = line[255 - threadIdx.x];
        __syncthreads();
    }
}

KERNEL read_only_across_barriers(const float *__restrict__ in, float *out, int n) { reverse_lines(in, out, n); }

KERNEL not_across_barriers(const float *in, float *out, int n) { reverse_lines(in, out, n); }

// CHECK-LABEL: .entry with_atomic(
// CHECK: prefetch.L2
KERNEL with_atomic(const double2 *in, int *count, int n) {
    // REMARK: :[[@LINE+2]]:{{.*}} asks the cache for what it will load 4 trips later
    // REMARK: :[[@LINE+1]]:{{.*}} other threads may write
    for (int i = THREAD; i < n; i += THREADS)
        if (in[i].x < 0) atomicAdd(count, 1);
}

// CHECK-LABEL: .entry search(
// CHECK-NOT: ld.global.v
KERNEL search(const int *in, int *out, int n) {
    int j = 0;
    // REMARK: :[[@LINE+2]]:{{.*}} batches of 8 trips [
    // REMARK: :[[@LINE+1]]:{{.*}} the loop may end before that trip
    for (; j < n; j++)
        if (in[j] == THREAD) break;
    out[THREAD] = j;
}

// CHECK-LABEL: .entry scatter(
KERNEL scatter(const int *in, int *out, int n, int pitch) {
    // REMARK: :[[@LINE+1]]:{{.*}} a store may change it, and no test before the loop can tell; `__restrict__` would
    for (int j = 0; j < n; j++) out[in[j * pitch + THREAD]] = j;
}

// The user's pragma wins, and a volatile access stays as it is.
KERNEL left_alone(const float *in, volatile float *other, float *out, int n) {
    float sum = 0;
#pragma unroll 2
    for (int j = 0; j < n; j++) sum += in[THREAD * n + j];
    for (int j = 0; j < n; j++) sum += other[THREAD * n + j];
    out[THREAD] = sum;
}

// The first warp finishes a reduction in which the others have nothing left to do.
// DEFINE: %{build} = %cuda -O3 -S -Rpass=nvptx-optimize-memory -Rpass-missed=nvptx-optimize-memory -fno-caret-diagnostics %s
// RUN: %{build} -o %t 2>&1 | FileCheck --check-prefix=REMARK --implicit-check-not=remark: %s
// RUN: FileCheck %s < %t
// RUN: %{build} -Os -o %t 2>&1 | count 0
// RUN: %{build} '-DMARK=annotate("nvptx-no-optimize")' -o %t 2>&1 | count 0

#ifndef MARK
#define MARK
#endif
#define KERNEL(name, ...) \
    extern "C" __global__ __attribute__((MARK)) void name(float *out, unsigned n) { \
        __shared__ float a[1024]; \
        unsigned t = threadIdx.x; \
        float v = a[t] = out[t]; \
        __syncthreads(); \
        __VA_ARGS__ \
        out[t] = v + a[0]; \
    }
#define HALVING(from) for (unsigned s = from; s > 0; s /= 2)

// CHECK-LABEL: .entry looping(
// CHECK: %ntid.y
// CHECK: bar.warp.sync
// REMARK: :[[@LINE+1]]:{{.*}} the first warp finishes this reduction alone
KERNEL(looping, HALVING(n) { if (t < s) a[t] += a[t + s]; __syncthreads(); })

// CHECK-LABEL: .entry unrolled(
// CHECK-COUNT-5: bar.warp.sync
// REMARK: :[[@LINE+1]]:{{.*}} the first warp finishes this reduction alone
KERNEL(unrolled, HALVING(128) { if (t < s) a[t] = v = v + a[t + s]; __syncthreads(); })

// CHECK-LABEL: .entry all_read(
// CHECK-NOT: bar.warp.sync
// REMARK: :[[@LINE+1]]:{{.*}} all warps stay in this reduction, since they have work outside its test
KERNEL(all_read, HALVING(n) { if (t < s) a[t] += a[t + s]; __syncthreads(); v += a[0]; __syncthreads(); })

// REMARK: :[[@LINE+1]]:{{.*}} since they compute a value in it that is used later
KERNEL(all_count, HALVING(n) { if (t < s) a[t] += a[t + s]; __syncthreads(); v *= s; })

// REMARK: :[[@LINE+1]]:{{.*}} since its trips may differ between threads
KERNEL(uneven, HALVING(n + (t & 1)) { if (t < s) a[t] += a[t + s]; __syncthreads(); })

// Other warps have work in the last steps of these.
KERNEL(growing, for (unsigned s = 1; s < n; s *= 2) { if (t < s) a[t + s] = a[t]; __syncthreads(); })
KERNEL(upper, HALVING(n) { if (t >= s) a[t] += 1; __syncthreads(); })
KERNEL(by_rows, HALVING(n) { if (threadIdx.y < s) a[t] += a[t + s]; __syncthreads(); })

// CUDA's own atomics are combined, unless the pass is off or the kernel has no registers to spare.
// DEFINE: %{remarks} = %cuda -S -Rpass=nvptx-combine-atomics -Rpass-missed=nvptx-combine-atomics %s -o /dev/null
// RUN: %{remarks} -O3 2>&1 | FileCheck %s
// RUN: %{remarks} -O3 '-DMARK=launch_bounds(1024, 2)' -DCROWDED 2>&1 | FileCheck --check-prefix=CROWDED %s
// RUN: %{remarks} -O0 2>&1 | count 0
// RUN: %{remarks} -Os 2>&1 | count 0
// RUN: %{remarks} -O3 -mllvm -nvptx-passes=no-combine-atomics 2>&1 | count 0
// RUN: %{remarks} -O3 '-DMARK=annotate("nvptx-no-optimize")' 2>&1 | count 0

#ifndef MARK
#define MARK
#endif

// CHECK: the atomic sums of 16 lanes share one compare-and-swap
// CROWDED: too few registers are free
__attribute__((MARK)) __global__ void sum(volatile float *data) {
    __shared__ float total;
#ifdef CROWDED
    float held[24];
    for (int i = 0; i < 24; i++) held[i] = data[i];
#endif
    atomicAdd(&total, data[threadIdx.x]);
    __syncthreads();
    *data = total;
#ifdef CROWDED
    for (int i = 0; i < 24; i++) data[i] = held[i];
#endif
}

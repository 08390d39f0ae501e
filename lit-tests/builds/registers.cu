// A kernel keeps the block sizes that it has without the plugin.
// REQUIRES: since-llvm21
// RUN: %cuda -O3 -S -Rpass=nvptx -Rpass-missed=nvptx %s -o %t.ptx 2>&1 | FileCheck --check-prefix=REMARK %s
// RUN: FileCheck --check-prefix=PTX %s < %t.ptx
// RUN: %cuda -O3 -c -Xcuda-ptxas -v %s -o %t.cubin 2>&1 | FileCheck %s
// RUN: %cuda -O3 -S -mllvm -nvptx-passes=max-threads=256 %s -o - | FileCheck --check-prefix=FREE %s
// RUN: not %cuda -S -mllvm -nvptx-passes=max-threads=0 %s -o /dev/null 2>&1 | FileCheck --check-prefix=BAD %s

// CHECK: entry function 'held'
// CHECK-NOT: entry function
// CHECK: Used {{([1-5][0-9]|6[0-4])}} registers
// FREE-NOT: .maxnreg
// BAD: max-threads is '0', but takes a number such as 256

template <int N> __device__ void share_out(double *p, int n) {
    double held[N], total = 0;
    p += threadIdx.x;
    for (int i = 0; i < N; i++) total += held[i] = p[i * n];
    for (int i = 0; i < N; i++) p[i * n] = held[i] / total;
}

// PTX-LABEL: .entry roomy(
// PTX-NOT: .maxnreg
extern "C" __global__ void roomy(double *p, int n) { share_out<3>(p, n); }

// PTX-LABEL: .entry held(
// PTX: .maxnreg 64
// REMARK-DAG: registers.cu:[[#@LINE+1]]:{{.*}} the kernel is held to 64 registers
extern "C" __global__ void held(double *p, int n) { share_out<10>(p, n); }

// PTX-LABEL: .entry crowded(
// PTX-NOT: fma.rn
// REMARK-DAG: registers.cu:[[#@LINE+1]]:{{.*}} left as they are, since faster ones might take more than 64 registers
extern "C" __global__ void crowded(double *p, int n) { share_out<16>(p, n); }

// PTX-LABEL: .entry bounded(
// PTX-NOT: .maxnreg
// PTX: fma.rn
extern "C" __global__ void __launch_bounds__(1024) bounded(double *p, int n) { share_out<9>(p, n); }

// A long kernel with launch bounds leaves room for several blocks, unless its author has said how many.
// Before LLVM 21, clang's back end ignores a launch property that is added late.
// REQUIRES: since-llvm21
// RUN: %cuda -O2 -S %s -o - | FileCheck %s
// RUN: %cuda --no-cuda-gpu-arch=sm_90 --cuda-gpu-arch=sm_75 -O2 -S %s -o - | FileCheck --check-prefix=SMALL %s

#define KERNEL(...) extern "C" __attribute__((global, launch_bounds(__VA_ARGS__))) void

__attribute__((device, always_inline)) inline void mix(unsigned *data) {
    unsigned held[36];
    data += __nvvm_read_ptx_sreg_tid_x();
#pragma unroll
    for (int i = 0; i < 36; i++) held[i] = data[i * 256];
#pragma unroll
    for (int i = 0; i < 360; i++) held[i % 36] = held[i % 36] * held[(i + 7) % 36] ^ held[(i + 13) % 36] >> 3;
#pragma unroll
    for (int i = 0; i < 36; i++) data[i * 256] = held[i];
}

// CHECK-LABEL: .entry open(
// CHECK: .minnctapersm 4
KERNEL(256) open(unsigned *data) { mix(data); }

// No more blocks or threads are asked for than a multiprocessor holds.
// CHECK-LABEL: .entry one_warp(
// CHECK: .minnctapersm 16
KERNEL(32) one_warp(unsigned *data) { mix(data); }

// CHECK-LABEL: .entry wide(
// CHECK: .minnctapersm 3
// SMALL-LABEL: .entry wide(
// SMALL: .minnctapersm 2
KERNEL(384) wide(unsigned *data) { mix(data); }

// CHECK-LABEL: .entry chosen(
// CHECK: .minnctapersm 1
KERNEL(256, 1) chosen(unsigned *data) { mix(data); }

// CHECK-LABEL: .entry small(
// CHECK-NOT: .minnctapersm
KERNEL(256) small(unsigned *data) { *data = 0; }

// With no toolkit, each builtin is its instruction on a card that has it, and compiles on one that does not.

// DEFINE: %{bare} = clang++ --cuda-device-only -nocudainc -nocudalib -Wno-unknown-cuda-version -I%S/../../include \
// DEFINE:   -fpass-plugin=%plugin --cuda-feature=+ptx80 -O2 -S %s
// RUN: %{bare} --cuda-gpu-arch=sm_90 -o - | FileCheck %s --implicit-check-not=call.uni
// RUN: %{bare} --cuda-gpu-arch=sm_90 -fgpu-flush-denormals-to-zero -o - | FileCheck %s --check-prefix=FLUSH
// RUN: %{bare} --cuda-gpu-arch=sm_50 -o %t.ptx
// RUN: ptxas -arch=sm_50 %t.ptx -o %t.cubin

#include <nvptx_builtins.h>

// CHECK-LABEL: .entry integers
// CHECK-DAG: dp4a.s32.u32
// CHECK-DAG: dp2a.hi.u32.u32
// CHECK-DAG: shf.l.clamp.b32
// CHECK-DAG: redux.sync.max.u32
// CHECK-DAG: isspacep.shared
// CHECK-DAG: cvta.to.shared
// CHECK-DAG: ld.global.nc.v4.{{[bu]}}32
// CHECK-DAG: atom.{{.*(inc.u32|cas.b32)}}
// CHECK-DAG: %clock64
extern "C" __global__ void integers(unsigned *u, const uint4 *in, char **any) {
    uint4 v = __ldg(in);
    u[0] = __dp4a((int)v.x, v.y, 0) + __dp2a_hi(v.x, v.y, v.z) + __funnelshift_lc(v.x, v.y, v.w);
    u[1] = __reduce_max_sync(~0u, v.x) + __isShared(any[0]) + __cvta_generic_to_shared(any[1]);
    u[2] = atomicInc(u + 3, v.z) + clock64();
}

// CHECK-LABEL: .entry halves
// CHECK-DAG: fma.rn.f16x2
// CHECK-DAG: fma.rn.relu.bf16x2
// CHECK-DAG: add{{(.rn)?}}.f16{{ }}
// CHECK-DAG: cvt.rn.bf16x2.f32
// FLUSH-LABEL: .entry halves
// FLUSH-NOT: {{\.ftz\.b?f16(x2)?[[:space:]]}}
// FLUSH: .entry floats
extern "C" __global__ void halves(__half2 *h, __nv_bfloat162 *b, float x) {
    h[0] = __hfma2(h[1], h[2], h[3]);
    h[4].x = __hadd(h[5].x, h[6].x);
    h[7] = __hmax2(__hneg2(h[8]), __hlt2(h[9], h[10]));
    b[0] = __hfma2_relu(b[1], b[2], __floats2bfloat162_rn(x, -x));
}
// CHECK-LABEL: .entry floats
// CHECK-DAG: add.rz.f32
// CHECK-DAG: ex2.approx.f32
// FLUSH-DAG: add.rz.ftz.f32
// FLUSH-DAG: ex2.approx.ftz.f32
extern "C" __global__ void floats(float *f) { f[0] = __expf(__fadd_rz(f[1], f[2])); }

// CHECK-LABEL: .entry waits
// CHECK: atom.add.noftz.f16x2
// CHECK: bar.warp.sync
// CHECK: membar.sys
// CHECK: barrier.sync 1, 64
// CHECK: nanosleep.u32
// CHECK: trap
extern "C" __global__ void waits(__half2 *h) {
    atomicAdd(h, h[1]);
    __syncwarp();
    __threadfence_system();
    __barrier_sync_count(1, 64);
    __nanosleep(10);
    __trap();
}

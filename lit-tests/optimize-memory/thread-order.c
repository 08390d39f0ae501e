// Which kernels have their threads trade numbers.
// RUN: %clang -O2 -S -emit-llvm -fverify-intermediate-code -Rpass=nvptx-optimize-memory %s -o %t 2>&1 | grep trade \
// RUN:   | FileCheck --implicit-check-not=remark: %s
// RUN: FileCheck --check-prefix=IR --implicit-check-not=rcp --implicit-check-not=lane-axis %s < %t

#define KERNEL __attribute__((nvptx_kernel)) void
#define AT(axis) ((long)__nvvm_read_ptx_sreg_ctaid_##axis() * __nvvm_read_ptx_sreg_ntid_##axis() + __nvvm_read_ptx_sreg_tid_##axis())
#define DOWN [AT(x) * n + AT(y)]
#define ACROSS [AT(y) * n + AT(x)]

// IR-LABEL: @down(
// IR: call {{.*}}rcp.approx
// IR: declare {{.*}}rcp.approx
// CHECK: :[[@LINE+1]]:{{.*}} remark: the block's threads trade their numbers, so that a warp runs along y
KERNEL down(float *out, const float *in, long n) { out DOWN = 2 * in DOWN; }

KERNEL across(float *out, const float *in, long n) { out ACROSS = 2 * in ACROSS; }

KERNEL transposes(float *out, const float *in, long n) { out ACROSS = in DOWN; }

KERNEL waits(float *out, const float *in, long n) {
    float x = in DOWN;
    __syncthreads();
    out DOWN = x;
}

KERNEL knows_its_lane(float *out, long n) { out DOWN = __nvvm_read_ptx_sreg_laneid(); }

KERNEL has_assembly(int *out, long n) {
    int x;
    __asm__("mov.u32 %0, %%tid.x;" : "=r"(x));
    out DOWN = x;
}

KERNEL is_volatile(volatile float *out, long n) { out DOWN = 1; }

KERNEL uneven_trips(float *out, const float *in, long n) {
    _Pragma("nounroll") for (long k = 0; k < AT(y); k++) out DOWN += (in + k) DOWN;
}

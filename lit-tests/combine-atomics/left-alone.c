// No atomic here is combined. Those that might have gained say why.
// RUN: %clang -O2 -S -Rpass=nvptx-combine-atomics -Rpass-missed=nvptx-combine-atomics %s -o %t 2>&1 \
// RUN:   | FileCheck --implicit-check-not=remark: %s
// RUN: not grep activemask %t

#define KERNEL __attribute__((nvptx_kernel)) void
#define LANE __nvvm_read_ptx_sreg_tid_x()
#define ADD(at, x) __atomic_fetch_add(at, x, __ATOMIC_RELAXED)

__attribute__((address_space(3), loader_uninitialized)) float bins[256];

KERNEL histogram(const unsigned char *in) { ADD(&bins[in[LANE]], 1.f); }

KERNEL one_for_each_lane(long *out) { ADD(out + LANE, LANE); }

KERNEL first_lane_alone(const float *in) {
    if (LANE % 32 == 0) ADD(bins, in[LANE]);
}

KERNEL combined_by_ptxas(int *out) { ADD(out, LANE); }

KERNEL exchange(long *out) { out[LANE] = __atomic_exchange_n(out, LANE, __ATOMIC_RELAXED); }

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} outside shared memory that would round differently
KERNEL global_sum(float *out, const float *in) { ADD(out, in[LANE]); }

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} they order other accesses
KERNEL ordered(long *out) { __atomic_fetch_add(out, LANE, __ATOMIC_ACQ_REL); }

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} they are volatile
KERNEL is_volatile(volatile long *out) { ADD(out, LANE); }

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} the address may be on the stack
KERNEL unknown_space(long address) { ADD((long *)address, LANE); }

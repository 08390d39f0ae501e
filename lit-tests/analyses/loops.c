// What print<nvptx-loops> finds, inside opt and with the host's analyses.
// RUN: %clang -O2 -fno-unroll-loops -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='print<nvptx-loops>' -disable-output %t.ll 2>&1 | FileCheck %s --match-full-lines

#define KERNEL __attribute__((nvptx_kernel)) void
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define BLOCK __nvvm_read_ptx_sreg_ctaid_x()
#define THREADS __nvvm_read_ptx_sreg_ntid_x()

// CHECK-LABEL: kernel own_row: about {{[0-9]}} registers
// CHECK-NEXT: loop of depth 1: 256 trips, the same in all threads
// CHECK-NEXT: load at parameter 1: 4 bytes a trip, 1024 bytes a lane
KERNEL own_row(const float *in, float *out) {
  float sum = 0;
  for (int i = 0; i < 256; i++) sum += in[(BLOCK * THREADS + THREAD) * 256 + i];
  out[THREAD] = sum;
}

// CHECK-LABEL: kernel own_column: {{.*}}
// CHECK-NEXT: loop of depth 1: trips counted at run time, the same in all threads
// CHECK-NEXT: load at parameter 1: a run-time stride a trip, 8 bytes a lane
// CHECK-NEXT: load at parameter 1: 8 bytes a trip, a run-time stride a lane
KERNEL own_column(const double *in, double *out, int width) {
  double sum = 0;
  for (int i = 0; i < width + BLOCK; i++) sum += in[i * width + THREAD] * in[THREAD * width + i];
  out[THREAD] = sum;
}

// CHECK-LABEL: kernel bounded: {{.*}}
// CHECK-NEXT: loop of depth 1: at most 3 trips, differing between threads
// CHECK-NEXT: load at parameter 2: 4 bytes a trip, 0 bytes a lane; the loop may write to it
// CHECK-NEXT: store at parameter 1: 128 bytes a trip, -4 bytes a lane
KERNEL bounded(float *out, const float *in) {
  for (int i = 0; i < (THREAD & 3); i++) out[32 * i - THREAD] = in[i];
}

// CHECK-LABEL: kernel gather: {{.*}}
// CHECK-NEXT: loop of depth 1: trips not known in advance, differing between threads
// CHECK-NEXT: store at parameter 1: no fixed stride a trip, no fixed stride a lane
// CHECK-NEXT: load at parameter 2: no fixed stride a trip, no fixed stride a lane
KERNEL gather(int *restrict out, const int *restrict next) {
  for (int at = THREAD; at >= 0; at = next[at]) out[at] = 1;
}

// A bound that is loaded from one address is the same for all; one from a thread's own address is not.
// CHECK-LABEL: kernel nested: {{.*}}
// CHECK-DAG: loop of depth 1: trips counted at run time, the same in all threads
// CHECK-DAG: loop of depth 2: trips counted at run time, differing between threads
// CHECK-DAG: store at parameter 1: 4 bytes a trip, 0 bytes a lane
KERNEL nested(volatile int *restrict out, const int *restrict sizes) {
  for (int i = 0; i < sizes[BLOCK]; i++)
    for (int j = 0; j < sizes[THREAD + i]; j++) out[j] = i;
}

// A device function's caller may pass each thread something else.
// CHECK-LABEL: helper: {{.*}}
// CHECK-NEXT: loop of depth 1: trips counted at run time, differing between threads
void helper(volatile int *out, int count) {
  for (int i = 0; i < count; i++) *out = i;
}

// Assembly may read %tid, though it claims to be pure.
// CHECK-LABEL: kernel hidden_thread: {{.*}}
// CHECK-NEXT: loop of depth 1: trips counted at run time, differing between threads
KERNEL hidden_thread(volatile int *out) {
  int count;
  __asm__("mov.u32 %0, %%tid.x;" : "=r"(count));
  for (int i = 0; i < count; i++) *out = i;
}

// Loops and divisions as Numba writes them.
// RUN: %clang -O2 -fwrapv -S -fverify-intermediate-code -Rpass=nvptx %s -o %t 2> %t.remarks
// RUN: FileCheck %s < %t
// RUN: FileCheck --check-prefix=REMARK %s < %t.remarks
// RUN: grep -c 'no branch for a divisor' %t.remarks | grep -x 2
// RUN: grep -c 'needs no division' %t.remarks | grep -x 1

#define KERNEL __attribute__((nvptx_kernel)) void
#define THREAD ((long)__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x())
#define THREADS ((long)__nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_ntid_x())
#define AT(array, index) array[(index) + ((index) < 0 ? n : 0)]
#define TRIPS(distance, step) (distance < 1 ? 0 : distance / step + (distance % step != 0))

// CHECK-LABEL: .entry over_the_grid(
// CHECK-NOT: {{(div|rem).[su]64}}
KERNEL over_the_grid(float *out, const float *in, long n) {
    long distance = n - THREAD;
    unsigned long step = THREADS;
    // REMARK-DAG: :[[@LINE+2]]:{{.*}} remark: the loop needs no division to count its trips
    // REMARK-DAG: :[[@LINE+1]]:{{.*}} remark: the loop runs in batches of 8 trips; its loads come first; it does not test for negative indices; a test at run time shows that its arrays do not overlap
    for (long left = TRIPS(distance, step), i = THREAD; left > 0; left--, i += step) AT(out, i) = 2 * AT(in, i);
}

// CHECK-LABEL: .entry uses_its_count(
// CHECK: div.u64
KERNEL uses_its_count(float *out, long n) {
    long distance = n - THREAD;
    unsigned long step = THREADS;
    for (long left = TRIPS(distance, step), i = THREAD; left > 0; left--, i += step) out[i] = left;
}

KERNEL window(float *out, const float *in, long n, long width) {
    float sum = 0;
    // REMARK-DAG: :[[@LINE+1]]:{{.*}} remark: the loop runs in batches of 16 trips; its loads come first; it does not test for negative indices [
    for (long k = 0; k < width; k++) sum += AT(in, THREAD - k);
    out[THREAD] = sum;
}

// Every thread's index changes sign.
KERNEL lagged(float *out, const float *in, long n, long lag) {
    float sum = 0;
    // REMARK-DAG: :[[@LINE+1]]:{{.*}} remark: the loop runs in batches of {{[0-9]+}} trips; its loads come first [
    for (long k = 0; k < n; k++) sum += in[(k - lag + (k - lag < 0 ? n : 0)) * THREADS + THREAD];
    out[THREAD] = sum;
}

KERNEL splits_an_index(long *out, long width, long height) {
    long row = width == 0 ? 0 : THREAD / width;
    out[THREAD] = height == 0 ? 0 : row % height;
}

KERNEL divides_by_data(long *out, const long *in) {
    long width = in[2 * THREAD], height = in[2 * THREAD + 1];
    long row = width == 0 ? 0 : THREAD / width;
    out[THREAD] = height == 0 ? 0 : row % height;
}

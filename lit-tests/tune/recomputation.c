// Values are computed again, and only once, after loops that unrolling has given a remainder.
// RUN: %clang -O2 -S -Rpass=nvptx-tune %s -o /dev/null 2>&1 | FileCheck --implicit-check-not="computed again" %s

#define EACH(f) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15) f(16)
#define TOUCH(t) if (i + 256 * t < n) p[t] = sum;

// CHECK: values are computed again after a loop
__attribute__((nvptx_kernel)) void guarded(volatile float *p, const float *in, int n, int trips) {
    int i = __nvvm_read_ptx_sreg_tid_x();
    float sum = 0;
    EACH(TOUCH)
    for (int k = 0; k < trips; k++) sum += in[k];
    for (int k = 0; k < n; k++) sum *= in[k];
    EACH(TOUCH)
}

// The kernel that calls hello.f90.

int printf(const char *format, ...);
double sample(double t);

__attribute__((nvptx_kernel)) void hello(double *wave) {
    int thread = __nvvm_read_ptx_sreg_tid_x();
    double t = 0.5 * (thread + 1);
    wave[thread] = sample(t);
    printf("thread %d: wave(%.1f) = %+.6f\n", thread, t, wave[thread]);
}

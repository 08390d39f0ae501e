// A GPU kernel in plain C that prints and calls libm. scripts/demo.sh compiles and runs it.

int printf(const char *format, ...);
double sin(double x);
double exp(double x);
double pow(double x, double y);

// Each thread samples a damped wave.
__attribute__((nvptx_kernel)) void hello(double *wave) {
    int thread = __nvvm_read_ptx_sreg_tid_x();
    double t = 0.5 * (thread + 1);
    wave[thread] = exp(-pow(t, 2.0) / 4) * sin(3 * t);
    printf("thread %d: wave(%.1f) = %+.6f\n", thread, t, wave[thread]);
}

// The kernel of hello.c in C++, with the host's standard headers. See docs/recipes.md.

#include <cmath>
#include <complex>
#include <cstdio>

extern "C" __attribute__((nvptx_kernel)) void hello(double *wave) {
    int thread = __nvvm_read_ptx_sreg_tid_x();
    double t = 0.5 * (thread + 1);
    std::complex<double> decay = std::exp(-std::pow(t, 2) / 4), turn = std::exp(std::complex(0.0, 3 * t));
    wave[thread] = (decay * turn).imag();
    std::printf("thread %d: wave(%.1f) = %+.6f\n", thread, t, wave[thread]);
}

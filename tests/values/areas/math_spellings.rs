//! Math as each front end spells it. `tests/accuracy` measures the functions themselves.

use std::f64::consts::{FRAC_PI_2, PI};
use testkit::{Backend, Source, args, value_test};

/// Runs `k(out, 0.5)`.
#[track_caller]
fn check(source: Source, on: Backend, expected: &[f64]) {
    let mut out = vec![0.0f64; expected.len()];
    source.build(on).run("k", 1, args![&mut out, 0.5f64]);
    for (at, (result, expected)) in out.iter().zip(expected).enumerate() {
        assert!(result == expected || (result / expected - 1.0).abs() < 4e-6, "out[{at}] is {result}, not {expected}");
    }
}

value_test! {
    fn c_names(on) {
        let source = "#define _GNU_SOURCE
            #include <complex.h>
            #include <math.h>
            double __exp_finite(double);
            float __powf_finite(float, float), normf(int, const float *), rnormf(int, const float *);
            KERNEL void k(double *out, double x) {
                double (*volatile real)(double) = cbrt;
                double complex (*volatile on_complex)(double complex) = csqrt;
                double s, c;
                int exponent;
                sincos(x, &s, &c);
                float sides[] = {6 * x, 8 * x};
                double complex z = __builtin_complex(2 * x, 4 * x), w = __builtin_complex(6 * x, 8 * x);
                double complex infinite = __builtin_complex(INFINITY * x, (double)NAN);
                double results[] = {
                    s, c, real(54 * x), cimag(on_complex(-8 * x)), lround(5 * x), sinl(x), cbrtl(16 * x),
                    frexpl(24 * x, &exponent), exponent, __exp_finite(x), __powf_finite(4, x), __builtin_tgamma(8 * x),
                    normf(2, sides), rnormf(2, sides), !!isnan(nan(\"\")), creal(z * w), cimag(z / w), cabs(w),
                    isinf(cabs(infinite * z)), isinf(cabs(z / (w - w))), cabs(z / infinite), jn(-1, x) / j1(x),
                };
                for (int at = 0; at < 22; at++) out[at] = results[at];
            }";
        let (sin, cos) = 0.5f64.sin_cos();
        let expected = [
            sin, cos, 3.0, 2.0, 3.0, sin, 2.0, 0.75, 4.0, 0.5f64.exp(), 2.0, 6.0, 5.0, 0.2, 1.0, -5.0, 0.08, 5.0, 1.0,
            1.0, 0.0, -1.0,
        ];
        for flag in ["-O0", "-O2", "-fno-builtin"] {
            check(Source::c(source).sm(52).flag(flag), on, &expected);
        }
    }

    fn standard_libraries(on) needs(since_llvm19, "needs LLVM 19: the installed libc++") {
        let source = "#include <cmath>
            #include <complex>
            KERNEL void k(double *out, double x) {
                std::complex<double> z(0, x * M_PI);
                std::complex<float> w(6 * x, 8 * x);
                out[0] = std::exp(z).imag(), out[1] = std::abs(w), out[2] = std::sqrt(w).real();
                out[3] = std::pow(w, w / w).imag(), out[4] = std::pow(float(x), 3), out[5] = std::erf(x) + std::erfc(x);
                out[6] = std::fpclassify(x) == FP_NORMAL, out[7] = std::acos((long double)x), out[8] = std::arg(z);
            }";
        for library in ["-stdlib=libstdc++", "-stdlib=libc++"] {
            check(Source::cpp(source).flags([library, "-D_GNU_SOURCE"]), on, &[1.0, 5.0, 2.0, 4.0, 0.125, 1.0, 1.0, PI / 3.0, FRAC_PI_2]);
        }
    }

    fn opencl_names(on) {
        let source = "KERNEL void k(global double *out, double wide) {
            float x = wide;
            float3 v = (float3)(x, 3 * x, -5 * x), whole;
            int3 quotient;
            local float cosine;
            out[0] = sincos(x, &cosine), out[1] = cosine;
            out[2] = fract(v, &whole).z, out[3] = whole.z, out[4] = ldexp(v, 3).y, out[5] = fmax(v, 1.0f).x;
            out[6] = remquo(v * 67, (float3)1, &quotient).y, out[7] = quotient.y;
            out[8] = signbit(v).z, out[9] = signbit(-x), out[10] = isinf(-1 / (x - x)), out[11] = isnan(nan((uint2)1)).y;
            out[12] = native_exp(v).y, out[13] = half_recip(x), out[14] = native_divide(v, v.zyx).x;
            out[15] = pown(v, (int3)3).z, out[16] = rootn(16 * x, 3), out[17] = mad(v, v, v).y, out[18] = rsqrt(wide / 2);
        }";
        let (sin, cos) = 0.5f64.sin_cos();
        let expected = [
            sin, cos, 0.5, -3.0, 12.0, 1.0, 0.5, 100.0, -1.0, 1.0, 1.0, -1.0, 1.5f64.exp(), 2.0, -0.2, -15.625, 2.0,
            3.75, 2.0,
        ];
        for level in ["-O0", "-O2"] {
            check(Source::opencl(source).flag(level), on, &expected);
        }
    }

    fn cuda_mode(on) {
        let source = "KERNEL void k(double *out, double x) {
            int exponent;
            sincospi(x / 3, out, out + 1);
            out[2] = normcdf(normcdfinv(x / 2)), out[3] = rcbrtf(x / 4), out[4] = norm3d(2 * x, 4 * x, 4 * x);
            out[5] = frexp(24 * x, &exponent), out[6] = exponent, out[7] = modf(5 * x, out + 8), out[9] = pow(x, exponent);
            out[10] = remquo(15 * x, 2.0, &exponent), out[11] = exponent, out[12] = nextafter(x, 1.0) - x;
        }";
        let expected = [0.5, 0.75f64.sqrt(), 0.25, 2.0, 3.0, 0.75, 4.0, 0.5, 2.0, 0.0625, -0.5, 4.0, f64::EPSILON / 2.0];
        for level in ["-O0", "-O2"] {
            check(Source::cuda(source).flag(level), on, &expected);
        }
    }
}

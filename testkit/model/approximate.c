// Approximate instructions. The bits differ from a GPU's, but they are about as imprecise, so code that needs a
// refinement step fails here without one.

#include "model.h"

// Up to one unit in the last place off, where rounding would give half of one.
static float chop(double exact) {
    float nearest = exact;
    return isnormal(nearest) && fabsf(nearest) > fabs(exact) ? nextafterf(nearest, 0) : nearest;
}

// For instructions whose error is absolute: a small result has few good bits.
static float fixed_point(double exact, int fraction_bits) {
    return chop(ldexp(rint(ldexp(exact, fraction_bits)), -fraction_bits));
}

#define APPROXIMATION(name, ftz_name, expression)                                                                      \
    float name(float a) { return expression; }                                                                         \
    float ftz_name(float a) { return flush(name(flush(a))); }

APPROXIMATION(nvvm_ex2_approx_f32, nvvm_ex2_approx_ftz_f32, chop(exp2(a)))
APPROXIMATION(nvvm_lg2_approx_f, nvvm_lg2_approx_ftz_f, fixed_point(log2(a), 23))
APPROXIMATION(nvvm_sin_approx_f, nvvm_sin_approx_ftz_f, fixed_point(sin(a), 21))
APPROXIMATION(nvvm_cos_approx_f, nvvm_cos_approx_ftz_f, fixed_point(cos(a), 21))
APPROXIMATION(nvvm_sqrt_approx_f, nvvm_sqrt_approx_ftz_f, chop(sqrt(a)))
APPROXIMATION(nvvm_rsqrt_approx_f, nvvm_rsqrt_approx_ftz_f, chop(1 / sqrt(a)))
// A GPU rounds up for a significand of all ones, and its own division relies on that.
APPROXIMATION(asm_rcp_approx_f32, asm_rcp_approx_ftz_f32, ~BIT_CAST(uint32_t, a) << 9 ? chop(1.0 / a) : 1 / a)

float asm_tanh_approx_f32(float a) { return chop(tanh(a)); }
float nvvm_rcp_approx_ftz_f(float a) { return asm_rcp_approx_ftz_f32(a); }
float nvvm_div_approx_f(float a, float b) { return fabsf(b) > 0x1p126f ? a * copysignf(0, b) : chop((double)a / b); }
float nvvm_div_approx_ftz_f(float a, float b) { return flush(nvvm_div_approx_f(flush(a), flush(b))); }
float nvvm_div_full(float a, float b) { return chop((double)a / b); }
float nvvm_div_full_ftz(float a, float b) { return flush(nvvm_div_full(flush(a), flush(b))); }

// The flushing double forms read and write only the upper 32 bits.
static double high_word(double x) {
    return fpclassify(x) == FP_SUBNORMAL ? copysign(0, x) : BIT_CAST(double, BIT_CAST(uint64_t, x) >> 32 << 32);
}

double nvvm_rcp_approx_ftz_d(double a) { return high_word(1 / high_word(a)); }
double nvvm_rsqrt_approx_ftz_d(double a) { return high_word(1 / sqrt(high_word(a))); }
double asm_rcp_approx_ftz_f64(double a) { return nvvm_rcp_approx_ftz_d(a); }
double asm_rsqrt_approx_ftz_f64(double a) { return nvvm_rsqrt_approx_ftz_d(a); }

// ptxas expands this one into a refined sequence.
double nvvm_rsqrt_approx_d(double a) { return 1 / sqrtl(a); }

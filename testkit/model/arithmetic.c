// Floating-point instructions whose result IEEE 754 defines.

#include "model.h"

// The double, float and flushing float forms of one operation.
#define OPERATION(double_name, float_name, ftz_name, mode, parameters, arguments, expression)                          \
    double double_name(parameters(double)) { return ROUNDED(mode, expression); }                                       \
    float float_name(parameters(float)) { return ROUNDED(mode, expression); }                                          \
    float ftz_name(parameters(float)) { return flush(float_name arguments); }
#define ONE(type) type a
#define TWO(type) type a, type b
#define THREE(type) type a, type b, type c

#define INTRINSIC(name, ...) OPERATION(nvvm_##name##_d, nvvm_##name##_f, nvvm_##name##_ftz_f, __VA_ARGS__)
#define UNARY(name, mode, expression) INTRINSIC(name, mode, ONE, (flush(a)), expression)
#define BINARY(name, mode, expression) INTRINSIC(name, mode, TWO, (flush(a), flush(b)), expression)
#define GENERIC(function) _Generic(a, float: function##f, double: function)

#define ROUNDED_OPERATIONS(rounding, mode)                                                                             \
    BINARY(add_##rounding, mode, a + b)                                                                                \
    BINARY(mul_##rounding, mode, a * b)                                                                                \
    BINARY(div_##rounding, mode, a / b)                                                                                \
    UNARY(rcp_##rounding, mode, 1 / a)                                                                                 \
    UNARY(sqrt_##rounding, mode, GENERIC(sqrt)(a))                                                                     \
    INTRINSIC(fma_##rounding, mode, THREE, (flush(a), flush(b), flush(c)), GENERIC(fma)(a, b, c))                      \
    OPERATION(asm_sub_##rounding##_f64, asm_sub_##rounding##_f32, asm_sub_##rounding##_ftz_f32, mode, TWO,             \
              (flush(a), flush(b)), a - b)
FOR_EACH_ROUNDING(ROUNDED_OPERATIONS)

UNARY(ceil, FE_TONEAREST, ceil(a))
UNARY(floor, FE_TONEAREST, floor(a))
UNARY(trunc, FE_TONEAREST, trunc(a))
// Despite its name, this is cvt.rni: ties go to even.
UNARY(round, FE_TONEAREST, rint(a))
UNARY(saturate, FE_TONEAREST, a > 0 ? fmin(a, 1) : 0)
OPERATION(nvvm_fabs_f64, nvvm_fabs_f32, nvvm_fabs_ftz_f32, FE_TONEAREST, ONE, (flush(a)), GENERIC(fabs)(a))

// A NaN loses to a number, and -0 is less than +0.
BINARY(fmin, FE_TONEAREST, isnan(b) || a < b || (a == b && signbit(a)) ? a : b)
BINARY(fmax, FE_TONEAREST, isnan(b) || a > b || (a == b && signbit(b)) ? a : b)

float nvvm_sqrt_f(float a) { return sqrtf(a); }

double asm_setp_equ_f64__selp_f64(double a, double b, double if_equal, double otherwise) {
    return islessgreater(a, b) ? otherwise : if_equal;
}

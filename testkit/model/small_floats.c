// Half and bfloat instructions. An intrinsic gets a number or a pair in the low lanes of a vector register, and
// assembly gets them in an integer.

#include "model.h"

typedef uint16_t Lanes __attribute__((vector_size(16)));

enum { CARD_NAN = 0x7FFF };

static float from_f16(uint16_t x) { return BIT_CAST(_Float16, x); }
static float from_bf16(uint16_t x) { return BIT_CAST(float, (uint32_t)x << 16); }

// Rounds to a format with this many fraction bits and this least normal exponent.
static float round_to(double x, int fraction_bits, int least_exponent, int mode) {
    if (x == 0 || !isfinite(x)) return x;
    int last_place = (ilogb(x) < least_exponent ? least_exponent : ilogb(x)) - fraction_bits;
    return ldexp(ROUNDED(mode, rint(ldexp(x, -last_place))), last_place);
}

static uint16_t to_f16(double x, int mode) {
    bool towards_zero = mode == FE_TOWARDZERO || mode == (x > 0 ? FE_DOWNWARD : FE_UPWARD);
    if (towards_zero && isfinite(x) && fabs(x) > 65504) x = copysign(65504, x);
    return isnan(x) ? CARD_NAN : BIT_CAST(uint16_t, (_Float16)round_to(x, 10, -14, mode));
}

static uint16_t to_bf16(double x, int mode) {
    return isnan(x) ? CARD_NAN : BIT_CAST(uint32_t, round_to(x, 7, -126, mode)) >> 16;
}

// An inexact result is moved off any tie, to the side of the exact one.
static double fused(double a, double b, double c) {
    double below = ROUNDED(FE_DOWNWARD, fma(a, b, c)), above = ROUNDED(FE_UPWARD, fma(a, b, c));
    return BIT_CAST(uint64_t, below) & 1 ? below : above;
}

static double least(double a, double b) { return isnan(b) || a < b || (a == b && signbit(a)) ? a : b; }
static double greatest(double a, double b) { return -least(-a, -b); }

#define LANEWISE(name, format, expression)                                                                             \
    Lanes nvvm_##name##_##format##x2(Lanes x, Lanes y, Lanes z) {                                                      \
        for (int i = 0; i < 2; i++) {                                                                                  \
            [[maybe_unused]] double a = from_##format(x[i]), b = from_##format(y[i]), c = from_##format(z[i]);         \
            x[i] = to_##format(expression, FE_TONEAREST);                                                              \
        }                                                                                                              \
        return x;                                                                                                      \
    }                                                                                                                  \
    Lanes nvvm_##name##_##format(Lanes x, Lanes y, Lanes z) { return nvvm_##name##_##format##x2(x, y, z); }

static Lanes unpack(uint32_t word) { return (Lanes){word, word >> 16}; }
static uint32_t pack(Lanes lanes) { return lanes[0] | (uint32_t)lanes[1] << 16; }

#define FORMAT(format, one)                                                                                            \
    LANEWISE(fma_rn, format, fused(a, b, c))                                                                           \
    LANEWISE(fma_rn_relu, format, signbit(c = fused(a, b, c)) && !isnan(c) ? 0 : c)                                    \
    LANEWISE(fma_rn_sat, format, least(greatest(fused(a, b, c), 0), 1))                                                \
    LANEWISE(fmin, format, least(a, b))                                                                                \
    LANEWISE(fmax, format, greatest(a, b))                                                                             \
    LANEWISE(fmin_nan, format, isunordered(a, b) ? NAN : least(a, b))                                                  \
    LANEWISE(fmax_nan, format, isunordered(a, b) ? NAN : greatest(a, b))                                               \
    uint32_t asm_fma_rn_##format##x2(uint32_t a, uint32_t b, uint32_t c) {                                             \
        return pack(nvvm_fma_rn_##format##x2(unpack(a), unpack(b), unpack(c)));                                        \
    }                                                                                                                  \
    uint16_t asm_fma_rn_##format(uint32_t a, uint32_t b, uint32_t c) { return asm_fma_rn_##format##x2(a, b, c); }      \
    uint32_t asm_atom_add_noftz_##format##x2(uint32_t *place, uint32_t value) {                                        \
        uint32_t old = *place;                                                                                         \
        *place = asm_fma_rn_##format##x2(old, one * 0x10001, value);                                                   \
        return old;                                                                                                    \
    }
FORMAT(f16, 0x3C00)
FORMAT(bf16, 0x3F80)

#define FROM_FLOAT(rounding, mode)                                                                                     \
    uint16_t asm_cvt_##rounding##_f16_f32(float a) { return to_f16(a, mode); }                                         \
    Lanes nvvm_f2f16_##rounding(float a) { return (Lanes){to_f16(a, mode)}; }                                          \
    Lanes nvvm_f2bf16_##rounding(float a) { return (Lanes){to_bf16(a, mode)}; }                                        \
    Lanes nvvm_ff2bf16x2_##rounding(float high, float low) { return (Lanes){to_bf16(low, mode), to_bf16(high, mode)}; }
FOR_EACH_ROUNDING(FROM_FLOAT)

float asm_cvt_f32_f16(uint32_t a) { return from_f16(a); }

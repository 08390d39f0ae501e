// Conversions between number types.

#include "model.h"

// Out-of-range values saturate. NaN gives 0 from a float to 32 bits, and only the top bit set otherwise.
#define TO_INTEGER(name, type, least, most, rounding, mode)                                                            \
    type nvvm_d2##name##_##rounding(double a) {                                                                        \
        double whole = ROUNDED(mode, rint(a));                                                                         \
        if (isnan(a)) return 1ull << (8 * sizeof(type) - 1);                                                           \
        return whole <= least ? least : whole >= (long double)most ? most : (type)whole;                               \
    }                                                                                                                  \
    type nvvm_f2##name##_##rounding(float a) {                                                                         \
        return isnan(a) && sizeof(type) == 4 ? 0 : nvvm_d2##name##_##rounding(a);                                      \
    }                                                                                                                  \
    type nvvm_f2##name##_##rounding##_ftz(float a) { return nvvm_f2##name##_##rounding(flush(a)); }

// long double holds every integer exactly, so there is one rounding.
#define FROM_INTEGER(name, type, rounding, mode)                                                                       \
    float nvvm_##name##2f_##rounding(type a) {                                                                         \
        volatile long double exact = a;                                                                                \
        return ROUNDED(mode, (float)exact);                                                                            \
    }                                                                                                                  \
    double nvvm_##name##2d_##rounding(type a) {                                                                        \
        volatile long double exact = a;                                                                                \
        return ROUNDED(mode, (double)exact);                                                                           \
    }

#define INTEGER(name, type, least, most, rounding, mode)                                                               \
    TO_INTEGER(name, type, least, most, rounding, mode) FROM_INTEGER(name, type, rounding, mode)

#define CONVERSIONS(rounding, mode)                                                                                    \
    INTEGER(i, int32_t, INT32_MIN, INT32_MAX, rounding, mode)                                                          \
    INTEGER(ui, uint32_t, 0, UINT32_MAX, rounding, mode)                                                               \
    INTEGER(ll, int64_t, INT64_MIN, INT64_MAX, rounding, mode)                                                         \
    INTEGER(ull, uint64_t, 0, UINT64_MAX, rounding, mode)                                                              \
    float nvvm_d2f_##rounding(double a) { return ROUNDED(mode, (float)a); }                                            \
    float nvvm_d2f_##rounding##_ftz(double a) { return flush(nvvm_d2f_##rounding(a)); }
FOR_EACH_ROUNDING(CONVERSIONS)

uint16_t nvvm_f2h_rn(float a) { return BIT_CAST(uint16_t, (_Float16)a); }
uint16_t nvvm_f2h_rn_ftz(float a) { return nvvm_f2h_rn(flush(a)); }

uint32_t nvvm_d2i_lo(double a) { return BIT_CAST(uint64_t, a); }
uint32_t nvvm_d2i_hi(double a) { return BIT_CAST(uint64_t, a) >> 32; }
double nvvm_lohi_i2d(uint32_t low, uint32_t high) { return BIT_CAST(double, (uint64_t)high << 32 | low); }

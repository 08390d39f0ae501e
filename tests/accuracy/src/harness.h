// The kernels that evaluate a case.

#ifdef __OPENCL_C_VERSION__
#define GLOBAL global
#else
#define GLOBAL
#define _GNU_SOURCE
#include <math.h>
#endif

#ifdef __CUDA__
#define HELPER __attribute__((always_inline)) static __device__
#else
#define HELPER __attribute__((always_inline)) static
#endif

#define EVALUATE(name, type, ...)                                                                                      \
    HELPER double value_##name(type x, type y, type z, type w) {                                                       \
        typedef type T;                                                                                                \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    KERNEL void sample_##name(GLOBAL double *results, GLOBAL const double *points) {                                   \
        GLOBAL const double *point = points + 4 * THREAD;                                                              \
        results[THREAD] = value_##name(point[0], point[1], point[2], point[3]);                                        \
    }

#if !defined __OPENCL_C_VERSION__ && !defined __CUDA__

// A float's error in units in the last place of a double, or in `unit` if that is not 0.
static double error_of(float result, double truth, double unit, int any_zero) {
    float expected = truth;
    if (isnan(truth) || isnan(result)) return isnan(truth) && isnan(result) ? 0 : INFINITY;
    if (result == expected && isinf(result)) return 0;
    if (truth == 0 && result == 0) return any_zero || !signbit(truth) == !signbit(result) ? 0 : INFINITY;
    double miss = fabs((isinf(result) ? copysign(0x1p128, result) : result) - truth);
    if (unit) return miss / unit;
    long exponent = __builtin_bit_cast(long, fmax(fabs(truth), 0x1p-126)) >> 52;
    return isinf(truth) ? INFINITY : miss * __builtin_bit_cast(double, (2046 + 23 - exponent) << 52);
}

static unsigned distance_of(float result, float expected) {
    int a = __builtin_bit_cast(int, fabsf(result)), b = __builtin_bit_cast(int, fabsf(expected));
    return isnan(result) ? 0 : !signbit(result) == !signbit(expected) ? __builtin_abs(a - b) : (unsigned)a + b;
}

// Each thread takes every `step`th float and reports its count, then its worst error and distance with their places.
#define SWEEP(name, ...)                                                                                               \
    KERNEL void sweep_##name(double *reports, unsigned spacing, unsigned long step, double low, double high,           \
                             double unit, int any_zero) {                                                              \
        double count = 0, error = -1, error_at = 0, distance = -1, distance_at = 0;                                    \
        _Pragma("nounroll") for (unsigned long bits = (unsigned long)THREAD * spacing; bits >> 32 == 0; bits += step) {\
            float narrow = __builtin_bit_cast(float, (unsigned)bits);                                                  \
            double x = narrow;                                                                                         \
            if (!(x >= low && x <= high) && !(low == -INFINITY && high == INFINITY)) continue;                         \
            double truth = __VA_ARGS__;                                                                                \
            float result = value_##name(narrow, 0, 0, 0);                                                              \
            double this_error = error_of(result, truth, unit, any_zero), this_distance = distance_of(result, truth);   \
            if (this_error > error) error = this_error, error_at = x;                                                  \
            if (this_distance > distance) distance = this_distance, distance_at = x;                                   \
            count++;                                                                                                   \
        }                                                                                                              \
        double *report = reports + 5 * THREAD;                                                                         \
        report[0] = count, report[1] = error, report[2] = error_at, report[3] = distance, report[4] = distance_at;     \
    }

#endif

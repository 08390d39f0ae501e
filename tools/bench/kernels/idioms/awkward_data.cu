// Data that often misses a fast path: zeros, underflow, negative bases, huge angles and calls that seldom run.
#include "idiom.cuh"

// bench: kind=awkward type=f64,f32 range=-2..2 n=256

// bench: sparse_quotients
IDIOM(sparse_quotients, fmax(x, T(0)) / (x * x + 1) + sqrt(fmax(x, T(0))) + fmin(x, T(0)) / T(-3.7))

// bench: narrow_gaussian
IDIOM(narrow_gaussian, exp(-400 * x * x) + 1)

// bench: clamped_power
IDIOM(clamped_power, pow(fmax(x, T(0)), T(2.2)))

// bench: negative_base
IDIOM(negative_base, 9 + pow(x, T(2 + (n & 1))))

// bench: huge_angles
IDIOM(huge_angles, 2 + sin((a + k) * T(0x1p40)))

// bench: seldom_called
IDIOM(seldom_called, x > 100 ? tgamma(x) + pow(x, a) : x * x)

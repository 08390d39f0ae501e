// Calls whose work is known, repeated or shared.
#include "idiom.cuh"

// bench: kind=idiom type=f64,f32 range=0.5..4 n=1024

// bench: constant_calls
IDIOM(constant_calls, x * tan(T(0.5)) + exp(T(1.5)) * log(T(3)) + pow(T(1.1), T(2.3)))

// bench: invariant_calls
IDIOM(invariant_calls, x * sin(a) + pow(a, T(1.7)))

// bench: sin_and_cos
IDIOM(sin_and_cos, sin(x) + 2 * cos(x))

// bench: known_range
IDIOM(known_range, log(1 + x * x) + sqrt(exp(-fabs(x))))

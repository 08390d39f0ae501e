// Each function alone, in a compute-bound loop.
#include "../idioms/idiom.cuh"

// bench: kind=function type=f64,f32 range=0.1..0.8 n=256

// bench: only_cbrt
IDIOM(only_cbrt, cbrt(x))

// bench: only_hypot
IDIOM(only_hypot, hypot(x, a + T(k & 3) * T(0.01)))

// bench: only_pow
IDIOM(only_pow, pow(x, a + T(k & 3) * T(0.01)))

// bench: only_rcbrt
IDIOM(only_rcbrt, rcbrt(x))

// bench: only_rhypot
IDIOM(only_rhypot, rhypot(x, a + T(k & 3) * T(0.01)))

// bench: only_rsqrt
IDIOM(only_rsqrt, rsqrt(x))

// bench: only_sqrt
IDIOM(only_sqrt, sqrt(x))

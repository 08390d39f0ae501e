// Each function alone, in a compute-bound loop.
#include "../idioms/idiom.cuh"

// bench: kind=function type=f64,f32 range=0.1..0.8 n=256

// bench: only_acos
IDIOM(only_acos, acos(x))

// bench: only_asin
IDIOM(only_asin, asin(x))

// bench: only_atan
IDIOM(only_atan, atan(x))

// bench: only_atan2
IDIOM(only_atan2, atan2(x, a + T(k & 3) * T(0.01)))

// bench: only_cos
IDIOM(only_cos, cos(x))

// bench: only_cospi
IDIOM(only_cospi, cospi(x))

// bench: only_sin
IDIOM(only_sin, sin(x))

// bench: only_sincos
IDIOM(only_sincos, ({T s, c; sincos(x, &s, &c); s * c;}))

// bench: only_sincospi
IDIOM(only_sincospi, ({T s, c; sincospi(x, &s, &c); s * c;}))

// bench: only_sinpi
IDIOM(only_sinpi, sinpi(x))

// bench: only_tan
IDIOM(only_tan, tan(x))

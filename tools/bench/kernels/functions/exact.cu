// Each function alone, in a compute-bound loop.
#include "../idioms/idiom.cuh"

// bench: kind=function type=f64,f32 range=0.1..0.8 n=256

// bench: only_ceil
IDIOM(only_ceil, ceil(x))

// bench: only_copysign
IDIOM(only_copysign, copysign(x, a + T(k & 3) * T(0.01)))

// bench: only_fabs
IDIOM(only_fabs, fabs(x))

// bench: only_fdim
IDIOM(only_fdim, fdim(x, a + T(k & 3) * T(0.01)))

// bench: only_floor
IDIOM(only_floor, floor(x * 9))

// bench: only_fma
IDIOM(only_fma, fma(x, a, x))

// bench: only_fmax
IDIOM(only_fmax, fmax(x, a + T(k & 3) * T(0.01)))

// bench: only_fmin
IDIOM(only_fmin, fmin(x, a + T(k & 3) * T(0.01)))

// bench: only_fmod
IDIOM(only_fmod, fmod(x, a + T(k & 3) * T(0.01)))

// bench: only_frexp
IDIOM(only_frexp, ({int q; T r = frexp(x, &q); r + q;}))

// bench: only_ilogb
IDIOM(only_ilogb, ilogb(x))

// bench: only_ldexp
IDIOM(only_ldexp, ldexp(x, k & 7))

// bench: only_llrint
IDIOM(only_llrint, llrint(x))

// bench: only_llround
IDIOM(only_llround, llround(x))

// bench: only_logb
IDIOM(only_logb, logb(x))

// bench: only_modf
IDIOM(only_modf, ({T q; T r = modf(x * 9, &q); r * q;}))

// bench: only_nearbyint
IDIOM(only_nearbyint, nearbyint(x))

// bench: only_nextafter
IDIOM(only_nextafter, nextafter(x, a + T(k & 3) * T(0.01)))

// bench: only_remainder
IDIOM(only_remainder, remainder(x, a + T(k & 3) * T(0.01)))

// bench: only_remquo
IDIOM(only_remquo, ({int q; T r = remquo(x * 9, a, &q); r + q;}))

// bench: only_rint
IDIOM(only_rint, rint(x))

// bench: only_round
IDIOM(only_round, round(x))

// bench: only_scalbn
IDIOM(only_scalbn, scalbn(x, k & 7))

// bench: only_trunc
IDIOM(only_trunc, trunc(x * 9))

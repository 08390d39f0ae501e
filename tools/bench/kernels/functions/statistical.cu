// Each function alone, in a compute-bound loop.
#include "../idioms/idiom.cuh"

// bench: kind=function type=f64,f32 range=0.1..0.8 n=256

// bench: only_erf
IDIOM(only_erf, erf(x))

// bench: only_erfc
IDIOM(only_erfc, erfc(x))

// bench: only_erfcinv
IDIOM(only_erfcinv, erfcinv(x))

// bench: only_erfcx
IDIOM(only_erfcx, erfcx(x))

// bench: only_erfinv
IDIOM(only_erfinv, erfinv(x))

// bench: only_lgamma
IDIOM(only_lgamma, lgamma(x))

// bench: only_normcdf
IDIOM(only_normcdf, normcdf(x))

// bench: only_normcdfinv
IDIOM(only_normcdfinv, normcdfinv(x))

// bench: only_tgamma
IDIOM(only_tgamma, tgamma(x))

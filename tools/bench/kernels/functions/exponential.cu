// Each function alone, in a compute-bound loop.
#include "../idioms/idiom.cuh"

// bench: kind=function type=f64,f32 range=0.1..0.8 n=256

// bench: only_acosh
IDIOM(only_acosh, acosh(x + 1))

// bench: only_asinh
IDIOM(only_asinh, asinh(x))

// bench: only_atanh
IDIOM(only_atanh, atanh(x))

// bench: only_cosh
IDIOM(only_cosh, cosh(x))

// bench: only_exp
IDIOM(only_exp, exp(x))

// bench: only_exp10
IDIOM(only_exp10, exp10(x))

// bench: only_exp2
IDIOM(only_exp2, exp2(x))

// bench: only_expm1
IDIOM(only_expm1, expm1(x))

// bench: only_log
IDIOM(only_log, log(x))

// bench: only_log10
IDIOM(only_log10, log10(x))

// bench: only_log1p
IDIOM(only_log1p, log1p(x))

// bench: only_log2
IDIOM(only_log2, log2(x))

// bench: only_sinh
IDIOM(only_sinh, sinh(x))

// bench: only_tanh
IDIOM(only_tanh, tanh(x))

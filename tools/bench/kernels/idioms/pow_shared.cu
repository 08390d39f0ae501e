// pow with a base or an exponent that is constant, shared or loop-invariant.
#include "idiom.cuh"

// bench: kind=idiom type=f64,f32 range=0.5..4 n=1024

// bench: pow_base_2
IDIOM(pow_base_2, pow(T(2), x))

// bench: pow_base_10
IDIOM(pow_base_10, pow(T(10), x))

// bench: pow_one_base
IDIOM(pow_one_base, pow(x, T(0.3)) + pow(x, T(1.7)) + pow(x, T(-0.8)))

// bench: pow_invariant_base
IDIOM(pow_invariant_base, pow(a, x))

// bench: pow_invariant_exponent
IDIOM(pow_invariant_exponent, pow(x, a))

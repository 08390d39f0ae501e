// pow with a constant whole exponent.
#include "idiom.cuh"

// bench: kind=idiom type=f64,f32 range=0.5..4 n=1024

// bench: pow_2
IDIOM(pow_2, pow(x, T(2)))

// bench: pow_3
IDIOM(pow_3, pow(x, T(3)))

// bench: pow_4
IDIOM(pow_4, pow(x, T(4)))

// bench: pow_6
IDIOM(pow_6, pow(x, T(6)))

// bench: pow_minus_2
IDIOM(pow_minus_2, pow(x, T(-2)))

// bench: pow_2_promoted type=f32
IDIOM_IN(float, pow_2_promoted, pow(x, 2.0))

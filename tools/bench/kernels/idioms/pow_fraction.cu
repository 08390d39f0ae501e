// pow with a constant fractional exponent.
#include "idiom.cuh"

// bench: kind=idiom type=f64,f32 range=0.5..4 n=1024

// bench: pow_half
IDIOM(pow_half, pow(x, T(0.5)))

// bench: pow_1_5
IDIOM(pow_1_5, pow(x, T(1.5)))

// bench: pow_minus_1_5
IDIOM(pow_minus_1_5, pow(x, T(-1.5)))

// bench: pow_third
IDIOM(pow_third, pow(x, T(1) / 3))

// bench: pow_2_4
IDIOM(pow_2_4, pow(x, T(2.4)))

// bench: pow_1_4_promoted type=f32
IDIOM_IN(float, pow_1_4_promoted, pow(x, 1.4))

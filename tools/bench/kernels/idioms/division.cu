// Division and remainder by what does not change.
#include "idiom.cuh"

// bench: kind=idiom type=f64,f32 range=0.5..4 n=1024

// bench: divide_by_constant
IDIOM(divide_by_constant, x / T(3.7))

// bench: divide_by_invariant
IDIOM(divide_by_invariant, x / a)

// bench: fmod_by_constant range=0..1000
IDIOM(fmod_by_constant, fmod(x, T(6.283185307179586)))

// bench: fmod_by_1 range=0..1000
IDIOM(fmod_by_1, fmod(x, T(1)))

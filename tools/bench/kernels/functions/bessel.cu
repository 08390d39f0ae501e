// Each function alone, in a compute-bound loop.
#include "../idioms/idiom.cuh"

// bench: kind=function type=f64,f32 range=0.1..0.8 n=256

// bench: only_cyl_bessel_i0
IDIOM(only_cyl_bessel_i0, cyl_bessel_i0(x))

// bench: only_cyl_bessel_i1
IDIOM(only_cyl_bessel_i1, cyl_bessel_i1(x))

// bench: only_j0
IDIOM(only_j0, j0(x))

// bench: only_j1
IDIOM(only_j1, j1(x))

// bench: only_jn
IDIOM(only_jn, jn(3, x))

// bench: only_y0
IDIOM(only_y0, y0(x))

// bench: only_y1
IDIOM(only_y1, y1(x))

// bench: only_yn
IDIOM(only_yn, yn(3, x))

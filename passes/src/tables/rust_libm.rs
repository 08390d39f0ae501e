//! The functions of Rust's `libm` crate that a row of the math table can stand in for.

use super::math::Math::{self, *};

/// Each has its C name, and returns a tuple where C takes a pointer. Not here are the Bessel functions, whose error
/// on the device is bounded only absolutely, and `remquo`, which in the crate gives more bits of the quotient.
#[rustfmt::skip]
pub const FUNCTIONS: &[Math] = &[
    Exp, Exp2, Exp10, Expm1, Log, Log2, Log10, Log1p, Pow, Sqrt, Cbrt, Hypot,
    Sin, Cos, Tan, Sincos, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
    Erf, Erfc, Tgamma, Lgamma, LgammaR,
    Ceil, Floor, Trunc, Round, Roundeven, Rint, Modf, Fmod, Remainder,
    Fma, Fabs, Copysign, Fdim, Fmax, Fmin, Fmaximum, Fminimum, FmaximumNum, FminimumNum,
    Frexp, Ldexp, Scalbn, Ilogb, Nextafter,
];

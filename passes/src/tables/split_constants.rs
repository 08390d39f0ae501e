//! Constants to twice a double's precision.

use super::polynomials;
use std::f64::consts;

/// A positive constant as the nearest double and the nearest double to what is left.
pub type Split = (f64, f64);

pub const LN_2: Split = (polynomials::LN_2.double[0], polynomials::LN_2.double[1]);
pub const LN_10: Split = (consts::LN_10, -2.1707562233822494e-16);
pub const LOG2_E: Split = (consts::LOG2_E, 2.0355273740931033e-17);
pub const LOG10_E: Split = (consts::LOG10_E, 1.098319650216765e-17);
pub const ONE_OVER_PI: Split = (consts::FRAC_1_PI, -1.9678676675182486e-17);
pub const HALF_PI: Split = (consts::FRAC_PI_2, 6.123233995736766e-17);
pub const ONE_OVER_SQRT_2: Split = (consts::FRAC_1_SQRT_2, -4.833646656726457e-17);

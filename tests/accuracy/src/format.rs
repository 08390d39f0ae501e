//! Floating-point formats. A value of any of them travels as the double that equals it.

use rug::Float;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Half,
    BFloat,
    Float,
    Double,
}

impl Format {
    pub fn c_type(self) -> &'static str {
        match self {
            Format::Half => "_Float16",
            Format::BFloat => "__bf16",
            Format::Float => "float",
            Format::Double => "double",
        }
    }

    /// The significand's digits, and the power of two that overflows.
    fn shape(self) -> (i32, i32) {
        match self {
            Format::Half => (11, 16),
            Format::BFloat => (8, 128),
            Format::Float => (24, 128),
            Format::Double => (53, 1024),
        }
    }

    /// The power of two that is one unit in the last place of `value`.
    pub(crate) fn ulp_exponent(self, value: &Float) -> i32 {
        let (digits, limit) = self.shape();
        value.get_exp().unwrap_or(i32::MIN).max(3 - limit) - digits
    }

    pub fn smallest_normal(self) -> f64 {
        self.unrank(1 << (self.shape().0 - 1))
    }

    /// Rounds to nearest, once.
    pub fn round(self, value: &Float) -> f64 {
        let unit = self.ulp_exponent(value);
        let rounded = (value.clone() >> unit).round_even() << unit;
        let overflows = rounded.get_exp().is_some_and(|exponent| exponent > self.shape().1);
        if overflows { rounded.to_f64() * f64::INFINITY } else { rounded.to_f64() }
    }

    /// A value's place among all values in order. Infinity follows the largest one.
    pub fn rank(self, value: f64) -> i128 {
        let (digits, limit) = self.shape();
        let magnitude = if value.is_finite() { crate::exact(value.abs()) } else { crate::exact(1.0) << limit };
        let unit = self.ulp_exponent(&magnitude);
        let binades = i128::from(unit - (3 - limit - digits));
        ((binades << (digits - 1)) + (magnitude >> unit).to_f64() as i128) * value.signum() as i128
    }

    /// The value at a place.
    pub fn unrank(self, rank: i128) -> f64 {
        let (digits, limit) = self.shape();
        let binades = ((rank.abs() >> (digits - 1)) - 1).max(0);
        let significand = (rank.abs() - (binades << (digits - 1))) as f64;
        self.round(&(crate::exact(significand.copysign(rank as f64)) << (binades as i32 + 3 - limit - digits)))
    }

    /// Zeros, infinities, NaN, the ends of the ranges, and numbers at which functions change their behaviour.
    pub(crate) fn special_values(self) -> Vec<f64> {
        let (one, infinity, normal) = (self.rank(1.0), self.rank(f64::INFINITY), 1 << (self.shape().0 - 1));
        let places = [0, 1, normal, one - 1, one, one + 1, infinity - 1, infinity].map(|rank| self.unrank(rank));
        let magnitudes = places.into_iter().chain([0.25, 0.5, 1.5, 2.0, 2.5, 3.0, 10.0]);
        magnitudes.flat_map(|magnitude| [magnitude, -magnitude]).chain([f64::NAN]).collect()
    }
}

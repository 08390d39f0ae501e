//! Floating-point formats. A value of any of them travels as the double that equals it.

use rug::Float;
use testkit::{Float as _, Precision};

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

    fn precision(self) -> Precision {
        match self {
            Format::Half => Precision { digits: 11, limit: 16 },
            Format::BFloat => Precision { digits: 8, limit: 128 },
            Format::Float => f32::PRECISION,
            Format::Double => f64::PRECISION,
        }
    }

    /// The power of two that is one unit in the last place of `value`.
    pub(crate) fn ulp_exponent(self, value: &Float) -> i32 {
        self.precision().ulp_exponent(value.get_exp().unwrap_or(i32::MIN))
    }

    pub fn smallest_normal(self) -> f64 {
        self.unrank(1 << (self.precision().digits - 1))
    }

    /// Rounds to nearest, once.
    pub fn round(self, value: &Float) -> f64 {
        let unit = self.ulp_exponent(value);
        let rounded = (value.clone() >> unit).round_even() << unit;
        let overflows = rounded.get_exp().is_some_and(|exponent| exponent > self.precision().limit);
        if overflows { rounded.to_f64() * f64::INFINITY } else { rounded.to_f64() }
    }

    pub fn rank(self, value: f64) -> i128 {
        self.precision().rank(value)
    }

    /// The value at a place among all values in order.
    pub fn unrank(self, rank: i128) -> f64 {
        let Precision { digits, limit } = self.precision();
        let binades = ((rank.abs() >> (digits - 1)) - 1).max(0);
        let significand = (rank.abs() - (binades << (digits - 1))) as f64;
        self.round(&(crate::exact(significand.copysign(rank as f64)) << (binades as i32 + 3 - limit - digits)))
    }

    /// Zeros, infinities, NaN, the ends of the ranges, and numbers at which functions change their behaviour.
    pub(crate) fn special_values(self) -> Vec<f64> {
        let (one, infinity, normal) = (self.rank(1.0), self.rank(f64::INFINITY), 1 << (self.precision().digits - 1));
        let places = [0, 1, normal, one - 1, one, one + 1, infinity - 1, infinity].map(|rank| self.unrank(rank));
        let magnitudes = places.into_iter().chain([0.25, 0.5, 1.5, 2.0, 2.5, 3.0, 10.0]);
        magnitudes.flat_map(|magnitude| [magnitude, -magnitude]).chain([f64::NAN]).collect()
    }
}

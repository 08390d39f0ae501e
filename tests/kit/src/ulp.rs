//! Errors in units in the last place.

/// A binary floating-point format. A value of any of them travels as the double that equals it.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    /// The significand's digits.
    pub digits: i32,
    /// The power of two that overflows.
    pub limit: i32,
}

impl Precision {
    /// The power of two that is one unit in the last place of the values just below 2 to the `exponent`.
    pub fn ulp_exponent(self, exponent: i32) -> i32 {
        exponent.max(3 - self.limit) - self.digits
    }

    /// A value's place among all values in order. The two zeros share place 0, and infinity follows the largest one.
    pub fn rank(self, value: f64) -> i128 {
        let (exponent, smallest_unit) = (exponent_above(value).min(self.limit + 1), self.ulp_exponent(i32::MIN));
        let unit = self.ulp_exponent(exponent);
        let significand = if value.is_finite() { in_units(value.abs(), unit) as i128 } else { 1 << (self.digits - 1) };
        ((i128::from(unit - smallest_unit) << (self.digits - 1)) + significand) * value.signum() as i128
    }
}

/// The exponent of the first power of two above a normal double's magnitude.
fn exponent_above(value: f64) -> i32 {
    (value.abs().to_bits() >> 52) as i32 - 1022
}

/// Divides by 2 to the `unit` in two exact steps, since that power may not be a normal double.
fn in_units(value: f64, unit: i32) -> f64 {
    let power = |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52);
    value / power(unit / 2) / power(unit - unit / 2)
}

pub trait Float: Copy + Into<f64> {
    const PRECISION: Precision;
}

impl Float for f32 {
    const PRECISION: Precision = Precision { digits: 24, limit: 128 };
}

impl Float for f64 {
    const PRECISION: Precision = Precision { digits: 53, limit: 1024 };
}

/// How many values apart two numbers are. Two NaNs are 0 apart, as are the two zeros; one NaN gives `u64::MAX`.
pub fn ulp_distance<T: Float>(a: T, b: T) -> u64 {
    let (a, b) = (a.into(), b.into());
    match (a.is_nan(), b.is_nan()) {
        (true, true) => 0,
        (false, false) => T::PRECISION.rank(a).abs_diff(T::PRECISION.rank(b)) as u64,
        _ => u64::MAX,
    }
}

/// The fractional error of a float against a reference in double precision. A wrong NaN or infinity gives infinity.
pub fn ulp_error(value: f32, reference: f64) -> f64 {
    if !value.is_finite() || !reference.is_finite() {
        return if ulp_distance(value, reference as f32) == 0 { 0.0 } else { f64::INFINITY };
    }
    in_units((f64::from(value) - reference).abs(), f32::PRECISION.ulp_exponent(exponent_above(reference)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distance_counts_values() {
        assert_eq!(ulp_distance(1.0f32, 1.0f32.next_up()), 1);
        assert_eq!(ulp_distance(0.0f64.next_down(), 0.0f64.next_up()), 2);
        assert_eq!(ulp_distance(f32::NAN, -f32::NAN), 0);
        assert_eq!(ulp_distance(f64::NAN, 1.0), u64::MAX);
    }

    #[test]
    fn a_rank_is_the_bits_of_the_magnitude() {
        for value in [0.0, 1e-45, 1e-39, f32::MIN_POSITIVE, 1.0, 1.5, f32::MAX, f32::INFINITY] {
            assert_eq!(f32::PRECISION.rank((-value).into()), -i128::from(value.to_bits()), "{value}");
        }
        for value in [0.0, 5e-324, 1e-310, f64::MIN_POSITIVE, 1.0, 1.5, f64::MAX, f64::INFINITY] {
            assert_eq!(f64::PRECISION.rank(value), value.to_bits().into(), "{value}");
        }
    }

    #[test]
    fn error_is_in_the_references_ulps() {
        assert_eq!(ulp_error(1.0, 1.0 + f64::from(f32::EPSILON) / 4.0), 0.25);
        assert_eq!(ulp_error(1.0, 1.0 - f64::from(f32::EPSILON) / 8.0), 0.25);
        assert_eq!(ulp_error(0.0f32.next_up(), 0.0), 1.0);
        assert_eq!(ulp_error(f32::INFINITY, 1e39), 0.0);
        assert_eq!(ulp_error(f32::INFINITY, 1e38), f64::INFINITY);
        assert_eq!(ulp_error(f32::INFINITY, f64::INFINITY), 0.0);
        assert_eq!(ulp_error(1.0, f64::NAN), f64::INFINITY);
    }
}

//! Errors in units in the last place.

/// `f32` or `f64`.
pub trait Float: Copy + Into<f64> {
    const MANTISSA_DIGITS: u32;
    const MIN_EXP: i32;
    const MAX_EXP: i32;

    /// The value's place among all values in order; the two zeros share place 0.
    fn rank(self) -> i64;
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Float for $float {
            const MANTISSA_DIGITS: u32 = <$float>::MANTISSA_DIGITS;
            const MIN_EXP: i32 = <$float>::MIN_EXP;
            const MAX_EXP: i32 = <$float>::MAX_EXP;

            fn rank(self) -> i64 {
                let magnitude = self.abs().to_bits() as i64;
                if self.is_sign_negative() { -magnitude } else { magnitude }
            }
        }
    )*};
}
floats!(f32 f64);

/// How many values apart two numbers are. Two NaNs are 0 apart, as are the two zeros; one NaN gives `u64::MAX`.
pub fn ulp_distance<T: Float>(a: T, b: T) -> u64 {
    match (a.into().is_nan(), b.into().is_nan()) {
        (true, true) => 0,
        (false, false) => a.rank().abs_diff(b.rank()),
        _ => u64::MAX,
    }
}

/// The fractional error of `value` against a more precise reference, `high + low`.
///
/// For an `f32`, `high` is the result in double precision and `low` is 0. A wrong NaN or infinity gives infinity.
pub fn ulp_error<T: Float>(value: T, high: f64, low: f64) -> f64 {
    let value: f64 = value.into();
    let ulp_at = |exponent: i32| f64::from(exponent - T::MANTISSA_DIGITS as i32).exp2();
    if !value.is_finite() || !high.is_finite() {
        let overflows = high.abs() >= f64::from(T::MAX_EXP).exp2() - ulp_at(T::MAX_EXP) / 2.0;
        let right = (value.is_nan() && high.is_nan()) || (overflows && value == f64::INFINITY.copysign(high));
        return if right { 0.0 } else { f64::INFINITY };
    }
    // A reference just below a power of two belongs to the finer binade.
    let magnitude = if low * high.signum() < 0.0 { high.abs().next_down() } else { high.abs() };
    let exponent = (magnitude.abs().to_bits() >> 52) as i32 - 1022;
    ((value - high) - low).abs() / ulp_at(exponent.max(T::MIN_EXP))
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
    fn error_is_in_the_references_ulps() {
        assert_eq!(ulp_error(1.0f32, 1.0 + f64::from(f32::EPSILON) / 4.0, 0.0), 0.25);
        assert_eq!(ulp_error(1.0f64, 1.0, -f64::EPSILON / 8.0), 0.25);
        assert_eq!(ulp_error(0.0f64.next_up(), 0.0, 0.0), 1.0);
        assert_eq!(ulp_error(f32::INFINITY, 1e39, 0.0), 0.0);
        assert_eq!(ulp_error(f32::INFINITY, 1e38, 0.0), f64::INFINITY);
        assert_eq!(ulp_error(f64::INFINITY, f64::INFINITY, 0.0), 0.0);
        assert_eq!(ulp_error(1.0f64, f64::NAN, 0.0), f64::INFINITY);
    }
}

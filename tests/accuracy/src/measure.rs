//! The worst error over a set of arguments.

use crate::case::Point;
use crate::{Case, exact};
use std::fmt;

#[derive(Clone, Debug, Default)]
pub struct Measurement {
    pub expression: String,
    /// How many values lie between a result and the correctly rounded one, which is how NVIDIA states its bounds. It
    /// is `u64::MAX` if a NaN, an exact infinity or the sign of an exact zero is wrong.
    pub ulps: u64,
    /// The distance from the true value in units in the last place; correct rounding gives 0.5.
    pub error: f64,
    /// How many results differ from a true value that the format holds exactly.
    pub inexact: u64,
    pub count: u64,
    /// The arguments, result and expected result where `ulps` was reached.
    pub worst: String,
}

impl Measurement {
    pub(crate) fn of(case: &Case) -> Measurement {
        Measurement { expression: format!("{} on {}", case.expression, case.format.c_type()), ..Default::default() }
    }

    /// Compares one result with the reference.
    pub(crate) fn add(&mut self, case: &Case, point: &Point, result: f64) {
        let (format, truth) = (case.format, (case.reference)(point));
        let expected = format.round(&truth);
        let (ulps, error) = if !truth.is_normal() && (result != 0.0 || !case.any_zero) && case.has_ulps()
            || !truth.is_finite()
            || result.is_nan()
        {
            let same = result.to_bits() == expected.to_bits() || (result.is_nan() && expected.is_nan());
            if same { (0, 0.0) } else { (u64::MAX, f64::INFINITY) }
        } else {
            let distance = format.rank(result).abs_diff(format.rank(expected)) as u64;
            let miss = (exact(result) - &truth).abs();
            let error = match (case.absolute_unit, &case.magnitude) {
                _ if result.is_infinite() => distance as f64,
                (Some(unit), _) => miss.to_f64() / unit,
                (_, Some(magnitude)) => (miss >> format.ulp_exponent(&magnitude(point))).to_f64(),
                _ => (miss >> format.ulp_exponent(&truth)).to_f64(),
            };
            (if case.has_ulps() { distance } else { error.ceil() as u64 }, error)
        };
        self.count += 1;
        self.inexact += u64::from(truth == expected && result != expected);
        self.error = self.error.max(error);
        if ulps > self.ulps {
            self.ulps = ulps;
            self.worst = format!("{:?} gives {result:e}, not {expected:e}", &point[..case.domains.len()]);
        }
    }

    #[track_caller]
    pub fn assert_within(&self, ulps: u64) {
        assert!(self.count > 0 && self.ulps <= ulps, "past the bound of {ulps}: {self}");
    }
}

impl Case {
    fn has_ulps(&self) -> bool {
        self.absolute_unit.is_none() && self.magnitude.is_none()
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Measurement { expression, ulps, error, count, worst, .. } = self;
        write!(out, "{expression}: {ulps} ulp ({error:.3} from the true value) over {count} values; {worst}")
    }
}

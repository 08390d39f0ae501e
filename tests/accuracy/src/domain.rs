//! The values that an argument takes.

use crate::{Format, exact};
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Domain {
    pub(crate) low: f64,
    pub(crate) high: f64,
    whole: bool,
}

impl Domain {
    /// Every value, NaN included.
    pub const ALL: Domain = Domain::between(f64::NEG_INFINITY, f64::INFINITY);

    /// Both ends are included.
    pub const fn between(low: f64, high: f64) -> Domain {
        Domain { low, high, whole: false }
    }

    /// Whole numbers, which the expression may cast to an integer type.
    pub const fn integers(low: f64, high: f64) -> Domain {
        Domain { low, high, whole: true }
    }

    pub(crate) fn contains(self, value: f64) -> bool {
        self == Domain::ALL || ((self.low..=self.high).contains(&value) && (!self.whole || value.fract() == 0.0))
    }

    /// Draws from a mixture: any magnitude, everyday ones, multiples of a half, and their close neighbours.
    pub(crate) fn draw(self, format: Format, random: &mut Rng) -> f64 {
        let nearest = |value: f64| format.round(&exact(value));
        loop {
            let reach = [1.0, 4.0, 32.0, 1024.0][random.usize(..4)];
            let (low, high) = (self.low.max(-reach), self.high.min(reach));
            let everyday = low + (high - low) * random.f64();
            let half_way = nearest((everyday * 2.0).round() / 2.0);
            let value = match random.u8(..8) {
                0 | 1 => format.unrank(random.i128(format.rank(nearest(self.low))..=format.rank(nearest(self.high)))),
                2 => half_way,
                3 => format.unrank(format.rank(half_way) + (random.i128(-1 << 40..1 << 40) >> random.u8(..40))),
                4 => nearest(everyday * (-60.0 * random.f64()).exp2()),
                _ => nearest(everyday),
            };
            let value = if self.whole { value.round() + 0.0 } else { value };
            if self.contains(value) {
                return value;
            }
        }
    }
}

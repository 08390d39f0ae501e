//! Products to twice the precision, as a number and its rounding error.

use super::real::Real;
use crate::llvm::Expr;

/// `high + low`, where `low` is a few units in the last place of `high` at most.
#[derive(Clone, Copy)]
pub struct Pair<'b> {
    pub high: Expr<'b>,
    pub low: Option<Expr<'b>>,
    /// The most significant bits that `high` can have. A product of short numbers has no rounding error.
    digits: i32,
}

impl<'b> Pair<'b> {
    pub fn new(value: Expr<'b>, digits: i32) -> Self {
        Pair { high: value, low: None, digits }
    }

    pub fn times(self, other: Self) -> Self {
        let (high, full) = (self.high * other.high, self.high.format().digits);
        let error = (self.digits + other.digits > full).then(|| self.high.fma(other.high, -high));
        Pair { high, low: self.cross_terms(other, error), digits: full.min(self.digits + other.digits) }
    }

    /// The product, rounded once.
    pub fn times_rounded(self, other: Self) -> Expr<'b> {
        self.cross_terms(other, None).map_or_else(|| self.high * other.high, |cross| self.high.fma(other.high, cross))
    }

    fn cross_terms(self, other: Self, start: Option<Expr<'b>>) -> Option<Expr<'b>> {
        let terms = match self.high.value == other.high.value {
            true => [self.low.map(|low| (self.high, low + low)), None],
            false => [other.low.map(|low| (self.high, low)), self.low.map(|low| (other.high, low))],
        };
        terms.into_iter().flatten().fold(start, |sum, (a, b)| Some(sum.map_or_else(|| a * b, |sum| a.fma(b, sum))))
    }

    pub fn power(self, exponent: u32) -> Self {
        power(self, exponent, Pair::times)
    }
}

/// Squares and multiplies, for an exponent of at least 1.
pub fn power<T: Copy>(base: T, exponent: u32, times: fn(T, T) -> T) -> T {
    (0..exponent.ilog2()).rev().fold(base, |so_far, bit| {
        let square = times(so_far, so_far);
        if exponent >> bit & 1 == 1 { times(square, base) } else { square }
    })
}

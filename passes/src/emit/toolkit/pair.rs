//! Arithmetic to twice the precision, on a number and its rounding error.

use super::Real;
use crate::llvm::Expr;
use crate::tables::split_constants::Split;

/// `high + low`, where `low` is a few units in the last place of `high` at most.
#[derive(Clone, Copy)]
pub struct Pair<'b> {
    pub high: Expr<'b>,
    pub low: Option<Expr<'b>>,
    /// The most significant bits that `high` can have. A product of short numbers has no rounding error.
    digits: i32,
}

/// Two factors.
type Term<'b> = (Expr<'b>, Expr<'b>);

impl<'b> Pair<'b> {
    pub fn new([high, low]: [Expr<'b>; 2]) -> Self {
        Pair { high, low: Some(low), digits: high.format().digits }
    }

    /// One number, of at most this many significant bits.
    pub fn short(value: Expr<'b>, digits: i32) -> Self {
        Pair { high: value, low: None, digits }
    }

    /// One number, of any length.
    pub fn of(value: Expr<'b>) -> Self {
        Pair::new([value, value.like(0.0)])
    }

    pub fn constant(like: Expr<'b>, (high, low): Split) -> Self {
        Pair::new([like.like(high), like.like(low)])
    }

    pub fn low_or_zero(self) -> Expr<'b> {
        self.low.unwrap_or_else(|| self.high.like(0.0))
    }

    pub fn negated(self) -> Self {
        Pair { high: -self.high, low: self.low.map(|low| -low), ..self }
    }

    pub fn plus(self, other: Self) -> Self {
        let [first, error] = two_sum(self.high, other.high);
        let rest = error + (self.low_or_zero() + other.low_or_zero());
        let [high, low] = two_sum(first, rest);
        // A zero keeps its sign, which tells the side of a branch cut.
        Pair::new([rest.eq(0.0).select(first, high), low])
    }

    pub fn times(self, other: Self) -> Self {
        self.product(other, || self.cross_terms(other))
    }

    pub fn squared(self) -> Self {
        self.product(self, || self.cross_term_of_square())
    }

    /// The product, rounded once.
    pub fn times_rounded(self, other: Self) -> Expr<'b> {
        self.rounded_product(other, self.cross_terms(other))
    }

    pub fn squared_rounded(self) -> Expr<'b> {
        self.rounded_product(self, self.cross_term_of_square())
    }

    pub fn over(self, divisor: Self) -> Self {
        let high = self.high / divisor.high;
        let rest = self.plus(divisor.times(Pair::of(high)).negated());
        Pair::new([high, rest.high / divisor.high])
    }

    pub fn power(self, exponent: u32) -> Self {
        square_and_multiply(self, exponent, Pair::squared, Pair::times)
    }

    fn product(self, other: Self, cross_terms: impl FnOnce() -> [Option<Term<'b>>; 2]) -> Self {
        let (high, full) = (self.high * other.high, self.high.format().digits);
        let error = (self.digits + other.digits > full).then(|| self.high.fma(other.high, -high));
        Pair { high, low: sum_of_products(error, cross_terms()), digits: full.min(self.digits + other.digits) }
    }

    fn rounded_product(self, other: Self, cross_terms: [Option<Term<'b>>; 2]) -> Expr<'b> {
        let cross = sum_of_products(None, cross_terms);
        cross.map_or_else(|| self.high * other.high, |cross| self.high.fma(other.high, cross))
    }

    fn cross_terms(self, other: Self) -> [Option<Term<'b>>; 2] {
        [other.low.map(|low| (self.high, low)), self.low.map(|low| (other.high, low))]
    }

    fn cross_term_of_square(self) -> [Option<Term<'b>>; 2] {
        [self.low.map(|low| (self.high, low + low)), None]
    }
}

fn sum_of_products<'b>(start: Option<Expr<'b>>, terms: [Option<Term<'b>>; 2]) -> Option<Expr<'b>> {
    terms.into_iter().flatten().fold(start, |sum, (a, b)| Some(sum.map_or_else(|| a * b, |sum| a.fma(b, sum))))
}

/// For an exponent of at least 1.
fn square_and_multiply<T: Copy>(base: T, exponent: u32, squared: fn(T) -> T, times: fn(T, T) -> T) -> T {
    (0..exponent.ilog2()).rev().fold(base, |so_far, bit| {
        let square = squared(so_far);
        if exponent >> bit & 1 == 1 { times(square, base) } else { square }
    })
}

/// The same products as `Pair::power`, each simply rounded.
pub fn power(base: Expr, exponent: u32) -> Expr {
    square_and_multiply(base, exponent, |x| x * x, |a, b| a * b)
}

/// A constant as two positive numbers of `x`'s type, so that products with them agree on zeros and infinities.
pub fn positive_pieces(x: Expr, (high, low): Split) -> (f64, f64) {
    let kept = f64::from_bits((high.to_bits() - u64::from(low < 0.0)) & (u64::MAX << (53 - x.format().digits)));
    (kept, (high - kept) + low)
}

/// A product with one rounding that counts.
pub fn times_constant(x: Expr, factor: Split) -> Expr {
    let (high, low) = positive_pieces(x, factor);
    x.fma(high, x * low)
}

/// A rounded sum and its exact error.
pub fn two_sum<'b>(a: Expr<'b>, b: Expr<'b>) -> [Expr<'b>; 2] {
    let sum = a + b;
    let from_b = sum - a;
    [sum, (a - (sum - from_b)) + (b - from_b)]
}

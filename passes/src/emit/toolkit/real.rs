//! Building blocks that read the same for float and double.

use super::hoistable;
use crate::llvm::{Expr, Operand, StandIn, TypeKind};
use crate::tables::float_formats::{Format, two_to};
use crate::tables::ptx_words::Approximation;

/// A whole number near a product, as a real number and as an `i32`.
#[derive(Clone, Copy)]
pub struct Whole<'b> {
    pub real: Expr<'b>,
    pub int: Expr<'b>,
}

pub trait Real<'b>: Copy {
    fn format(self) -> Format;
    /// The top 32 bits: sign, exponent and the start of the fraction.
    fn word(self) -> Expr<'b>;
    fn with_word(self, word: Expr<'b>) -> Expr<'b>;
    /// Horner's rule.
    fn polynomial(self, coefficients: &[f64]) -> Expr<'b>;
    /// The whole number nearest to `self * factor`, for products below a quarter of `2^digits`.
    fn nearest_whole(self, factor: impl Operand) -> Whole<'b>;
    /// `self * 2^count`, where the result is a normal number.
    fn scaled(self, count: Expr<'b>) -> Expr<'b>;
    /// `(m, e)` with `self = m * 2^e` and `start <= m < 2 * start`, for a positive normal number.
    fn split(self, start: f64) -> (Expr<'b>, Expr<'b>);
    /// `low <= self < high`, for limits that are positive powers of two.
    fn is_between(self, low: f64, high: f64) -> Expr<'b>;
    /// A float that orders as `|self|` does to 20 bits, and is NaN for NaN and for doubles from `2^1017` up.
    fn coarse_magnitude(self) -> Expr<'b>;
    fn is_smaller_than(self, limit: f64) -> Expr<'b>;
    fn is_larger_than(self, limit: f64) -> Expr<'b>;
    /// True for NaN, and for no number smaller than `limit`.
    fn stays_clear_of(self, limit: f64) -> Expr<'b>;
    /// One of the GPU's approximate instructions, which flush subnormals. For doubles only `rcp` and `rsqrt` exist,
    /// and they fill the top word alone.
    fn approximate(self, instruction: Approximation) -> Expr<'b>;
}

/// Calls a pure NVVM intrinsic that is overloaded, or else named, for the type of its first argument.
pub fn for_type<'b>(name: &str, arguments: &[Expr<'b>]) -> Expr<'b> {
    let (builder, ty) = (arguments[0].builder, arguments[0].ty());
    let typed = format!("{name}.{}", if ty.kind() == TypeKind::Float { 'f' } else { 'd' });
    let has_plain_name = StandIn::of(&format!("llvm.nvvm.{typed}")).is_none()
        && builder.module().intrinsic(&format!("llvm.nvvm.{name}"), &[ty]).is_some();
    hoistable(builder.nvvm(if has_plain_name { name } else { &typed }, arguments))
}

fn is_float(x: Expr) -> bool {
    x.format().is_float()
}

fn low_word(x: Expr) -> Expr {
    match x.value.as_real() {
        _ if is_float(x) => x.word(),
        Some(constant) => x.builder.i32(constant.to_bits() as i64),
        None => for_type("d2i.lo", &[x]),
    }
}

impl<'b> Real<'b> for Expr<'b> {
    fn format(self) -> Format {
        Format::of(self.ty().kind())
    }

    fn word(self) -> Expr<'b> {
        match self.value.as_real() {
            _ if is_float(self) => self.bitcast(self.builder.module().int(32)),
            Some(constant) => self.builder.i32(self.format().word(constant)),
            None => for_type("d2i.hi", &[self]),
        }
    }

    fn with_word(self, word: Expr<'b>) -> Expr<'b> {
        match (self.value.as_real(), word.value.as_int()) {
            _ if is_float(self) => word.bitcast(self.ty()),
            (Some(old), Some(word)) => self.like(f64::from_bits((word as u64) << 32 | old.to_bits() & 0xffff_ffff)),
            _ => for_type("lohi.i2d", &[low_word(self), word]),
        }
    }

    fn polynomial(self, coefficients: &[f64]) -> Expr<'b> {
        let terms = coefficients.iter().rev().map(|&coefficient| self.like(coefficient));
        terms.reduce(|sum, coefficient| sum.fma(self, coefficient)).expect("a polynomial has a term")
    }

    fn nearest_whole(self, factor: impl Operand) -> Whole<'b> {
        // At this size a number has no fraction, and its low bits are the whole number.
        let shifter = 1.5 * two_to(self.format().digits - 1);
        let shifted = self.fma(factor, shifter);
        Whole { real: shifted - shifter, int: low_word(shifted) }
    }

    fn scaled(self, count: Expr<'b>) -> Expr<'b> {
        self.with_word(self.word() + (count << self.format().exponent_shift()))
    }

    fn split(self, start: f64) -> (Expr<'b>, Expr<'b>) {
        let (format, word) = (self.format(), self.word());
        let exponent = (word - format.word(start)).ashr(format.exponent_shift());
        (self.with_word(word - (exponent << format.exponent_shift())), exponent.convert_signed(self.ty()))
    }

    fn is_between(self, low: f64, high: f64) -> Expr<'b> {
        let (low, high) = (self.format().word(low), self.format().word(high));
        (self.word() - low).ult(high - low)
    }

    fn coarse_magnitude(self) -> Expr<'b> {
        // On LLVM's own `fabs` of an integer's bits the back end spends an instruction; this one is free.
        if is_float(self) {
            self.abs()
        } else {
            for_type("fabs", &[self.word().bitcast(self.builder.module().float())])
        }
    }

    fn is_smaller_than(self, limit: f64) -> Expr<'b> {
        self.coarse_magnitude().lt(self.format().coarse(limit))
    }

    fn is_larger_than(self, limit: f64) -> Expr<'b> {
        self.coarse_magnitude().gt(self.format().coarse(limit))
    }

    fn stays_clear_of(self, limit: f64) -> Expr<'b> {
        // The coarse form of a very small double is a subnormal float, which the function may flush.
        !self.coarse_magnitude().lt(self.format().coarse(limit).max(f32::MIN_POSITIVE.into()))
    }

    fn approximate(self, instruction: Approximation) -> Expr<'b> {
        let result = for_type(&format!("{instruction}.approx.ftz"), &[self]);
        if is_float(self) { result } else { self.like(0.0).with_word(result.word()) }
    }
}

/// `1 / d` to about a unit in the last place, for `d` near 1. A constant folds.
pub fn reciprocal(d: Expr) -> Expr {
    if d.value.is_constant() {
        return 1.0 / d;
    }
    let seed = d.approximate(Approximation::Rcp);
    if is_float(d) { seed } else { refine_reciprocal(d, seed) }
}

/// Triples the good bits of a reciprocal.
pub fn refine_reciprocal<'b>(d: Expr<'b>, seed: Expr<'b>) -> Expr<'b> {
    let error = (-d).fma(seed, 1.0);
    seed.fma(error.fma(error, error), seed)
}

/// The correctly rounded root of a finite number well above the underflow threshold.
pub fn positive_square_root(x: Expr) -> Expr {
    let mut inverse = x.approximate(Approximation::Rsqrt);
    if !is_float(x) {
        let error = (-x).fma(inverse * inverse, 1.0);
        inverse = error.fma(0.375, 0.5).fma(inverse * error, inverse);
    }
    let (rough, half_inverse) = (x * inverse, inverse.scaled(x.builder.i32(-1)));
    (-rough).fma(rough, x).fma(half_inverse, rough)
}

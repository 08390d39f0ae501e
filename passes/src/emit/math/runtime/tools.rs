//! What the runtime's functions are built from.

use crate::llvm::{Expr, Type};
pub use crate::tables::float_formats::{Format, two_to};
use crate::tables::math::MathFunction;
use std::f64::consts;

/// A positive constant as the nearest double and the nearest double to what is left.
pub type Constant = (f64, f64);

pub const LN_2: Constant = (consts::LN_2, 2.3190468138462996e-17);
pub const LN_10: Constant = (consts::LN_10, -2.1707562233822494e-16);
pub const LOG2_E: Constant = (consts::LOG2_E, 2.0355273740931033e-17);
pub const LOG10_E: Constant = (consts::LOG10_E, 1.098319650216765e-17);
pub const ONE_OVER_PI: Constant = (consts::FRAC_1_PI, -1.9678676675182486e-17);

pub fn format(x: Expr) -> Format {
    Format::of(x.ty().kind())
}

/// Another function of the table.
pub fn call<'b>(name: &str, arguments: &[Expr<'b>]) -> Expr<'b> {
    super::apply(MathFunction::named(name).expect("the table has the function"), arguments[0].ty(), arguments)[0]
}

/// A branch, or only the side that a constant condition takes.
pub fn branch<'b, const N: usize>(
    condition: Expr<'b>,
    then: impl FnOnce() -> [Expr<'b>; N],
    otherwise: impl FnOnce() -> [Expr<'b>; N],
) -> [Expr<'b>; N] {
    match condition.value.as_int() {
        Some(0) => otherwise(),
        Some(_) => then(),
        None => condition.builder.branch(condition, then, otherwise),
    }
}

/// The same, for a condition that seldom holds.
pub fn rarely<'b, const N: usize>(
    condition: Expr<'b>,
    then: impl FnOnce() -> [Expr<'b>; N],
    otherwise: impl FnOnce() -> [Expr<'b>; N],
) -> [Expr<'b>; N] {
    match condition.value.as_int() {
        Some(_) => branch(condition, then, otherwise),
        None => condition.builder.rarely(condition, then, otherwise),
    }
}

/// Selects both parts of a complex number.
pub fn choose<'b>(condition: Expr<'b>, then: [Expr<'b>; 2], otherwise: [Expr<'b>; 2]) -> [Expr<'b>; 2] {
    [0, 1].map(|part| condition.select(then[part], otherwise[part]))
}

pub fn bits(x: Expr) -> Expr {
    x.bitcast(x.builder.module().int(format(x).width))
}

pub fn sign_bit(x: Expr) -> Expr {
    bits(x).lt(0)
}

pub fn is_finite(x: Expr) -> Expr {
    x.abs().lt(f64::INFINITY)
}

pub fn is_infinite(x: Expr) -> Expr {
    x.abs().eq(f64::INFINITY)
}

pub fn is_odd(n: Expr) -> Expr {
    (n & 1).ne(0)
}

pub fn nan_if<'b>(condition: Expr<'b>, otherwise: Expr<'b>) -> Expr<'b> {
    condition.select(otherwise.like(f64::NAN), otherwise)
}

/// Converts an exponent. One that does not fit stays huge and keeps its sign and parity.
pub fn saturate<'b>(n: Expr<'b>, to: Type<'b>) -> Expr<'b> {
    if n.ty().int_width() <= to.int_width() {
        return n.convert(to);
    }
    let limit = i64::MAX >> (64 - to.int_width().expect("it is an integer type"));
    ((n.max(-limit - 1).min(limit) & -2) | (n & 1)).convert(to)
}

/// A constant as two positive numbers of `x`'s type, so that products with them agree on zeros and infinities.
pub fn split(x: Expr, (high, low): Constant) -> (f64, f64) {
    let kept = f64::from_bits((high.to_bits() - u64::from(low < 0.0)) & (u64::MAX << (53 - format(x).digits)));
    (kept, (high - kept) + low)
}

/// A product with one rounding that counts.
pub fn times(x: Expr, factor: Constant) -> Expr {
    let (high, low) = split(x, factor);
    x.fma(high, x * low)
}

/// A rounded sum and its exact error.
pub fn two_sum<'b>(a: Expr<'b>, b: Expr<'b>) -> [Expr<'b>; 2] {
    let sum = a + b;
    let from_b = sum - a;
    [sum, (a - (sum - from_b)) + (b - from_b)]
}

//! `pow(x, y)` as `exp2(y log2(x))`, with the logarithm to more than full precision.
//!
//! The logarithm depends on `x` alone, so powers of one base share it, a loop hoists it, and a constant folds it.

use super::fast_path::{self, with_detour};
use super::site::Site;
use crate::emit::toolkit::{Real, Whole, reciprocal};
use crate::llvm::Expr;
use crate::tables::float_formats::two_to;
use crate::tables::polynomials::{EXP2, LN_2, LOG2, TWO_OVER_LN_2};
use crate::tables::ptx_words::Approximation;
use std::f64::consts::FRAC_1_SQRT_2;

/// The most that the low part of a logarithm can be.
const GREATEST_LOW: f64 = 0.005;

/// Up to this exponent, the 2^-22 that PTX allows `lg2` costs under 2 ULP, which leaves `ex2` its own 2.
const ROUGH_LOGARITHM_LIMIT: f64 = 0.5625;

/// Up to this exponent, the low part's share of the product stays in the range of the `EXP2` polynomial.
const UNNORMALISED_LIMIT: f64 = 4.0;

/// `log2(x)` as `high + low`, where `low` holds the series' higher terms and a few roundings of its own size.
#[derive(Clone, Copy)]
struct Logarithm<'b> {
    high: Expr<'b>,
    low: Expr<'b>,
}

impl<'b> Logarithm<'b> {
    fn of(x: Expr<'b>) -> Self {
        let (format, (m, exponent)) = (x.format(), x.split(FRAC_1_SQRT_2));
        let &[scale, scale_low] = format.pick(&TWO_OVER_LN_2) else { unreachable!() };
        let (f, inverse) = (m - 1.0, reciprocal(m + 1.0));
        let s = f * inverse;
        let s_low = (-s).fma(f, s.fma(-2.0, f)) * inverse;
        let z = s * s;

        let high = s.fma(scale, exponent);
        let small = s_low.fma(z.fma(scale, scale), s.fma(scale, exponent - high));
        Logarithm { high, low: s.fma(z.fma(z.polynomial(format.pick(&LOG2)), scale_low), small) }
    }

    fn normalised(self) -> Self {
        let high = self.high + self.low;
        Logarithm { high, low: self.low - (high - self.high) }
    }

    /// `y` times the logarithm, as a whole number and what is left.
    fn times(self, y: Expr<'b>) -> (Whole<'b>, Expr<'b>) {
        let whole = self.high.nearest_whole(y);
        (whole, y.fma(self.low, y.fma(self.high, -whole.real)))
    }
}

/// The greatest `|y * low|` for which the roundings in `low` stay within the bound.
fn low_budget(site: &Site) -> f64 {
    if site.is_float() { 0.25 } else { 0.15 }
}

/// `2^f` for `|f| <= 0.52`, within 0.9 ULP.
fn exp2(f: Expr) -> Expr {
    f.fma(f.fma(f.polynomial(f.format().pick(&EXP2)), f.format().pick(&LN_2)[0]), 1.0)
}

/// The same with under 0.2 ULP of error before the last rounding, which leaves room for exact results to stay exact.
fn careful_exp2(f: Expr) -> Expr {
    let &[ln_2, ln_2_low] = f.format().pick(&LN_2) else { unreachable!() };
    let linear = f.fma(ln_2, 1.0);
    let curve = f.fma(f.polynomial(f.format().pick(&EXP2)), ln_2_low);
    linear + f.fma(curve, f.fma(ln_2, 1.0 - linear))
}

/// Exponents for which only powers of two have exact results: `3^(2^k)` must fit for `x^(n/2^k)` to have others.
pub fn constant_exponent_applies(site: &Site) -> bool {
    let (finest, limit) = if site.is_float() { (8.0, low_budget(site) / GREATEST_LOW) } else { (32.0, 30.0) };
    site.operands[1].constant.is_some_and(|y| y.abs() <= limit && (y * finest).fract() != 0.0)
}

pub fn constant_exponent<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, y, size) = (operands[0], operands[1], site.operands[1].constant.expect("the rule applies").abs());
    let logarithm = if site.is_float() && size <= ROUGH_LOGARITHM_LIMIT {
        let (m, exponent) = x.split(FRAC_1_SQRT_2);
        Logarithm { high: exponent, low: m.approximate(Approximation::Lg2) }
    } else if site.is_float() {
        Logarithm::of(x)
    } else if size <= UNNORMALISED_LIMIT {
        Logarithm::of(magnitude(site, x))
    } else {
        Logarithm::of(magnitude(site, x)).normalised()
    };
    let (whole, fraction) = logarithm.times(y);
    let fast =
        if site.is_float() { fraction.approximate(Approximation::Ex2) } else { exp2(fraction) }.scaled(whole.int);

    let limit = two_to((f64::from(site.format.max_exponent - 3) / size.max(1.0)) as i32);
    with_detour(site, operands, fast, &[fast_path::between(site, operands, 0, 1.0 / limit, limit)])
}

/// The exponent of a constant base such as 2, 4 or 0.5, where multiplying by it is exact.
fn binary_logarithm(site: &Site) -> Option<f64> {
    let base = site.operands[0].constant?;
    (0..5).flat_map(|k| [1 << k, -(1 << k)]).find(|&exponent| two_to(exponent) == base).map(f64::from)
}

pub fn binary_base_applies(site: &Site) -> bool {
    binary_logarithm(site).is_some()
}

pub fn binary_base<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let exponent = operands[1] * binary_logarithm(site).expect("the rule applies");
    if site.is_float() {
        // The instruction flushes subnormal results, and the one that keeps them misses exact ones.
        let is_tiny = exponent.lt(-126.0);
        let power = is_tiny.select(exponent + 24.0, exponent).approximate(Approximation::Ex2);
        return is_tiny.select(power * two_to(-24), power);
    }
    let whole = exponent.nearest_whole(1.0);
    let fast = exp2(exponent - whole.real).scaled(whole.int);
    with_detour(site, operands, fast, &[Some(exponent.is_smaller_than(f64::from(site.format.max_exponent - 3)))])
}

/// Not where the fast path could never be taken.
pub fn applies(site: &Site) -> bool {
    site.operands[0].constant.is_none_or(f64::is_normal) && site.operands[1].constant.is_none_or(f64::is_finite)
}

/// The base without its sign, in the one form that all powers of it share.
fn magnitude<'b>(site: &Site, x: Expr<'b>) -> Expr<'b> {
    if site.operands[0].range.low < 0.0 { x.with_word(x.word() & i64::from(i32::MAX)) } else { x }
}

pub fn build<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, y, format) = (operands[0], operands[1], site.format);
    let base = magnitude(site, x);
    let logarithm = Logarithm::of(base);
    let (whole, fraction) = logarithm.normalised().times(y);
    let mut fast = careful_exp2(fraction).scaled(whole.int);

    let mut tests = vec![Some(base.is_between(format.least_normal(), two_to(format.max_exponent)))];
    let greatest_whole = f64::from(format.max_exponent - 3);
    if site.operands[0].is_loop_invariant || site.operands[0].constant.is_some() {
        // Both limits as one on `y`, which leaves the loop with the logarithm.
        let steepness = logarithm
            .normalised()
            .high
            .abs()
            .fma(1.0 / greatest_whole, two_to(-60))
            .max(logarithm.low.abs() * (1.0 / low_budget(site)));
        tests.push(Some(y.coarse_magnitude().lt((1.0 / steepness).coarse_magnitude())));
    } else {
        tests.push(Some(whole.real.is_smaller_than(greatest_whole)));
        let may_pass_budget = site.operands[1].range.magnitude() * GREATEST_LOW > low_budget(site);
        tests.push(may_pass_budget.then(|| (y * logarithm.low).is_smaller_than(low_budget(site))));
    }
    if site.operands[0].range.low < 0.0 {
        let nearest = y.nearest_whole(1.0);
        let is_whole = nearest.real.eq(y) & y.is_smaller_than(two_to(format.digits - 3));
        tests.push(Some(x.word().sge(0) | is_whole));
        fast = fast.with_word(fast.word() | (x.word() & (nearest.int << 31)));
    }
    with_detour(site, operands, fast, &tests)
}

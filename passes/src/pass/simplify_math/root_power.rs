//! `pow(x, k/q)` for halves, thirds, quarters and negative whole numbers.
//!
//! The GPU gives a rough `w ≈ x^(-1/q)`. With `k/q = a - n/q` and `ε = 1 - x w^q`, the power is exactly
//! `x^a w^n (1 - ε)^(-n/q)`, and the last factor is a short series. The products keep their rounding errors, so
//! an exact result stays exact.

use super::fast_path::{self, with_detour};
use super::site::Site;
use crate::emit::toolkit::{Pair, Real, positive_square_root, power};
use crate::llvm::Expr;
use crate::tables::float_formats::two_to;
use crate::tables::ptx_words::Approximation;
use std::f64::consts::LN_2;

const GREATEST_EXPONENT: f64 = 16.0;

/// A cube root starts from float instructions.
const CUBE_ROOT_RANGE: i32 = 120;

struct Fraction {
    a: u32,
    n: u32,
    q: u32,
    /// The exponent less `k/q`, which a third misses by its rounding.
    excess: f64,
}

fn fraction(site: &Site) -> Option<Fraction> {
    let exponent = site.operands[1].constant.filter(|exponent| exponent.abs() <= GREATEST_EXPONENT)?;
    let (k, q) = [1.0, 2.0, 3.0, 4.0]
        .map(|q| ((exponent * q).round(), q))
        .into_iter()
        .find(|(k, q)| site.format.round(k / q) == exponent)?;
    let a = (k / q).ceil().max(0.0);
    let (n, excess) = (a * q - k, exponent.mul_add(q, -k) / q);
    (n > 0.0).then_some(Fraction { a: a as u32, n: n as u32, q: q as u32, excess })
}

/// Two roundings add up to 1.5 ULP and three to 2.5, and none happens where the power is exact.
pub fn with_square_root_applies(site: &Site) -> bool {
    site.operands[1].constant.is_some_and(|y| y == 0.5 || y == 1.5 || (y == 2.5 && site.is_float()))
}

pub fn with_square_root<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, whole) = (operands[0], site.operands[1].constant.expect("the rule applies") as u32);
    let root = positive_square_root(x);
    let fast = if whole == 0 { root } else { power(x, whole) * root };
    let limit = two_to(-site.least_safe_exponent() / whole.max(1) as i32);
    with_detour(site, operands, fast, &[fast_path::between(site, operands, 0, 1.0 / limit, limit)])
}

pub fn applies(site: &Site) -> bool {
    fraction(site).is_some()
}

pub fn build<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, format) = (operands[0], site.format);
    let Fraction { a, n, q, excess } = fraction(site).expect("the rule applies");
    let (w, log2_x, error_exponent) = seed(site, x, q);
    let base = Pair::short(x, site.operands[0].range.digits.min(format.digits));

    let inverse = w.power(q);
    let epsilon = (-x).fma(inverse.high, 1.0);
    let epsilon = inverse.low.map_or(epsilon, |low| (-x).fma(low, epsilon));
    let slope = epsilon.polynomial(&series(f64::from(n) / f64::from(q), error_exponent, format.digits));
    let mut correction = epsilon * slope;
    if let Some(log2_x) = log2_x {
        correction = epsilon.fma(slope, log2_x * (excess * LN_2));
    }

    let rough = if a == 0 { w.power(n) } else { base.power(a).times(w.power(n)) };
    let fast = match rough.low {
        Some(low) => rough.high + rough.high.fma(correction, low),
        None => rough.high.fma(correction, rough.high),
    };

    // Every factor must keep its error term.
    let steepest = f64::from(a).max(f64::from(n) / f64::from(q)).max(1.0);
    let reach = (f64::from(-site.least_safe_exponent() - 4) / steepest) as i32;
    let limit = two_to(if q == 3 { reach.min(CUBE_ROOT_RANGE) } else { reach });
    let ordinary = fast_path::between(site, operands, 0, 1.0 / limit, limit);
    // A whole power takes negative numbers too.
    let ordinary =
        ordinary.map(|test| if q == 1 { x.is_smaller_than(limit) & x.stays_clear_of(1.0 / limit) } else { test });
    with_detour(site, operands, fast, &[ordinary])
}

/// `w`, a rough `log2(x)` for a cube root, and `log2` of the greatest `ε`.
fn seed<'b>(site: &Site, x: Expr<'b>, q: u32) -> (Pair<'b>, Option<Expr<'b>>, i32) {
    let digits = if site.is_float() { 24 } else { 21 };
    match q {
        1 => (Pair::short(x.approximate(Approximation::Rcp), digits), None, -19),
        2 => (Pair::short(x.approximate(Approximation::Rsqrt), digits), None, -18),
        3 => {
            let log2_x = x.convert(x.builder.module().float()).approximate(Approximation::Lg2);
            let w = (log2_x * (-1.0 / 3.0)).approximate(Approximation::Ex2).convert(x.ty());
            (Pair::short(w, 24), Some(log2_x.convert(x.ty())), -15)
        }
        _ => (
            Pair::short((x * x.approximate(Approximation::Rsqrt)).approximate(Approximation::Rsqrt), digits),
            None,
            -17,
        ),
    }
}

/// The terms of `((1 - ε)^-power - 1) / ε` that reach a sixteenth of the last place.
fn series(power: f64, error_exponent: i32, digits: i32) -> Vec<f64> {
    let terms = (1..).scan(1.0, |term, order| {
        *term *= (power + f64::from(order - 1)) / f64::from(order);
        Some((*term, order))
    });
    terms
        .take_while(|&(term, order)| term * two_to(error_exponent * order) > two_to(-digits - 4))
        .map(|it| it.0)
        .collect()
}

//! `pow(x, n)` for a positive whole constant, with no branch.

use super::site::Site;
use crate::emit::toolkit::{Pair, power};
use crate::llvm::{Expr, FastMath};
use crate::tables::math::Math;

/// Beyond this, products near the underflow threshold lose their error terms.
const GREATEST_EXPONENT: f64 = 64.0;

fn exponent(site: &Site) -> Option<i32> {
    site.operands[1].constant.filter(|n| n.fract() == 0.0 && n.abs() <= GREATEST_EXPONENT).map(|n| n as i32)
}

pub fn plain_applies(site: &Site) -> bool {
    // The roundings of x⁴ add up to 1.92 ULP, and those of x⁶ to 3.92. A float's square is exact as a double.
    let within_bound = if site.is_float() { 6 } else { 4 };
    // powi promises no more than repeated multiplication.
    let any_error = site.operation.is(Math::Powi) || site.flags.contains(FastMath::AFN);
    exponent(site).is_some_and(|n| any_error || (-1..=within_bound).contains(&n))
}

pub fn plain<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, n) = (operands[0], exponent(site).expect("the rule applies"));
    // A finite result may be the reciprocal of an infinite product.
    x.builder.set_fast_math(site.flags - FastMath::REASSOC - if n < 0 { FastMath::NINF } else { FastMath::empty() });
    let product = || power(x, n.unsigned_abs());
    match n {
        0 => x.like(1.0),
        1.. => product(),
        _ => 1.0 / product(),
    }
}

pub fn compensated_applies(site: &Site) -> bool {
    exponent(site).is_some_and(|n| n > 4) && !site.flushes_to_zero
}

/// All but the last product are compensated. That leaves two roundings, which add up to 1.92 ULP at most.
pub fn compensated<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, n) = (operands[0], exponent(site).expect("the rule applies") as u32);
    if n % 2 == 1 {
        return x * rounded_power(site, x, n - 1).abs();
    }
    let half = rounded_power(site, x, n / 2);
    half * half
}

/// `x^n` to half a unit in the last place. A zero or an infinity may have either sign.
fn rounded_power<'b>(site: &Site, x: Expr<'b>, n: u32) -> Expr<'b> {
    let range = site.operands[0].range;
    let base = Pair::short(x, range.digits.min(site.format.digits));
    let factor = base.power(if n % 2 == 1 { n - 1 } else { n / 2 });
    let product = if n % 2 == 1 { factor.times_rounded(base) } else { factor.squared_rounded() };
    if range.magnitude().log2() * f64::from(n) < f64::from(site.format.max_exponent) {
        return product;
    }
    // The error term of an infinite factor is NaN.
    product.is_nan().select(factor.high, product)
}

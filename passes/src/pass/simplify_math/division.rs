//! Division and `fmod` from a reciprocal that is known or reused, with the same bits.

use super::fast_path::with_detour;
use super::site::Site;
use crate::emit::toolkit::Real;
use crate::llvm::{Expr, FastMath};
use crate::tables::float_formats::{Format, two_to};

/// With either flag, LLVM has a cheaper way of its own.
pub fn must_be_exact(site: &Site) -> bool {
    !site.flags.contains(FastMath::ARCP) && site.is_precise()
}

/// `1 / divisor` as two numbers of one sign, if `x * high + x * low` is the right quotient for every ordinary `x`.
fn reciprocal_pieces(site: &Site) -> Option<(f64, f64)> {
    let (format, divisor) = (site.format, site.operands[1].constant?);
    let size = divisor.abs();
    if !(1.0 / moderate(format)..moderate(format)).contains(&size) {
        return None;
    }
    let mut high = format.round(1.0 / size);
    if high.mul_add(size, -1.0) > 0.0 {
        high = if site.is_float() { (high as f32).next_down().into() } else { high.next_down() };
    }
    let low = format.round(-high.mul_add(size, -1.0) / size);
    let is_right = |x: f64| match format.is_float() {
        true => (x as f32).mul_add(high as f32, (x * low) as f32) == (x / size) as f32,
        false => x.mul_add(high, x * low) == x / size,
    };
    let signed = (high.copysign(divisor), low.copysign(divisor));
    (low != 0.0 && hardest_dividends(format, size).into_iter().all(is_right)).then_some(signed)
}

/// Divisors further than this from 1 leave too few dividends on the fast path.
fn moderate(format: Format) -> f64 {
    two_to(format.max_exponent / 4)
}

/// The whole numbers `X` of full length whose quotient lies so near a rounding boundary that two products may miss it.
///
/// With the divisor scaled to a whole number `Y`, these solve `X 2^shift ≡ d (mod Y)` for a small `d`.
fn hardest_dividends(format: Format, divisor: f64) -> Vec<f64> {
    const NEAREST_SAFE: i64 = 32;
    let y = (divisor.to_bits() as i64 & ((1 << 52) - 1) | 1 << 52) >> (53 - format.digits);
    let (twos, odd) = (y.trailing_zeros(), y >> y.trailing_zeros());
    let (least, reach) = (1i64 << (format.digits - 1), (NEAREST_SAFE - 1) >> twos);
    let mut dividends = Vec::new();
    for d in (-reach..=reach).filter(|&d| d != 0) {
        for shift in [format.digits, format.digits + 1] {
            let residue = (twos as i32..shift).fold(d.rem_euclid(odd), |r, _| (r + (r & 1) * odd) / 2);
            let first = least + (residue - least).rem_euclid(odd);
            dividends.extend((first..2 * least).step_by(odd as usize).map(|x| x as f64));
        }
    }
    dividends
}

pub fn by_constant_applies(site: &Site) -> bool {
    must_be_exact(site) && reciprocal_pieces(site).is_some()
}

/// Zeros, infinities and NaNs come out right by themselves. Only a product that underflows needs the division.
pub fn by_constant<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, (high, low)) = (operands[0], reciprocal_pieces(site).expect("the rule applies"));
    let least = two_to(2 - site.format.max_exponent - low.abs().log2().floor() as i32).max(site.format.least_normal());
    let ordinary = (site.operands[0].range.least_magnitude < least).then(|| x.stays_clear_of(least));
    with_detour(site, operands, x.fma(high, x * low), &[ordinary])
}

pub fn by_reciprocal_applies(site: &Site) -> bool {
    let (dividend, divisor) = (&site.operands[0], &site.operands[1]);
    let pays = match divisor.constant {
        // LLVM multiplies by the reciprocal of a power of two.
        Some(constant) => constant.is_normal() && !is_power_of_two(constant),
        None => divisor.is_loop_invariant || divisor.sharers >= if site.is_float() { 6 } else { 3 },
    };
    pays && must_be_exact(site) && dividend.constant.is_none_or(|constant| constant.abs() != 1.0)
}

/// One correction of the product with a correctly rounded reciprocal gives the correctly rounded quotient
/// (Brisebarre, Muller and Raina, 2004), as long as nothing underflows.
pub fn by_reciprocal<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, divisor, format) = (operands[0], operands[1], site.format);
    let reciprocal = 1.0 / divisor;
    let rough = x * reciprocal;
    let fast = (-rough).fma(divisor, x).fma(reciprocal, rough);

    // The quotient must be normal, and large enough for the remainder to be exact. An overflow makes it NaN.
    let least = (reciprocal.abs() * two_to(site.least_safe_exponent())).max(4.0 * format.least_normal());
    let least = reciprocal.abs().ge(2.0 * format.least_normal()).select(least, f64::NAN);
    with_detour(site, operands, fast, &[Some(fast.coarse_magnitude().gt(least.coarse_magnitude()))])
}

/// A smaller divisor could make the quotient overflow.
pub fn binary_fmod_applies(site: &Site) -> bool {
    site.operands[1]
        .constant
        .is_some_and(|divisor| (1.0..moderate(site.format)).contains(&divisor) && is_power_of_two(divisor))
}

pub fn binary_fmod<'b>(_: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, divisor) = (operands[0], operands[1]);
    (x * (1.0 / divisor)).apply("llvm.trunc", &[]).fma(-divisor, x).copysign(x)
}

fn is_power_of_two(value: f64) -> bool {
    value.to_bits() << 12 == 0
}

/// The nearest whole quotient is right or one too large, and either leaves an exact remainder.
pub fn fmod<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, format) = (operands[0], site.format);
    let (dividend, divisor) =
        (x.abs(), site.operands[1].constant.map_or_else(|| operands[1].abs(), |it| x.like(it.abs())));
    let reciprocal = 1.0 / divisor;
    let nearest = dividend.nearest_whole(reciprocal).real;
    let rest = (-nearest).fma(divisor, dividend);
    let fast = rest.word().slt(0).select(rest + divisor, rest).copysign(x);

    let limit = two_to(format.digits - 3);
    let (least, greatest) = (two_to(site.least_safe_exponent()), two_to(format.max_exponent - 2));
    let is_small = site.operands[0].range.magnitude() < limit * site.operands[1].constant.map_or(0.0, f64::abs);
    let small_quotient = (!is_small).then(|| nearest.is_smaller_than(limit));
    with_detour(site, operands, fast, &[small_quotient, Some(divisor.is_between(least, greatest))])
}

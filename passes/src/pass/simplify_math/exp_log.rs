//! `exp` and `log`, where they beat libdevice's.

use super::fast_path::{self, with_detour};
use super::site::Site;
use crate::emit::toolkit::{Real, reciprocal};
use crate::llvm::Expr;
use crate::tables::float_formats::two_to;
use crate::tables::polynomials::{EXP, LN_2, LOG, LOG_DIRECT};
use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// libdevice's `expf` has no branch and nothing to spare.
pub fn exp_applies(site: &Site) -> bool {
    !site.is_float()
}

/// Underflow is common, as in any Gaussian, so it takes no branch: the result is built too large and scaled down.
pub fn exp<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (mut x, format, range) = (operands[0], site.format, site.operands[0].range);
    let may_underflow = range.low < -707.0;
    let (headroom, limit) = if may_underflow { (two_to(64), 660.0) } else { (1.0, 707.0) };
    let ordinary = (range.may_be_nan || range.high >= limit).then(|| x.lt(limit));
    if may_underflow {
        x = x.with_word(x.word().umin(format.word(-746.0)));
    }
    let whole = x.nearest_whole(LOG2_E);
    let r = format.pick(&LN_2).iter().fold(x, |rest, &piece| whole.real.fma(-piece, rest));
    let terms: Vec<_> = [&[1.0, 1.0], format.pick(&EXP)].concat().iter().map(|term| term * headroom).collect();
    with_detour(site, operands, r.polynomial(&terms).scaled(whole.int) * (1.0 / headroom), &[ordinary])
}

pub fn log_applies(site: &Site) -> bool {
    site.is_precise()
}

pub fn log<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, format, range) = (operands[0], site.format, site.operands[0].range);
    let fast = if site.is_float() { float_log(x) } else { double_log(x) };
    if range.low >= format.least_normal() && (range.may_be_nan || range.high > format.greatest()) {
        // Infinity and NaN are their own logarithms.
        return x.le(format.greatest()).select(fast, x);
    }
    with_detour(
        site,
        operands,
        fast,
        &[fast_path::between(site, operands, 0, format.least_normal(), two_to(format.max_exponent + 1))],
    )
}

fn float_log(x: Expr) -> Expr {
    let (m, exponent) = x.split(2.0 / 3.0);
    let f = m - 1.0;
    exponent.fma(x.format().pick(&LN_2)[0], (f * f.polynomial(x.format().pick(&LOG_DIRECT))).fma(f, f))
}

/// `ln(1 + f) = f - s (f - s² P(s²))` with `s = f / (2 + f)`, in which the error of `s` is a small term's.
fn double_log(x: Expr) -> Expr {
    let &[ln_2, ln_2_low] = x.format().pick(&LN_2) else { unreachable!() };
    let (m, exponent) = x.split(FRAC_1_SQRT_2);
    let f = m - 1.0;
    let s = f * reciprocal(m + 1.0);
    let z = s * s;
    let small = s.fma(z.fma(z.polynomial(x.format().pick(&LOG)), -f), exponent * ln_2_low);
    exponent.fma(ln_2, f + small)
}

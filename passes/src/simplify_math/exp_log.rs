//! `exp` and `log`, where they beat libdevice's.

use super::guard::{self, guarded};
use super::real::{Real, reciprocal, two_to};
use super::site::Site;
use crate::llvm::Expr;
use crate::tables::polynomials::{EXP, LN_2, LOG, LOG_DIRECT};
use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// libdevice's `exp` has nothing to spare but its test for overflow and underflow, and `expf` not even that.
pub fn exp_applies(site: &Site) -> bool {
    let range = site.operands[0].range;
    !site.is_float() && !range.may_be_nan && range.magnitude() < 707.0
}

pub fn exp<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let whole = operands[0].nearest_whole(LOG2_E);
    let r = site.format.pick(&LN_2).iter().fold(operands[0], |rest, &piece| whole.real.fma(-piece, rest));
    r.fma(r.fma(r.polynomial(site.format.pick(&EXP)), 1.0), 1.0).scaled(whole.int)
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
    guarded(
        site,
        operands,
        fast,
        &[guard::between(site, operands, 0, format.least_normal(), two_to(format.max_exponent + 1))],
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

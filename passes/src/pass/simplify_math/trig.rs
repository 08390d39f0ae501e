//! `sin` and `cos`.
//!
//! Each computes both polynomials and picks one, which costs less than picking coefficients. So the sine and the
//! cosine of one value are the same code up to their last steps, and LLVM merges it.

use super::fast_path::with_detour;
use super::site::Site;
use crate::emit::toolkit::Real;
use crate::llvm::Expr;
use crate::tables::float_formats::two_to;
use crate::tables::math::Math;
use crate::tables::polynomials::{COS, HALF_PI, SIN};
use std::f64::consts::{FRAC_2_PI, FRAC_PI_4};

pub fn build<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, range, is_sine) = (operands[0], site.operands[0].range, site.operation.is(Math::Sin));
    if range.magnitude() <= FRAC_PI_4 {
        return if is_sine { sine(x) } else { cosine(x) };
    }
    let quadrant = x.nearest_whole(FRAC_2_PI);
    let reduced = site.format.pick(&HALF_PI).iter().fold(x, |rest, &piece| quadrant.real.fma(-piece, rest));
    let (sine, cosine, is_odd) = (sine(reduced), cosine(reduced), (quadrant.int & 1).ne(0));
    let (value, half_turns) = match is_sine {
        true => (is_odd.select(cosine, sine), quadrant.int),
        false => (is_odd.select(sine, cosine), quadrant.int + 1),
    };
    let fast = value.with_word(value.word() ^ ((half_turns << 30) & i64::from(i32::MIN)));

    // Three pieces of π/2 are enough up to here. A NaN passes through by itself.
    let limit = two_to(if site.is_float() { 17 } else { 31 });
    with_detour(site, operands, fast, &[(range.magnitude() >= limit).then(|| x.is_smaller_than(limit))])
}

fn sine(r: Expr) -> Expr {
    let z = r * r;
    // Adding +0 makes the factor +0 for a zero, whose sign then survives.
    z.fma(z.polynomial(r.format().pick(&SIN)), 0.0).fma(r, r)
}

fn cosine(r: Expr) -> Expr {
    let z = r * r;
    z.fma(z.fma(z.polynomial(r.format().pick(&COS)), -0.5), 1.0)
}

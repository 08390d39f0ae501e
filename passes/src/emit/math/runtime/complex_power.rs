//! `cpow(z, w)` as `exp(w log(z))`.
//!
//! An absolute error in that exponent is a relative one in the result, so the exponent needs more than full precision.
//! A float's is worked out in doubles. A double's is worked out in pairs of them, to about 75 bits.

use super::call;
use super::complex::{self, Complex, larger_part, multiply};
use super::{complex_inverse, parts};
use crate::emit::toolkit::{Pair, branch, choose, is_finite, two_sum};
use crate::llvm::{Expr, TypeKind};
use crate::tables::float_formats::two_to;
use crate::tables::math::Math;
use crate::tables::split_constants::{HALF_PI, LN_2};

/// The terms of the logarithm's series that count, each at most 0.22 times the one before.
const TERMS: i32 = 35;
/// The rounding errors of the later ones do not count.
const PAIRED_TERMS: i32 = 11;

pub fn pow<'b>(z: Complex<'b>, w: Complex<'b>) -> Complex<'b> {
    let (real, double) = (z[0].ty(), z[0].builder.module().double());
    let (z, w) = (z.map(|part| part.convert(double)), w.map(|part| part.convert(double)));
    let rough = multiply(w, complex_inverse::log(z));
    let power = if real.kind() == TypeKind::Double {
        // With an infinity or a NaN anywhere, Annex G's special cases decide.
        let is_finite = is_finite(rough[0]) & is_finite(rough[1]);
        let needs_more = is_finite & larger_part(rough).gt(0.125);
        let precise = || {
            let [re, im] = product(w.map(Pair::of), log(z));
            [re.high, im.high, re.low_or_zero(), im.low_or_zero()]
        };
        let zero = rough[0].like(0.0);
        let [re, im, re_low, im_low] = branch(needs_more, precise, || [rough[0], rough[1], zero, zero]);
        let [x, y] = complex::exp([re, im]);
        let corrected = [x.fma(re_low, (-y).fma(im_low, x)), y.fma(re_low, x.fma(im_low, y))];
        // A zero keeps its sign, and an overflow stays one. Far round the circle no correction is small.
        let is_small = im_low.abs().lt(two_to(-20));
        [(x, corrected[0]), (y, corrected[1])]
            .map(|(part, better)| (is_small & part.ne(0.0) & better.abs().lt(f64::INFINITY)).select(better, part))
    } else {
        complex::exp(rough)
    };
    let is_zero = |[x, y]: Complex<'b>| x.eq(0.0) & y.eq(0.0);
    let (zero, one) = (z[0].like(0.0), z[0].like(1.0));
    choose(is_zero(w), [one, zero], choose(is_zero(z) & w[0].gt(0.0), [zero, zero], power)).map(|it| it.convert(real))
}

/// The logarithm of a finite number that is not zero.
fn log<'b>(z: Complex<'b>) -> [Pair<'b>; 2] {
    // Quarter turns and a power of two, both exact, bring it near 1.
    let is_steep = z[1].abs().gt(z[0].abs());
    let side = z[0].like(1.0).copysign(z[1]);
    let turns = is_steep.select(side, z[0].lt(0.0).select(side * 2.0, 0.0));
    let turned = choose(is_steep, [z[1].abs(), -z[0] * side], choose(z[0].lt(0.0), z.map(|part| -part), z));
    let [fraction, exponent] = parts::frexp(turned[0]);
    let exponent = exponent - fraction.lt(0.625).convert_unsigned(exponent.ty());
    let [x, y] = turned.map(|part| call(Math::Ldexp, &[part, -exponent]));

    // log(m) = 2 (s + s³/3 + s⁵/5 + ...) with s = (m - 1) / (m + 1).
    let (less, more) = ([Pair::of(x - 1.0), Pair::of(y)], [Pair::new(two_sum(x, x.like(1.0))), Pair::of(-y)]);
    let norm = more[0].times(more[0]).plus(more[1].times(more[1]));
    let s = product(less, more).map(|part| part.over(norm));
    let square = product(s, s);
    let tail = (PAIRED_TERMS..TERMS).rev().fold([x.like(0.0); 2], |sum, term| {
        let [re, im] = complex::product(sum, square.map(|part| part.high));
        [re + 2.0 / f64::from(2 * term + 1), im]
    });
    let series = (0..PAIRED_TERMS).rev().fold(tail.map(Pair::of), |sum, term| {
        let (odd, [re, im]) = (f64::from(2 * term + 1), product(sum, square));
        [re.plus(Pair::constant(x, (2.0 / odd, (-2.0 / odd).mul_add(odd, 2.0) / odd))), im]
    });
    let [re, im] = product(series, s);
    let multiple = |count: Expr<'b>, constant| Pair::constant(x, constant).times(Pair::of(count));
    [re.plus(multiple(exponent.convert_signed(x.ty()), LN_2)), im.plus(multiple(turns, HALF_PI))]
}

fn product<'b>([a, b]: [Pair<'b>; 2], [c, d]: [Pair<'b>; 2]) -> [Pair<'b>; 2] {
    [c.times(a).plus(d.times(b).negated()), d.times(a).plus(c.times(b))]
}

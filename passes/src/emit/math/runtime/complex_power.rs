//! `cpow(z, w)` as `exp(w log(z))`.
//!
//! An absolute error in that exponent is a relative one in the result, so the exponent needs more than full precision.
//! A float's is worked out in doubles. A double's is worked out in pairs of them, to about 75 bits.

use super::complex::{self, Complex, larger_part, multiply};
use super::tools::*;
use super::{complex_inverse, parts};
use crate::llvm::{Expr, TypeKind};

const HALF_PI: Constant = (std::f64::consts::FRAC_PI_2, 6.123233995736766e-17);

/// The terms of the logarithm's series that count, each at most 0.22 times the one before.
const TERMS: i32 = 35;
/// The rounding errors of the later ones do not count.
const WIDE_TERMS: i32 = 11;

pub fn pow<'b>(z: Complex<'b>, w: Complex<'b>) -> Complex<'b> {
    let (real, double) = (z[0].ty(), z[0].builder.module().double());
    let (z, w) = (z.map(|part| part.convert(double)), w.map(|part| part.convert(double)));
    let rough = multiply(w, complex_inverse::log(z));
    let power = if real.kind() == TypeKind::Double {
        // With an infinity or a NaN anywhere, Annex G's special cases decide.
        let is_finite = is_finite(rough[0]) & is_finite(rough[1]);
        let needs_more = is_finite & larger_part(rough).gt(0.125);
        let precise = || {
            let [re, im] = product(w.map(Wide::from), log(z));
            [re.high, im.high, re.low, im.low]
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
fn log<'b>(z: Complex<'b>) -> [Wide<'b>; 2] {
    // Quarter turns and a power of two, both exact, bring it near 1.
    let is_steep = z[1].abs().gt(z[0].abs());
    let side = z[0].like(1.0).copysign(z[1]);
    let turns = is_steep.select(side, z[0].lt(0.0).select(side * 2.0, 0.0));
    let turned = choose(is_steep, [z[1].abs(), -z[0] * side], choose(z[0].lt(0.0), z.map(|part| -part), z));
    let [fraction, exponent] = parts::frexp(turned[0]);
    let exponent = exponent - fraction.lt(0.625).convert_unsigned(exponent.ty());
    let [x, y] = turned.map(|part| call("ldexp", &[part, -exponent]));

    // log(m) = 2 (s + s³/3 + s⁵/5 + ...) with s = (m - 1) / (m + 1).
    let (less, more) = ([(x - 1.0).into(), y.into()], [Wide::sum(x, x.like(1.0)), (-y).into()]);
    let norm = more[0].times(more[0]).plus(more[1].times(more[1]));
    let s = product(less, more).map(|part| part.over(norm));
    let square = product(s, s);
    let tail = (WIDE_TERMS..TERMS).rev().fold([x.like(0.0); 2], |sum, term| {
        let [re, im] = complex::product(sum, square.map(|part| part.high));
        [re + 2.0 / f64::from(2 * term + 1), im]
    });
    let series = (0..WIDE_TERMS).rev().fold(tail.map(Wide::from), |sum, term| {
        let (odd, [re, im]) = (f64::from(2 * term + 1), product(sum, square));
        [re.plus(Wide::constant(x, (2.0 / odd, (-2.0 / odd).mul_add(odd, 2.0) / odd))), im]
    });
    let [re, im] = product(series, s);
    let multiple = |count: Expr<'b>, constant| Wide::from(count).times(Wide::constant(x, constant));
    [re.plus(multiple(exponent.convert(x.ty()), LN_2)), im.plus(multiple(turns, HALF_PI))]
}

fn product<'b>([a, b]: [Wide<'b>; 2], [c, d]: [Wide<'b>; 2]) -> [Wide<'b>; 2] {
    [a.times(c).plus(b.times(d).negated()), a.times(d).plus(b.times(c))]
}

/// A number as a double and what rounding to that took.
#[derive(Clone, Copy)]
struct Wide<'b> {
    high: Expr<'b>,
    low: Expr<'b>,
}

impl<'b> From<Expr<'b>> for Wide<'b> {
    fn from(high: Expr<'b>) -> Self {
        Wide { high, low: high.like(0.0) }
    }
}

impl<'b> Wide<'b> {
    fn constant(like: Expr<'b>, (high, low): Constant) -> Self {
        Wide { high: like.like(high), low: like.like(low) }
    }

    fn sum(a: Expr<'b>, b: Expr<'b>) -> Self {
        let [high, low] = two_sum(a, b);
        Wide { high, low }
    }

    fn negated(self) -> Self {
        Wide { high: -self.high, low: -self.low }
    }

    fn plus(self, other: Self) -> Self {
        let first = Wide::sum(self.high, other.high);
        let rest = first.low + (self.low + other.low);
        // A zero keeps its sign, which tells the side of a branch cut.
        let whole = Wide::sum(first.high, rest);
        Wide { high: rest.eq(0.0).select(first.high, whole.high), ..whole }
    }

    fn times(self, other: Self) -> Self {
        let high = self.high * other.high;
        Wide { high, low: self.high.fma(other.low, self.low.fma(other.high, self.high.fma(other.high, -high))) }
    }

    fn over(self, divisor: Self) -> Self {
        let high = self.high / divisor.high;
        let rest = self.plus(Wide::from(high).times(divisor).negated());
        Wide { high, low: rest.high / divisor.high }
    }
}

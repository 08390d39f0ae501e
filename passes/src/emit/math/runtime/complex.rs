//! Complex arithmetic and exponentials, with the special cases of C's Annex G.

use super::call;
use crate::emit::toolkit::{Real, branch, choose, is_finite, is_infinite, nan_if};
use crate::llvm::Expr;
use crate::tables::float_formats::two_to;
use crate::tables::math::Math;
use std::f64::consts::LN_2;

/// The real part, then the imaginary part.
pub type Complex<'b> = [Expr<'b>; 2];

pub fn has_infinity([x, y]: Complex) -> Expr {
    is_infinite(x) | is_infinite(y)
}

pub fn larger_part([x, y]: Complex) -> Expr {
    x.abs().max(y.abs())
}

/// Where an infinite number points: 1 for an infinite part and 0 for another, with their signs.
fn direction(z: Complex) -> Complex {
    z.map(|part| is_infinite(part).select(part.like(1.0), 0.0).copysign(part))
}

pub fn product<'b>([a, b]: Complex<'b>, [c, d]: Complex<'b>) -> Complex<'b> {
    [a * c - b * d, a * d + b * c]
}

fn conjugate([x, y]: Complex) -> Complex {
    [x, -y]
}

pub fn multiply<'b>(z: Complex<'b>, w: Complex<'b>) -> Complex<'b> {
    let plain = product(z, w);
    let recover_infinity = || {
        let overflows = has_infinity(z.map(|part| part * w[0])) | has_infinity(z.map(|part| part * w[1]));
        let without_nan = |z: Complex<'b>| z.map(|part| part.is_nan().select(part.like(0.0).copysign(part), part));
        let [tame_z, tame_w] = [z, w].map(|z| choose(has_infinity(z), direction(z), without_nan(z)));
        let infinite = product(tame_z, tame_w).map(|part| part * f64::INFINITY);
        choose(has_infinity(z) | has_infinity(w) | overflows, infinite, plain)
    };
    branch(plain[0].is_nan() & plain[1].is_nan(), recover_infinity, || plain)
}

fn quotient<'b>(z: Complex<'b>, w: Complex<'b>) -> Complex<'b> {
    let norm = w[0].fma(w[0], w[1] * w[1]);
    product(z, conjugate(w)).map(|part| part / norm)
}

pub fn divide<'b>(z: Complex<'b>, w: Complex<'b>) -> Complex<'b> {
    let reach = z[0].format().max_exponent / 3;
    let is_moderate = |z| larger_part(z).lt(two_to(reach)) & larger_part(z).gt(two_to(-reach));
    branch(is_moderate(z) & is_moderate(w), || quotient(z, w), || divide_extremes(z, w))
}

fn divide_extremes<'b>(z: Complex<'b>, w: Complex<'b>) -> Complex<'b> {
    let [z_exponent, w_exponent] = [z, w].map(|z| super::parts::frexp(larger_part(z))[1]);
    let scale = |z: Complex<'b>, exponent| z.map(|part| call(Math::Ldexp, &[part, exponent]));
    let scaled = scale(quotient(scale(z, -z_exponent), scale(w, -w_exponent)), z_exponent - w_exponent);

    let all_finite = |[x, y]: Complex<'b>| is_finite(x) & is_finite(y);
    let by_zero = z.map(|part| part * part.like(f64::INFINITY).copysign(w[0]));
    let of_infinity = product(direction(z), conjugate(w)).map(|part| part * f64::INFINITY);
    let by_infinity = product(z, conjugate(direction(w))).map(|part| part.like(0.0).copysign(part));
    let recovered = choose(has_infinity(w) & all_finite(z), by_infinity, scaled);
    let recovered = choose(has_infinity(z) & all_finite(w), of_infinity, recovered);
    let recovered = choose(w[0].eq(0.0) & w[1].eq(0.0), by_zero, recovered);
    choose(scaled[0].is_nan() & scaled[1].is_nan(), recovered, scaled)
}

pub fn project([x, y]: Complex) -> Complex {
    choose(has_infinity([x, y]), [x.like(f64::INFINITY), y.like(0.0).copysign(y)], [x, y])
}

/// A whole number whose exponential is still finite.
fn exp_limit(x: Expr) -> f64 {
    (f64::from(x.format().max_exponent) * LN_2).floor()
}

/// `factor * e^x * z` where `e^x` alone may overflow.
fn times_huge_exp<'b>(z: Complex<'b>, x: Expr<'b>, factor: f64) -> Complex<'b> {
    let limit = exp_limit(x);
    let second = (x - limit).min(limit);
    let [first, second, third] = [x.like(limit), second, x - limit - second].map(|step| call(Math::Exp, &[step]));
    z.map(|part| part * (first * factor) * second * third)
}

fn on_circle(angle: Expr) -> Complex {
    [call(Math::Cos, &[angle]), call(Math::Sin, &[angle])]
}

pub fn exp([x, y]: Complex) -> Complex {
    let circle = on_circle(y);
    let plain = || {
        let radius = call(Math::Exp, &[x]);
        circle.map(|part| part * radius)
    };
    let [re, im] = branch(x.gt(exp_limit(x)), || times_huge_exp(circle, x, 1.0), plain);
    let at_infinity = choose(x.lt(0.0), [x.like(0.0), y.like(0.0)], [x, im]);
    choose(is_infinite(x) & !is_finite(y), at_infinity, [re, y.eq(0.0).select(y, im)])
}

/// `[cosh(x) * z[0], sinh(x) * z[1]]`.
fn times_cosh_and_sinh<'b>(z: Complex<'b>, x: Expr<'b>) -> Complex<'b> {
    let huge = || times_huge_exp([z[0], z[1] * x.like(1.0).copysign(x)], x.abs(), 0.5);
    branch(x.abs().gt(exp_limit(x)), huge, || [call(Math::Cosh, &[x]) * z[0], call(Math::Sinh, &[x]) * z[1]])
}

pub fn cosh([x, y]: Complex) -> Complex {
    let [re, im] = times_cosh_and_sinh(on_circle(y), x);
    let zero = y.eq(0.0).select(y * x.like(1.0).copysign(x), 0.0);
    [(is_infinite(x) & !is_finite(y)).select(x.abs(), re), (y.eq(0.0) | (x.eq(0.0) & !is_finite(y))).select(zero, im)]
}

pub fn sinh([x, y]: Complex) -> Complex {
    let [cos, sin] = on_circle(y);
    let [im, re] = times_cosh_and_sinh([sin, cos], x);
    [((is_infinite(x) | x.eq(0.0)) & !is_finite(y)).select(x, re), y.eq(0.0).select(y, im)]
}

/// Kahan's formula, which has no cancellation.
pub fn tanh([x, y]: Complex) -> Complex {
    let tan = call(Math::Tan, &[y]);
    let secant_squared = tan.fma(tan, 1.0);
    let saturated = || {
        let decay = call(Math::Exp, &[-x.abs()]);
        let im = tan / secant_squared * 4.0 * decay * decay;
        [
            nan_if(tan.is_nan() & is_finite(x), x.like(1.0).copysign(x)),
            (tan.is_nan() & is_infinite(x)).select(y.like(0.0), im),
        ]
    };
    let plain = || {
        let sinh = call(Math::Sinh, &[x]);
        let denominator = (secant_squared * sinh).fma(sinh, 1.0);
        [secant_squared * sinh.fma(sinh, 1.0).sqrt() * sinh / denominator, tan / denominator]
    };
    let [re, im] = branch(x.abs().gt(f64::from(x.format().digits) * 0.4), saturated, plain);
    [x.eq(0.0).select(x, re), y.eq(0.0).select(y, im)]
}

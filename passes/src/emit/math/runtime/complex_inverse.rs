//! The complex functions that have branch cuts. The sign of a zero picks the side of a cut, as in Kahan's formulas.

use super::call;
use super::complex::{Complex, has_infinity, larger_part};
use crate::emit::toolkit::{Real, branch, choose, is_finite, is_infinite, nan_if, two_sum};
use crate::llvm::Expr;
use crate::tables::float_formats::{Format, two_to};
use crate::tables::math::Math;
use std::f64::consts::{FRAC_PI_2, LN_2};

/// Scales a number by an even power of two so that its modulus is normal. Gives that power's exponent too.
fn in_range<'b>(z: Complex<'b>) -> (Complex<'b>, impl Fn(&dyn Fn(i32) -> f64) -> Expr<'b>) {
    let Format { digits, max_exponent, .. } = z[0].format();
    let size = larger_part(z);
    let (huge, tiny) = (size.gt(two_to(max_exponent - 2)), size.lt(two_to(digits - max_exponent)));
    let of_exponent =
        move |of: &dyn Fn(i32) -> f64| huge.select(size.like(of(-2)), tiny.select(size.like(of(2 * digits)), of(0)));
    let factor = of_exponent(&two_to);
    (z.map(|part| part * factor), of_exponent)
}

pub fn sqrt([x, y]: Complex) -> Complex {
    let (scaled, of_exponent) = in_range([x, y]);
    let larger = ((scaled[0].abs() + call(Math::Hypot, &scaled)) * 0.5).sqrt() * of_exponent(&|it| two_to(-it / 2));
    let smaller = y.eq(0.0).select(larger * 0.0, y.abs() / (larger * 2.0));
    let smaller = (is_infinite(x) & y.eq(0.0)).select(x.like(0.0), smaller);
    let [re, im] = choose(x.lt(0.0), [smaller, larger], [larger, smaller]);
    choose(is_infinite(y), [y.abs(), y], [re, im.copysign(y)])
}

/// `x² + y² - 1`, which keeps its precision near the unit circle.
fn norm_minus_one([x, y]: Complex) -> Expr {
    let [a, b] = choose(x.abs().lt(y.abs()), [y, x], [x, y]);
    let (a_squared, b_squared) = (a * a, b * b);
    let [first, first_error] = two_sum(a_squared, a.like(-1.0));
    let [second, second_error] = two_sum(first, b_squared);
    let [tails, tails_error] = two_sum(a.fma(a, -a_squared), b.fma(b, -b_squared));
    second + tails + (first_error + second_error) + tails_error
}

fn log_of_modulus(z: Complex) -> Expr {
    let (scaled, of_exponent) = in_range(z);
    call(Math::Log, &[call(Math::Hypot, &scaled)]) - of_exponent(&|exponent| f64::from(exponent) * LN_2)
}

pub fn log(z: Complex) -> Complex {
    let near_circle = larger_part(z).ge(0.5) & larger_part(z).le(2.0);
    let [re] = branch(near_circle, || [call(Math::Log1p, &[norm_minus_one(z)]) * 0.5], || [log_of_modulus(z)]);
    [re, call(Math::Atan2, &[z[1], z[0]])]
}

/// Whether 1 is lost beside it.
fn is_far(z: Complex) -> Expr {
    larger_part(z).gt(two_to(z[0].format().digits / 2 + 2))
}

/// The real part of `asin` or `acos` and the imaginary part of `asin`. `near` takes the roots of `1 - z` and `1 + z`.
fn arc<'b>(
    [x, y]: Complex<'b>,
    far: impl FnOnce() -> Expr<'b>,
    near: impl FnOnce(Complex<'b>, Complex<'b>) -> Expr<'b>,
) -> Complex<'b> {
    let by_roots = || {
        let (below, above) = (sqrt([1.0 - x, -y]), sqrt([1.0 + x, y]));
        [near(below, above), call(Math::Asinh, &[below[0].fma(above[1], -(below[1] * above[0]))])]
    };
    branch(is_far([x, y]), || [far(), (log_of_modulus([x, y]) + LN_2).copysign(y)], by_roots)
}

pub fn asin<'b>([x, y]: Complex<'b>) -> Complex<'b> {
    let near = |below: Complex<'b>, above: Complex<'b>| {
        call(Math::Atan2, &[x, below[0].fma(above[0], -(below[1] * above[1]))])
    };
    let [re, im] = arc([x, y], || call(Math::Atan2, &[x, y.abs()]), near);
    [x.eq(0.0).select(x, re), im]
}

pub fn acos([x, y]: Complex) -> Complex {
    let [re, im] =
        arc([x, y], || call(Math::Atan2, &[y.abs(), x]), |below, above| call(Math::Atan2, &[below[0], above[0]]) * 2.0);
    [x.eq(0.0).select(x.like(FRAC_PI_2), re), -im]
}

pub fn acosh(z: Complex) -> Complex {
    let [re, im] = acos(z);
    [im.abs(), re.copysign(z[1])]
}

pub fn atanh([x, y]: Complex) -> Complex {
    let far = || {
        let half_modulus = call(Math::Hypot, &[x * 0.5, y * 0.5]);
        let re = has_infinity([x, y]).select(x.like(0.0), x * 0.25 / half_modulus / half_modulus);
        [re, nan_if(y.is_nan() | (x.is_nan() & is_finite(y)), y.like(FRAC_PI_2).copysign(y))]
    };
    let near = || {
        let gap = 1.0 - x.abs();
        // Beside a pole, the square of y may underflow.
        let at_pole = gap.eq(0.0) & y.abs().lt(two_to(-x.format().digits));
        let plain = || [call(Math::Log1p, &[x.abs() * 4.0 / gap.fma(gap, y * y)]) * 0.25];
        let [re] = branch(at_pole, || [(LN_2 - call(Math::Log, &[y.abs()])) * 0.5], plain);
        [re, call(Math::Atan2, &[y * 2.0, 0.0 - norm_minus_one([x, y])]) * 0.5]
    };
    let [re, im] = branch(larger_part([x, y]).gt(two_to(x.format().digits + 2)), far, near);
    [x.eq(0.0).select(x, re.copysign(x)), im]
}

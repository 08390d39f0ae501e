//! The geometric functions, on points of up to four coordinates.

use super::{Generic, Table, join, lanes, multiply_add};
use crate::emit::math;
use crate::emit::toolkit::{Real, is_infinite};
use crate::llvm::{Expr, FastMath};
use crate::tables::float_formats::two_to;
use crate::tables::math::Math;
use crate::tables::opencl_library::{FLOATS, POINT_WIDTHS, REALS};
use crate::tables::ptx_words::Approximation;

type Point<'b> = Vec<Expr<'b>>;

fn point<'b>(c: &Generic<'b>, argument: usize) -> Point<'b> {
    lanes(c[argument]).into_iter().map(|x| c.widened(x)).collect()
}

fn difference<'b>(c: &Generic<'b>) -> Point<'b> {
    point(c, 0).into_iter().zip(point(c, 1)).map(|(x, y)| x - y).collect()
}

fn times<'b>(point: &[Expr<'b>], factor: Expr<'b>) -> Point<'b> {
    point.iter().map(|&x| x * factor).collect()
}

fn to_result<'b>(c: &Generic<'b>, point: impl IntoIterator<Item = Expr<'b>>) -> Expr<'b> {
    join(point.into_iter().map(|x| x.convert(c.result.scalar())))
}

fn dot<'b>(p: &[Expr<'b>], q: &[Expr<'b>]) -> Expr<'b> {
    p.iter().zip(q).skip(1).fold(p[0] * q[0], |sum, (&x, &y)| multiply_add(x, y, sum))
}

/// What `plain` makes of the sum of the squares. Where that sum overflows, or is so small that squares may have lost
/// digits, `scaled` is given a power of two that brings the point into range, and the inverse of that.
fn guarded<'b>(
    c: &Generic<'b>,
    point: &[Expr<'b>],
    plain: impl FnOnce(Expr<'b>) -> Point<'b>,
    scaled: impl FnOnce(Expr<'b>, Expr<'b>) -> Point<'b>,
) -> Point<'b> {
    let sum = dot(point, point);
    if c.is_relaxed {
        return plain(sum);
    }
    let format = sum.format();
    let is_small = sum.lt(format.least_normal() * two_to(format.digits));
    // Scaling down no further than is needed keeps the digits of small coordinates.
    let (up, down) = (format.max_exponent * 4 / 5, -(format.max_exponent / 2 + 3));
    let power = |sign: i32| is_small.select(sum.like(two_to(sign * up)), two_to(sign * down));
    c.builder.rarely(is_small | sum.eq(f64::INFINITY), || scaled(power(1), power(-1)), || plain(sum))
}

fn length<'b>(c: &Generic<'b>, point: Point<'b>) -> Expr<'b> {
    if let [x] = point[..] {
        return to_result(c, [x.abs()]);
    }
    let scaled = |scale, inverse| {
        let point = times(&point, scale);
        vec![dot(&point, &point), inverse]
    };
    let parts = guarded(c, &point, |sum| vec![sum, sum.like(1.0)], scaled);
    to_result(c, [parts[0].sqrt() * parts[1]])
}

fn normalize<'b>(c: &Generic<'b>) -> Expr<'b> {
    let point = point(c, 0);
    if let [x] = point[..] {
        return to_result(c, [(x.eq(0.0) | x.is_nan()).select(x, x.like(1.0).copysign(x))]);
    }
    let scaled = |scale, _| {
        // Infinite coordinates count as ones, and the others then as zeros.
        let has_infinity = point.iter().fold(c.bool(false), |any, &x| any | is_infinite(x));
        let factor = has_infinity.select(point[0].like(0.0), scale);
        let point: Point = point.iter().map(|&x| is_infinite(x).select(x.like(1.0).copysign(x), x * factor)).collect();
        [vec![dot(&point, &point)], point].concat()
    };
    let parts = guarded(c, &point, |sum| [&[sum], &point[..]].concat(), scaled);
    let (sum, point) = (parts[0], &parts[1..]);
    to_result(c, times(point, sum.eq(0.0).select(sum.like(1.0), math::call(Math::Rsqrt, &[sum]))))
}

fn fast_length<'b>(c: &Generic<'b>, point: Point<'b>) -> Expr<'b> {
    let sum = dot(&point, &point);
    c.builder.set_fast_math(FastMath::AFN);
    sum.sqrt()
}

pub fn rows(t: &mut Table) {
    t.add_in(POINT_WIDTHS, REALS, "T1 dot(T, T)", |c| to_result(c, [dot(&point(c, 0), &point(c, 1))]));
    t.add_in(&[3, 4], REALS, "T cross(T, T)", |c| {
        let (p, q) = (point(c, 0), point(c, 1));
        // Unfused, so that the product of a vector with itself is zero.
        let parts = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| p[i] * q[j] - p[j] * q[i]);
        to_result(c, parts.into_iter().chain([p[0].like(0.0)]).take(p.len()))
    });
    t.add_in(POINT_WIDTHS, REALS, "T1 length(T)", |c| length(c, point(c, 0)));
    t.add_in(POINT_WIDTHS, REALS, "T1 distance(T, T)", |c| length(c, difference(c)));
    t.add_in(POINT_WIDTHS, REALS, "T normalize(T)", normalize);
    t.add_in(POINT_WIDTHS, FLOATS, "T1 fast_length(T)", |c| fast_length(c, point(c, 0)));
    t.add_in(POINT_WIDTHS, FLOATS, "T1 fast_distance(T, T)", |c| fast_length(c, difference(c)));
    t.add_in(POINT_WIDTHS, FLOATS, "T fast_normalize(T)", |c| {
        let point = point(c, 0);
        let sum = dot(&point, &point);
        let is_tiny = sum.lt(sum.format().least_normal());
        join(times(&point, is_tiny.select(sum.like(1.0), sum.approximate(Approximation::Rsqrt))))
    });
}

//! The common functions, which are on real numbers.

use super::{Generic, Table, multiply_add};
use crate::llvm::{Expr, Extreme};
use crate::tables::opencl_library::REALS;
use std::f64::consts::PI;

/// A formula on each lane, rounded to a half only at its end.
fn formula<'b, const N: usize>(c: &Generic<'b>, operation: impl Fn([Expr<'b>; N]) -> Expr<'b>) -> Expr<'b> {
    c.by_lane(|lane| operation(lane.map(|x| c.widened(x))).convert(c.result.scalar()))
}

pub fn rows(t: &mut Table) {
    for which in Extreme::BOTH {
        t.add(REALS, format!("T {which}(T, T); T {which}(T, T1)"), move |c| c.by_lane(|[x, y]| x.extreme(which, y)));
    }
    t.add(REALS, "T clamp(T, T, T); T clamp(T, T1, T1)", |c| c.by_lane(|[x, low, high]| x.max(low).min(high)));
    t.add(REALS, "T degrees(T)", |c| formula(c, |[x]| x * (180.0 / PI)));
    t.add(REALS, "T radians(T)", |c| formula(c, |[x]| x * (PI / 180.0)));
    t.add(REALS, "T mix(T, T, T); T mix(T, T, T1)", |c| formula(c, |[x, y, share]| multiply_add(y - x, share, x)));
    t.add(REALS, "T step(T, T); T step(T1, T)", |c| c.by_lane(|[edge, x]| x.lt(edge).select(x.like(0.0), 1.0)));
    t.add(REALS, "T smoothstep(T, T, T); T smoothstep(T1, T1, T)", |c| {
        formula(c, |[start, end, x]| {
            let share = ((x - start) / (end - start)).max(0.0).min(1.0);
            share * share * multiply_add(share, x.like(-2.0), x.like(3.0))
        })
    });
    t.add(REALS, "T sign(T)", |c| {
        c.by_lane(|[x]| x.is_nan().select(x.like(0.0), x.eq(0.0).select(x, x.like(1.0).copysign(x))))
    });
}

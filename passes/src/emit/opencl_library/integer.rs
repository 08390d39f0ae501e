//! The integer functions.

use super::{Generic, Table};
use crate::emit::toolkit::{leading_zeros, trailing_zeros};
use crate::llvm::Extreme::{self, Max, Min};
use crate::llvm::{Expr, Signedness, Type};
use crate::tables::opencl_library::{BELOW_LONG, INTEGERS, WORDS};

fn bits(ty: Type) -> u32 {
    ty.int_width().expect("it is an integer type")
}

/// The least and the greatest value of an integer type.
fn range(ty: Type, sign: Signedness) -> [i128; 2] {
    let count = 1 << bits(ty);
    if sign.is_signed() { [-count / 2, count / 2 - 1] } else { [0, count - 1] }
}

/// The nearest value that the type `to`, of at most 64 bits, has.
pub(super) fn saturated<'b>(mut x: Expr<'b>, sign: Signedness, to: Type, to_sign: Signedness) -> Expr<'b> {
    let narrow = x.builder.module().int(bits(to).min(bits(x.ty())));
    // A 128-bit range is not needed exactly, only to be the wider.
    let [least, greatest] = if bits(x.ty()) > 64 { [i128::MIN, i128::MAX] } else { range(x.ty(), sign) };
    let [low, high] = range(to, to_sign);
    let constant = |limit: i128| x.builder.expr(narrow.int(limit as i64)).convert_as(to_sign, x.ty());
    let (lowest, highest) = (constant(low), constant(high));
    if sign.is_signed() && least < low {
        x = x.smax(lowest);
    }
    if greatest > high {
        x = x.extreme_as(Min, sign, highest);
    }
    x.convert_as(sign, to)
}

fn doubled<'b>(c: &Generic<'b>, x: Expr<'b>) -> Expr<'b> {
    x.convert_as(c.sign(), c.module().int(2 * bits(x.ty())))
}

fn high_half<'b>(c: &Generic<'b>, x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    (doubled(c, x) * doubled(c, y)).lshr(i64::from(bits(x.ty()))).convert(x.ty())
}

pub fn rows(t: &mut Table) {
    t.add(INTEGERS, "U abs(T)", |c| {
        c.by_lane(|[x]| if c.sign().is_signed() { x.apply("llvm.abs", &[c.bool(false)]) } else { x })
    });
    t.add(INTEGERS, "U abs_diff(T, T)", |c| {
        c.by_lane(|[x, y]| x.extreme_as(Max, c.sign(), y) - x.extreme_as(Min, c.sign(), y))
    });
    for operation in ["add", "sub"] {
        t.add(INTEGERS, format!("T {operation}_sat(T, T)"), move |c| {
            c.by_lane(|[x, y]| x.apply(&format!("llvm.{}{operation}.sat", c.sign().letter()), &[y]))
        });
    }
    t.add(INTEGERS, "T hadd(T, T)", |c| c.by_lane(|[x, y]| (x & y) + (x ^ y).shift_right(c.sign(), 1)));
    t.add(INTEGERS, "T rhadd(T, T)", |c| c.by_lane(|[x, y]| (x | y) - (x ^ y).shift_right(c.sign(), 1)));
    for which in Extreme::BOTH {
        t.add(INTEGERS, format!("T {which}(T, T); T {which}(T, T1)"), move |c| {
            c.by_lane(|[x, y]| x.extreme_as(which, c.sign(), y))
        });
    }
    t.add(INTEGERS, "T clamp(T, T, T); T clamp(T, T1, T1)", |c| {
        c.by_lane(|[x, low, high]| x.extreme_as(Max, c.sign(), low).extreme_as(Min, c.sign(), high))
    });
    t.add(INTEGERS, "T clz(T)", |c| c.by_lane(|[x]| leading_zeros(x)));
    t.add(INTEGERS, "T ctz(T)", |c| c.by_lane(|[x]| trailing_zeros(x)));
    t.add(INTEGERS, "T popcount(T)", |c| c.by_lane(|[x]| x.apply("llvm.ctpop", &[])));
    t.add(INTEGERS, "T rotate(T, T)", |c| c.by_lane(|[x, count]| x.apply("llvm.fshl", &[x, count])));
    t.add(INTEGERS, "T mul_hi(T, T)", |c| c.by_lane(|[x, y]| high_half(c, x, y)));
    t.add(INTEGERS, "T mad_hi(T, T, T)", |c| c.by_lane(|[x, y, z]| high_half(c, x, y) + z));
    t.add(INTEGERS, "T mad_sat(T, T, T)", |c| {
        c.by_lane(|[x, y, z]| saturated(doubled(c, x) * doubled(c, y) + doubled(c, z), c.sign(), x.ty(), c.sign()))
    });
    t.add(BELOW_LONG, "W upsample(T, U)", |c| {
        c.by_lane(|[high, low]| {
            let top = doubled(c, high) << i64::from(bits(high.ty()));
            top | low.convert_unsigned(top.ty())
        })
    });
    // OpenCL leaves factors beyond 24 bits to the implementation, and a card's whole product is the quicker one.
    t.add(WORDS, "T mul24(T, T)", |c| c.by_lane(|[x, y]| x * y));
    t.add(WORDS, "T mad24(T, T, T)", |c| c.by_lane(|[x, y, z]| x * y + z));
}

//! The parts of a number, its class and its neighbours. All are exact.

use super::call;
use crate::emit::math::calls::call_libdevice;
use crate::emit::toolkit::{Real, as_integer, choose, is_finite, is_infinite, nan_if, rarely, sign_bit};
use crate::llvm::{Expr, FloatPredicate};
use crate::tables::float_formats::{Format, two_to};
use crate::tables::math::Math;

/// glibc's `FP_NORMAL`. NaN, infinity, zero and subnormal come before it, in that order.
pub const NORMAL: i64 = 4;

pub fn modf(x: Expr) -> [Expr; 2] {
    let whole = call(Math::Trunc, &[x]);
    [is_infinite(x).select(x.like(0.0), x - whole).copysign(x), whole]
}

pub fn fract(x: Expr) -> [Expr; 2] {
    let whole = call(Math::Floor, &[x]);
    let fraction = (x - whole).min(1.0 - two_to(-x.format().digits));
    [nan_if(x.is_nan(), (is_infinite(x) | x.eq(0.0)).select(x.like(0.0).copysign(x), fraction)), whole]
}

pub fn frexp<'b>(x: Expr<'b>) -> [Expr<'b>; 2] {
    let Format { digits, max_exponent, .. } = x.format();
    let (shift, max_exponent, int) = (i64::from(digits - 1), i64::from(max_exponent), x.builder.module().int(32));
    let mask = 2 * max_exponent + 1;
    let field = |x: Expr<'b>| as_integer(x).lshr(shift).convert_unsigned(int) & mask;
    let of_normal = |x: Expr<'b>, scaled_by: i64| {
        let fraction = (as_integer(x) & !(mask << shift)) | ((max_exponent - 1) << shift);
        [fraction.bitcast(x.ty()), field(x) - (max_exponent - 1 + scaled_by)]
    };
    let of_others =
        || choose(is_finite(x) & x.ne(0.0), of_normal(x * two_to(digits), digits.into()), [x, x.builder.i32(0)]);
    rarely(!(field(x) - 1).ult(mask - 1), of_others, || of_normal(x, 0))
}

pub fn ldexp<'b>(x: Expr<'b>, n: Expr<'b>) -> Expr<'b> {
    let Format { digits, max_exponent, .. } = x.format();
    let (highest, lowest) = (i64::from(max_exponent), i64::from(1 - max_exponent));
    let scale = |x: Expr<'b>, n: Expr<'b>| {
        x * ((n + highest).convert_unsigned(as_integer(x).ty()) << i64::from(digits - 1)).bitcast(x.ty())
    };
    // A step down stops short of the subnormals, so that only the last one rounds.
    let in_steps = || {
        let (x, n) = (0..2).fold((x, n), |(x, n), _| {
            let step =
                n.sgt(highest).select(n.like(highest), n.slt(lowest).select(n.like(lowest + i64::from(digits)), 0));
            (scale(x, step), n - step)
        });
        [scale(x, n.smax(lowest).smin(highest))]
    };
    rarely(n.sgt(highest) | n.slt(lowest), in_steps, || [scale(x, n)])[0]
}

pub fn llogb(x: Expr) -> Expr {
    let exponent = call(Math::Ilogb, &[x]).convert_signed(x.builder.module().int(64));
    let below_all = x.fcmp(FloatPredicate::UEQ, 0.0);
    is_infinite(x).select(exponent.like(i64::MAX), below_all.select(exponent.like(i64::MIN), exponent))
}

/// With the three quotient bits that C asks for.
pub fn remquo<'b>(x: Expr<'b>, y: Expr<'b>) -> [Expr<'b>; 2] {
    let (builder, int) = (x.builder, x.builder.module().int(32));
    if let (Some(dividend), Some(divisor)) = (x.value.as_real(), y.value.as_real()) {
        let (remainder, quotient) = libm::remquo(dividend, divisor);
        return [x.like(remainder), builder.i32((quotient % 8).into())];
    }
    let quotient = builder.stack_slot(int, 4);
    [call_libdevice(Math::Remquo, &[x, y, quotient]), quotient.load(int)]
}

/// `target` may be of a wider type.
pub fn next_toward<'b>(x: Expr<'b>, target: Expr<'b>) -> Expr<'b> {
    let (wide, one) = (x.convert(target.ty()), as_integer(x).like(1));
    let grows = wide.lt(target) ^ sign_bit(x);
    let stepped = (as_integer(x) + grows.select(one, -1)).bitcast(x.ty());
    let arrived = target.convert(x.ty());
    let moved = x.eq(0.0).select(one.bitcast(x.ty()).copysign(arrived), stepped);
    nan_if(wide.fcmp(FloatPredicate::UNO, target), wide.eq(target).select(arrived, moved))
}

pub fn classify(x: Expr) -> Expr {
    let classes = [x.is_nan(), is_infinite(x), x.eq(0.0), x.abs().lt(two_to(1 - x.format().max_exponent))];
    let number = |class: usize| x.builder.i32(class as i64);
    classes.iter().enumerate().rfold(x.builder.i32(NORMAL), |later, (class, holds)| holds.select(number(class), later))
}

pub fn is_signaling(x: Expr) -> Expr {
    x.is_nan() & (as_integer(x) & (1i64 << (x.format().digits - 2))).eq(0)
}

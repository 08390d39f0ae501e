//! C23's powers, exponentials and logarithms, and what the special functions need around libdevice.

use super::call;
use crate::emit::math::calls::call_libdevice;
use crate::emit::math::fold;
use crate::emit::toolkit::{
    Real, branch, is_finite, is_infinite, is_odd, nan_if, positive_pieces, rarely, sign_bit, times_constant, two_sum,
};
use crate::llvm::Expr;
use crate::tables::math::Math;
use crate::tables::split_constants::Split;

/// `exp2m1` or `exp10m1`, given the plain function and the logarithm of its base.
pub fn power_minus_one<'b>(power: Math, logarithm: Split, x: Expr<'b>) -> Expr<'b> {
    let near_zero = || {
        let (high, low) = positive_pieces(x, logarithm);
        let product = times_constant(x, logarithm);
        let rest = x.fma(low, x.fma(high, -product));
        let first = call(Math::Expm1, &[product]);
        [rest.fma(first + 1.0, first).copysign(x)]
    };
    branch(x.abs().lt(1.0), near_zero, || [call(power, &[x]) - 1.0])[0]
}

/// `log2p1` or `log10p1`. Where `1 + x` is exact the plain function serves, which keeps its exact results.
pub fn log_of_one_plus<'b>(logarithm: Math, factor: Split, x: Expr<'b>) -> Expr<'b> {
    let sum = x + 1.0;
    branch(
        (sum - 1.0).eq(x),
        || [call(logarithm, &[sum]).copysign(x)],
        || [times_constant(call(Math::Log1p, &[x]), factor)],
    )[0]
}

pub fn pown<'b>(x: Expr<'b>, n: Expr<'b>) -> Expr<'b> {
    let power = |n: Expr<'b>| call(Math::Pow, &[x, n.convert_signed(x.ty())]);
    let limit = 1i64 << x.format().digits;
    // An exponent that the type cannot hold is applied in two parts of one sign.
    let in_parts = || [power(n - n.srem(4096)) * power(n.srem(4096))];
    rarely(n.sgt(limit) | n.slt(-limit), in_parts, || [power(n)])[0]
}

/// `exp(y * log(x))`, with that formula's special cases.
pub fn powr<'b>(x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    let indeterminate = (y.eq(0.0) & (x.eq(0.0) | is_infinite(x))) | (x.eq(1.0) & is_infinite(y));
    nan_if(!x.ge(0.0) | y.is_nan() | indeterminate, call(Math::Pow, &[x.abs(), y]))
}

pub fn rootn<'b>(x: Expr<'b>, n: Expr<'b>) -> Expr<'b> {
    let degree = n.convert_signed(x.ty());
    let inverse = 1.0 / degree;
    let root = call(Math::Pow, &[x.abs(), inverse]);
    let lost = (-inverse).fma(degree, 1.0) * inverse;
    let corrected = root.fma(lost * call(Math::Log, &[x.abs()]), root);
    let root = is_finite(corrected).select(corrected, root);
    nan_if(n.eq(0) | (x.lt(0.0) & !is_odd(n)), is_odd(n).select(root.copysign(x), root))
}

/// `(1 + x)^n`: the power of the rounded sum, corrected for what rounding took.
pub fn compound<'b>(x: Expr<'b>, n: Expr<'b>) -> Expr<'b> {
    let [sum, error] = two_sum(x.like(1.0), x);
    let power = pown(sum, n);
    let exponent = n.convert_signed(x.ty()) * (error / sum);
    let small = || [power.fma(call(Math::Expm1, &[exponent]), power)];
    let [corrected] = branch(exponent.abs().lt(0.5), small, || [power * call(Math::Exp, &[exponent])]);
    nan_if(x.lt(-1.0), corrected.is_nan().select(power, corrected))
}

pub fn lgamma_r(x: Expr) -> [Expr; 2] {
    let half = call(Math::Floor, &[x]) * 0.5;
    let negative = (x.lt(0.0) & call(Math::Floor, &[half]).lt(half)) | (x.eq(0.0) & sign_bit(x));
    [call(Math::Lgamma, &[x]), negative.select(x.builder.i32(-1), 1)]
}

/// `jn` or `yn`. libdevice gives NaN for a negative order, where POSIX reflects it.
pub fn bessel<'b>(function: Math, order: Expr<'b>, x: Expr<'b>) -> Expr<'b> {
    let builder = x.builder;
    let size = order.smax(-order);
    let value = match fold(function.row(), &[size.value, x.value], x.ty(), builder.function()) {
        Some(constant) => builder.expr(constant),
        None => call_libdevice(function, &[size, x]),
    };
    (order.slt(0) & is_odd(order)).select(-value, value)
}

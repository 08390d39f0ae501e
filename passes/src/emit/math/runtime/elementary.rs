//! C23's powers, exponentials and logarithms, and what the special functions need around libdevice.

use super::tools::*;
use crate::emit::math::{fold, function_type, libdevice_callee};
use crate::llvm::Expr;
use crate::tables::math::{MathFunction, Precision};

/// `exp2m1` or `exp10m1`, given the plain function and the logarithm of its base.
pub fn power_minus_one<'b>(power: &str, logarithm: Constant, x: Expr<'b>) -> Expr<'b> {
    let near_zero = || {
        let (high, low) = split(x, logarithm);
        let product = times(x, logarithm);
        let rest = x.fma(low, x.fma(high, -product));
        let first = call("expm1", &[product]);
        [rest.fma(first + 1.0, first).copysign(x)]
    };
    branch(x.abs().lt(1.0), near_zero, || [call(power, &[x]) - 1.0])[0]
}

/// `log2p1` or `log10p1`. Where `1 + x` is exact the plain function serves, which keeps its exact results.
pub fn log_of_one_plus<'b>(logarithm: &str, factor: Constant, x: Expr<'b>) -> Expr<'b> {
    let sum = x + 1.0;
    branch((sum - 1.0).eq(x), || [call(logarithm, &[sum]).copysign(x)], || [times(call("log1p", &[x]), factor)])[0]
}

pub fn pown<'b>(x: Expr<'b>, n: Expr<'b>) -> Expr<'b> {
    let power = |n: Expr<'b>| call("pow", &[x, n.convert(x.ty())]);
    let limit = 1i64 << format(x).digits;
    // An exponent that the type cannot hold is applied in two parts of one sign.
    let in_parts = || [power(n - n % 4096) * power(n % 4096)];
    rarely(n.gt(limit) | n.lt(-limit), in_parts, || [power(n)])[0]
}

/// `exp(y * log(x))`, with that formula's special cases.
pub fn powr<'b>(x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    let indeterminate = (y.eq(0.0) & (x.eq(0.0) | is_infinite(x))) | (x.eq(1.0) & is_infinite(y));
    nan_if(!x.ge(0.0) | y.is_nan() | indeterminate, call("pow", &[x.abs(), y]))
}

pub fn rootn<'b>(x: Expr<'b>, n: Expr<'b>) -> Expr<'b> {
    let degree = n.convert(x.ty());
    let inverse = 1.0 / degree;
    let root = call("pow", &[x.abs(), inverse]);
    let lost = (-inverse).fma(degree, 1.0) * inverse;
    let corrected = root.fma(lost * call("log", &[x.abs()]), root);
    let root = is_finite(corrected).select(corrected, root);
    nan_if(n.eq(0) | (x.lt(0.0) & !is_odd(n)), is_odd(n).select(root.copysign(x), root))
}

/// `(1 + x)^n`: the power of the rounded sum, corrected for what rounding took.
pub fn compound<'b>(x: Expr<'b>, n: Expr<'b>) -> Expr<'b> {
    let [sum, error] = two_sum(x.like(1.0), x);
    let power = pown(sum, n);
    let exponent = n.convert(x.ty()) * (error / sum);
    let small = || [power.fma(call("expm1", &[exponent]), power)];
    let [corrected] = branch(exponent.abs().lt(0.5), small, || [power * call("exp", &[exponent])]);
    nan_if(x.lt(-1.0), corrected.is_nan().select(power, corrected))
}

pub fn lgamma_r(x: Expr) -> [Expr; 2] {
    let half = call("floor", &[x]) * 0.5;
    let negative = (x.lt(0.0) & call("floor", &[half]).lt(half)) | (x.eq(0.0) & sign_bit(x));
    [call("lgamma", &[x]), negative.select(x.builder.i32(-1), 1)]
}

/// `jn` or `yn`. libdevice gives NaN for a negative order, where POSIX reflects it.
pub fn bessel<'b>(name: &str, order: Expr<'b>, x: Expr<'b>) -> Expr<'b> {
    let (builder, function) = (x.builder, MathFunction::named(name).expect("the table has the function"));
    let size = order.max(-order);
    let value = match fold(function, &[size.value, x.value], x.ty(), builder.function()) {
        Some(constant) => builder.expr(constant),
        None => from_libdevice(name, x, &[size, x]),
    };
    (order.lt(0) & is_odd(order)).select(-value, value)
}

/// Calls libdevice's own version of a function that the runtime wraps, in the precision of `x`.
pub fn from_libdevice<'b>(name: &str, x: Expr<'b>, arguments: &[Expr<'b>]) -> Expr<'b> {
    let function = MathFunction::named(name).expect("the table has the function");
    let precision = Precision::of(x.ty()).expect("narrow types are widened first");
    let module = x.builder.module();
    // Where the module has the name with another type, the call gets the right one, and linking libdevice reports it.
    let name = function.libdevice_name(precision).expect("libdevice has the function");
    let ty = function_type(module, function, precision);
    let callee = libdevice_callee(module, function, precision).or_else(|| module.function(&name));
    x.builder.call_as(ty, callee.unwrap_or_else(|| module.add_function(&name, ty)).into(), arguments)
}

/// A half or bfloat `fma` for cards that lack one. Rounding the sum to odd keeps the second rounding from mattering.
pub fn narrow_fma<'b>(operands: [Expr<'b>; 3]) -> Expr<'b> {
    let [x, y, z] = operands.map(|operand| operand.convert(operand.builder.module().double()));
    let [sum, error] = two_sum(x * y, z);
    let toward_zero = bits(sum) + (sign_bit(sum) ^ sign_bit(error)).convert(bits(sum).ty());
    error.abs().gt(0.0).select((toward_zero | 1).bitcast(sum.ty()), sum).convert(operands[0].ty())
}

//! What a detour leads to: the original operation, after a way out for zeros, infinities and NaNs.
//!
//! Those are common in real data, last for many iterations, and are slow in the library.

use super::operation::Operation;
use crate::emit;
use crate::emit::toolkit::{Real, is_finite};
use crate::llvm::Expr;
use crate::tables::float_formats::two_to;
use crate::tables::math::Math;
use crate::tables::ptx_words::Approximation;

pub fn build<'b>(operation: Operation, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, y, builder) = (operands[0], operands[operands.len() - 1], operands[0].builder);
    let function = match operation {
        Operation::Division => return quotient(x, y),
        Operation::ProductOfCalls => return x * y,
        Operation::Call(function) => function,
    };
    match function {
        Math::Pow => return power(x, y),
        // The GPU's float root leaves as early by itself.
        Math::Sqrt if !x.format().is_float() => {
            builder.return_if(!is_positive_number(x), || x.lt(0.0).select(x.like(f64::NAN), x));
        }
        Math::Log => builder.return_if(!is_positive_number(x), || {
            x.eq(0.0).select(x.like(f64::NEG_INFINITY), x.lt(0.0).select(x.like(f64::NAN), x))
        }),
        Math::Exp => builder.return_if(!x.lt(710.0), || x + f64::INFINITY),
        Math::Sin | Math::Cos => builder.return_if(!is_finite(x), || x.like(f64::NAN)),
        _ => {}
    }
    emit::math::call(function, operands)
}

fn is_positive_number(x: Expr) -> Expr {
    x.gt(0.0) & x.lt(f64::INFINITY)
}

fn quotient<'b>(x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    let is_plain_divisor = is_positive_number(y.abs());
    x.builder.return_if(!(is_positive_number(x.abs()) & is_plain_divisor), || {
        // The rough reciprocal of a zero or an infinity is exact, and any other divisor gives only its sign.
        let factor = is_plain_divisor.select(x.like(1.0).copysign(y), y.approximate(Approximation::Rcp));
        // It reads only a double's top word, in which a NaN may look infinite.
        x * if x.format().is_float() { factor } else { y.is_nan().select(y, factor) }
    });
    x / y
}

fn power<'b>(x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    let builder = x.builder;
    let is_zero_or_infinite = (x.eq(0.0) & x.word().eq(0)) | x.eq(f64::INFINITY);
    builder.return_if(is_zero_or_infinite & y.abs().gt(0.0), || {
        (x.eq(0.0) ^ y.gt(0.0)).select(x.like(f64::INFINITY), 0.0)
    });
    let is_root_of_negative = is_positive_number(-x) & !y.apply("llvm.trunc", &[]).eq(y);
    let is_nan = (x.is_nan() & !y.eq(0.0)) | (y.is_nan() & !x.eq(1.0)) | is_root_of_negative;
    builder.return_if(is_nan, || x.like(f64::NAN));
    // libdevice finds a huge exponent's parity by a shift that LLVM leaves undefined. Such an exponent is even.
    emit::math::call(Math::Pow, &[y.abs().ge(two_to(x.format().digits)).select(x.abs(), x), y])
}

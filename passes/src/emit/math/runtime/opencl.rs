//! Where OpenCL asks for other results than C.

use super::call;
use super::elementary;
use crate::emit::toolkit::sign_bit;
use crate::llvm::Expr;
use crate::tables::math::Math;

/// OpenCL's `FP_ILOGBNAN` is the greatest `int`.
pub fn ilogb(x: Expr) -> Expr {
    x.is_nan().select(x.builder.i32(i32::MAX.into()), call(Math::Ilogb, &[x]))
}

/// The gamma function has no sign at its poles.
pub fn lgamma_r(x: Expr) -> [Expr; 2] {
    let [value, sign] = elementary::lgamma_r(x);
    let is_pole = x.le(0.0) & call(Math::Floor, &[x]).eq(x);
    [value, is_pole.select(sign.like(0), sign)]
}

/// With the seven quotient bits that OpenCL asks for.
pub fn remquo<'b>(x: Expr<'b>, y: Expr<'b>) -> [Expr<'b>; 2] {
    let reduced = call(Math::Fmod, &[x.abs(), y.abs() * 128.0]);
    let remainder = call(Math::Remainder, &[reduced, y.abs()]);
    let quotient = call(Math::Rint, &[reduced / y.abs() - remainder / y.abs()]).max(0.0);
    let quotient = quotient.convert_signed(x.builder.module().int(32)) & 127;
    [sign_bit(x).select(-remainder, remainder), (sign_bit(x) ^ sign_bit(y)).select(-quotient, quotient)]
}

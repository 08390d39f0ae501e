//! The functions that libdevice lacks, each written once for every precision.
//!
//! They are built in place of the call, so they follow the caller's denormal mode. Every step folds when its operands
//! are constants, so the same code evaluates a call on constants.

mod complex;
mod complex_inverse;
mod complex_power;
mod elementary;
mod opencl;
mod parts;

pub use opencl::{ilogb as opencl_ilogb, lgamma_r as opencl_lgamma_r, remquo as opencl_remquo};

use super::calls::call_in;
use super::{fold, function_type};
use crate::emit::toolkit::{is_finite, is_infinite, nan_if, saturate, sign_bit, times_constant};
use crate::llvm::{Expr, FloatPredicate, Type};
use crate::tables::math::{Math, MathFunction, Precision, Supplier};
use crate::tables::split_constants::{LN_2, LN_10, LOG2_E, LOG10_E, ONE_OVER_PI};

/// Applies a row to scalars: as a constant, as the runtime's code or as a call in the optimiser's form.
///
/// A complex number counts as two values. The results are the function's own, then those that C returns through
/// pointers.
pub fn apply<'b>(function: &MathFunction, real: Type, arguments: &[Expr<'b>]) -> Vec<Expr<'b>> {
    let builder = arguments[0].builder;
    match function.supplier {
        Supplier::Runtime => build(function.id, arguments),
        Supplier::Native => vec![arguments[0].apply(function.intrinsic.expect("it is native"), &arguments[1..])],
        Supplier::Libdevice => {
            let precision = Precision::of(real).expect("narrow types are widened first");
            let result = function_type(builder.module(), function, precision).result();
            let values: Vec<_> = arguments.iter().map(|argument| argument.value).collect();
            let folded = fold(function, &values, result, builder.function());
            vec![folded.map_or_else(|| call_in(function, precision, arguments), |constant| builder.expr(constant))]
        }
    }
}

/// Another function of the table, on arguments of which the first has its floating-point type.
fn call<'b>(function: Math, arguments: &[Expr<'b>]) -> Expr<'b> {
    apply(function.row(), arguments[0].ty(), arguments)[0]
}

fn build<'b>(function: Math, arguments: &[Expr<'b>]) -> Vec<Expr<'b>> {
    match (function, arguments) {
        (Math::Fract, &[x]) => parts::fract(x).into(),
        (Math::Frexp, &[x]) => parts::frexp(x).into(),
        (Math::LgammaR, &[x]) => elementary::lgamma_r(x).into(),
        (Math::Modf, &[x]) => parts::modf(x).into(),
        (Math::Remquo, &[x, y]) => parts::remquo(x, y).into(),
        (Math::Sincos, &[x]) => vec![call(Math::Sin, &[x]), call(Math::Cos, &[x])],
        (Math::Sincospi, &[x]) => vec![call(Math::Sinpi, &[x]), call(Math::Cospi, &[x])],
        (Math::Mad, &[x, y, z]) => vec![x.apply("llvm.fmuladd", &[y, z])],
        (Math::Cpow, &[a, b, c, d]) => complex_power::pow([a, b], [c, d]).into(),
        (Math::Div, &[a, b, c, d]) => complex::divide([a, b], [c, d]).into(),
        (Math::Mul, &[a, b, c, d]) => complex::multiply([a, b], [c, d]).into(),
        (_, &[x]) => vec![unary(function, x)],
        (_, &[x, y]) => of_complex(function, [x, y]).map_or_else(|| vec![binary(function, x, y)], Vec::from),
        _ => unreachable!("the runtime has {function:?}"),
    }
}

fn unary<'b>(function: Math, x: Expr<'b>) -> Expr<'b> {
    let int = x.builder.module().int(32);
    match function {
        Math::Acospi => times_constant(call(Math::Acos, &[x]), ONE_OVER_PI),
        Math::Asinpi => times_constant(call(Math::Asin, &[x]), ONE_OVER_PI),
        Math::Atanpi => times_constant(call(Math::Atan, &[x]), ONE_OVER_PI),
        // Where subnormals are flushed, they equal zero.
        Math::Canonicalize => x.eq(0.0).select(x.like(0.0).copysign(x), nan_if(x.is_nan(), x)),
        Math::Exp10m1 => elementary::power_minus_one(Math::Exp10, LN_10, x),
        Math::Exp2m1 => elementary::power_minus_one(Math::Exp2, LN_2, x),
        Math::Fpclassify => parts::classify(x),
        Math::Isfinite => is_finite(x),
        // As in glibc, the result has the infinity's sign.
        Math::Isinf => is_infinite(x).select(x.lt(0.0).convert_signed(int) | 1, 0),
        Math::Isnan => x.is_nan(),
        Math::Isnormal => parts::classify(x).eq(parts::NORMAL),
        Math::Issignaling => parts::is_signaling(x),
        Math::Llogb => parts::llogb(x),
        Math::Log10p1 => elementary::log_of_one_plus(Math::Log10, LOG10_E, x),
        Math::Log2p1 => elementary::log_of_one_plus(Math::Log2, LOG2_E, x),
        Math::Nextdown => parts::next_toward(x, x.like(f64::NEG_INFINITY)),
        Math::Nextup => parts::next_toward(x, x.like(f64::INFINITY)),
        Math::Recip => 1.0 / x,
        Math::Signbit => sign_bit(x),
        Math::Significand => parts::frexp(x)[0] * 2.0,
        Math::Tanpi => call(Math::Sinpi, &[x]) / call(Math::Cospi, &[x]),
        _ => unreachable!("the runtime has {function:?}"),
    }
}

fn binary<'b>(function: Math, x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    let larger = |tie| x.abs().gt(y.abs()).select(x, y.abs().gt(x.abs()).select(y, call(tie, &[x, y])));
    let smaller = |tie| x.abs().lt(y.abs()).select(x, y.abs().lt(x.abs()).select(y, call(tie, &[x, y])));
    match function {
        Math::Atan2pi => times_constant(call(Math::Atan2, &[x, y]), ONE_OVER_PI),
        Math::Cabs => call(Math::Hypot, &[x, y]),
        Math::Carg => call(Math::Atan2, &[y, x]),
        Math::Cimag => y,
        Math::Compoundn => elementary::compound(x, y),
        Math::Creal => x,
        Math::Divide => x / y,
        Math::FmaximumMag => larger(Math::Fmaximum),
        Math::FmaximumMagNum => larger(Math::FmaximumNum),
        Math::FminimumMag => smaller(Math::Fminimum),
        Math::FminimumMagNum => smaller(Math::FminimumNum),
        Math::Isequal => x.eq(y),
        Math::Isgreater => x.gt(y),
        Math::Isgreaterequal => x.ge(y),
        Math::Isless => x.lt(y),
        Math::Islessequal => x.le(y),
        Math::Islessgreater => x.fcmp(FloatPredicate::ONE, y),
        Math::Isnotequal => x.ne(y),
        Math::Isordered => x.fcmp(FloatPredicate::ORD, y),
        Math::Isunordered => x.fcmp(FloatPredicate::UNO, y),
        Math::Jn | Math::Yn => elementary::bessel(function, x, y),
        Math::Ldexp | Math::Scalbn => parts::ldexp(x, y),
        Math::Nextafter | Math::Nexttoward => parts::next_toward(x, y),
        Math::Pown => elementary::pown(x, y),
        Math::Powr => elementary::powr(x, y),
        Math::Rootn => elementary::rootn(x, y),
        Math::Scalbln => call(Math::Ldexp, &[x, saturate(y, x.builder.module().int(32))]),
        _ => unreachable!("the runtime has {function:?}"),
    }
}

fn of_complex<'b>(function: Math, [x, y]: [Expr<'b>; 2]) -> Option<[Expr<'b>; 2]> {
    // An odd function's circular and hyperbolic forms differ only by which axis is which.
    let swap = |[x, y]: [Expr<'b>; 2]| [y, x];
    Some(match function {
        Math::Cacos => complex_inverse::acos([x, y]),
        Math::Cacosh => complex_inverse::acosh([x, y]),
        Math::Casin => complex_inverse::asin([x, y]),
        Math::Casinh => swap(complex_inverse::asin([y, x])),
        Math::Catan => swap(complex_inverse::atanh([y, x])),
        Math::Catanh => complex_inverse::atanh([x, y]),
        Math::Ccos => complex::cosh([-y, x]),
        Math::Ccosh => complex::cosh([x, y]),
        Math::Cexp => complex::exp([x, y]),
        Math::Clog => complex_inverse::log([x, y]),
        Math::Conj => [x, -y],
        Math::Cproj => complex::project([x, y]),
        Math::Csin => swap(complex::sinh([y, x])),
        Math::Csinh => complex::sinh([x, y]),
        Math::Csqrt => complex_inverse::sqrt([x, y]),
        Math::Ctan => swap(complex::tanh([y, x])),
        Math::Ctanh => complex::tanh([x, y]),
        _ => return None,
    })
}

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
mod tools;

pub use elementary::narrow_fma;
pub use opencl::{ilogb as opencl_ilogb, lgamma_r as opencl_lgamma_r, remquo as opencl_remquo};
pub use tools::saturate;

use super::calls::call_in;
use super::{fold, function_type};
use crate::llvm::{Expr, FloatPredicate, Type};
use crate::tables::math::{MathFunction, Precision, Supplier};
use tools::{LN_2, LN_10, LOG2_E, LOG10_E, ONE_OVER_PI, call, is_finite, is_infinite, nan_if, sign_bit, times};

/// Applies a row to scalars: as a constant, as the runtime's code or as a call in the optimiser's form.
///
/// A complex number counts as two values. The results are the function's own, then those that C returns through
/// pointers.
pub fn apply<'b>(function: &MathFunction, real: Type, arguments: &[Expr<'b>]) -> Vec<Expr<'b>> {
    let builder = arguments[0].builder;
    match function.supplier {
        Supplier::Runtime => build(function.name, arguments),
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

fn build<'b>(name: &str, arguments: &[Expr<'b>]) -> Vec<Expr<'b>> {
    match (name, arguments) {
        ("fract", &[x]) => parts::fract(x).into(),
        ("frexp", &[x]) => parts::frexp(x).into(),
        ("lgamma_r", &[x]) => elementary::lgamma_r(x).into(),
        ("modf", &[x]) => parts::modf(x).into(),
        ("remquo", &[x, y]) => parts::remquo(x, y).into(),
        ("sincos", &[x]) => vec![call("sin", &[x]), call("cos", &[x])],
        ("sincospi", &[x]) => vec![call("sinpi", &[x]), call("cospi", &[x])],
        ("mad", &[x, y, z]) => vec![x.apply("llvm.fmuladd", &[y, z])],
        ("cpow", &[a, b, c, d]) => complex_power::pow([a, b], [c, d]).into(),
        ("div", &[a, b, c, d]) => complex::divide([a, b], [c, d]).into(),
        ("mul", &[a, b, c, d]) => complex::multiply([a, b], [c, d]).into(),
        (_, &[x]) => vec![unary(name, x)],
        (_, &[x, y]) => of_complex(name, [x, y]).map_or_else(|| vec![binary(name, x, y)], Vec::from),
        _ => unreachable!("the runtime has {name}"),
    }
}

fn unary<'b>(name: &str, x: Expr<'b>) -> Expr<'b> {
    let int = x.builder.module().int(32);
    match name {
        "acospi" => times(call("acos", &[x]), ONE_OVER_PI),
        "asinpi" => times(call("asin", &[x]), ONE_OVER_PI),
        "atanpi" => times(call("atan", &[x]), ONE_OVER_PI),
        // Where subnormals are flushed, they equal zero.
        "canonicalize" => x.eq(0.0).select(x.like(0.0).copysign(x), nan_if(x.is_nan(), x)),
        "exp10m1" => elementary::power_minus_one("exp10", LN_10, x),
        "exp2m1" => elementary::power_minus_one("exp2", LN_2, x),
        "fpclassify" => parts::classify(x),
        "isfinite" => is_finite(x),
        // As in glibc, the result has the infinity's sign.
        "isinf" => is_infinite(x).select(x.lt(0.0).convert(int) | 1, 0),
        "isnan" => x.is_nan(),
        "isnormal" => parts::classify(x).eq(parts::NORMAL),
        "issignaling" => parts::is_signaling(x),
        "llogb" => parts::llogb(x),
        "log10p1" => elementary::log_of_one_plus("log10", LOG10_E, x),
        "log2p1" => elementary::log_of_one_plus("log2", LOG2_E, x),
        "nextdown" => parts::next_toward(x, x.like(f64::NEG_INFINITY)),
        "nextup" => parts::next_toward(x, x.like(f64::INFINITY)),
        "recip" => 1.0 / x,
        "signbit" => sign_bit(x),
        "significand" => parts::frexp(x)[0] * 2.0,
        "tanpi" => call("sinpi", &[x]) / call("cospi", &[x]),
        _ => unreachable!("the runtime has {name}"),
    }
}

fn binary<'b>(name: &str, x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    let larger = |tie| x.abs().gt(y.abs()).select(x, y.abs().gt(x.abs()).select(y, call(tie, &[x, y])));
    let smaller = |tie| x.abs().lt(y.abs()).select(x, y.abs().lt(x.abs()).select(y, call(tie, &[x, y])));
    match name {
        "atan2pi" => times(call("atan2", &[x, y]), ONE_OVER_PI),
        "cabs" => call("hypot", &[x, y]),
        "carg" => call("atan2", &[y, x]),
        "cimag" => y,
        "compoundn" => elementary::compound(x, y),
        "creal" => x,
        "divide" => x / y,
        "fmaximum_mag" => larger("fmaximum"),
        "fmaximum_mag_num" => larger("fmaximum_num"),
        "fminimum_mag" => smaller("fminimum"),
        "fminimum_mag_num" => smaller("fminimum_num"),
        "isequal" => x.eq(y),
        "isgreater" => x.gt(y),
        "isgreaterequal" => x.ge(y),
        "isless" => x.lt(y),
        "islessequal" => x.le(y),
        "islessgreater" => x.fcmp(FloatPredicate::ONE, y),
        "isnotequal" => x.ne(y),
        "isordered" => x.fcmp(FloatPredicate::ORD, y),
        "isunordered" => x.fcmp(FloatPredicate::UNO, y),
        "jn" | "yn" => elementary::bessel(name, x, y),
        "ldexp" | "scalbn" => parts::ldexp(x, y),
        "nextafter" | "nexttoward" => parts::next_toward(x, y),
        "pown" => elementary::pown(x, y),
        "powr" => elementary::powr(x, y),
        "rootn" => elementary::rootn(x, y),
        "scalbln" => call("ldexp", &[x, saturate(y, x.builder.module().int(32))]),
        _ => unreachable!("the runtime has {name}"),
    }
}

fn of_complex<'b>(name: &str, [x, y]: [Expr<'b>; 2]) -> Option<[Expr<'b>; 2]> {
    // An odd function's circular and hyperbolic forms differ only by which axis is which.
    let swap = |[x, y]: [Expr<'b>; 2]| [y, x];
    Some(match name {
        "cacos" => complex_inverse::acos([x, y]),
        "cacosh" => complex_inverse::acosh([x, y]),
        "casin" => complex_inverse::asin([x, y]),
        "casinh" => swap(complex_inverse::asin([y, x])),
        "catan" => swap(complex_inverse::atanh([y, x])),
        "catanh" => complex_inverse::atanh([x, y]),
        "ccos" => complex::cosh([-y, x]),
        "ccosh" => complex::cosh([x, y]),
        "cexp" => complex::exp([x, y]),
        "clog" => complex_inverse::log([x, y]),
        "conj" => [x, -y],
        "cproj" => complex::project([x, y]),
        "csin" => swap(complex::sinh([y, x])),
        "csinh" => complex::sinh([x, y]),
        "csqrt" => complex_inverse::sqrt([x, y]),
        "ctan" => swap(complex::tanh([y, x])),
        "ctanh" => complex::tanh([x, y]),
        _ => return None,
    })
}

//! The values of libdevice's functions on constants. They come from Rust libraries, never from the host's, so every
//! machine gives the same bits. Floats are evaluated in double.

use crate::llvm::{Function, Type, TypeKind, Value};
use crate::tables::math::{Math, MathFunction};
use crate::tables::split_constants::ONE_OVER_SQRT_2;
use crate::target::denormals;
use std::f64::consts::{FRAC_2_SQRT_PI, SQRT_2};

/// `jn` and `yn` take a step per order.
const HIGHEST_ORDER: f64 = 1000.0;

/// The constant that a call in `caller` gives, if its arguments are constants.
pub fn fold<'m>(
    function: &MathFunction,
    arguments: &[Value<'m>],
    result: Type<'m>,
    caller: Function<'m>,
) -> Option<Value<'m>> {
    let number = |value: &Value| value.as_real().or_else(|| Some(value.as_int()? as f64));
    let numbers: Vec<_> = arguments.iter().map(number).collect::<Option<_>>()?;
    let value = evaluate(function.id, &numbers)?;
    let is_float = arguments.iter().any(|argument| argument.ty().kind() == TypeKind::Float);
    let is_subnormal = |&number: &f64| (number as f32).is_subnormal();
    if is_float && numbers.iter().chain([&value]).any(is_subnormal) && denormals::library_flushes(caller) {
        return None;
    }
    match result.kind() {
        TypeKind::Int(_) => (value.abs() < i64::MAX as f64).then(|| result.int(value as i64)),
        _ => Some(result.real(if value.is_nan() { f64::NAN } else { value })),
    }
}

fn evaluate(function: Math, arguments: &[f64]) -> Option<f64> {
    Some(match (function, arguments) {
        (Math::Atan2, &[y, x]) => pxfm::f_atan2(y, x),
        (Math::Fdim, &[x, y]) => libm::fdim(x, y),
        (Math::Fmod, &[x, y]) => libm::fmod(x, y),
        (Math::Hypot | Math::Norm3d | Math::Norm4d, _) => length(arguments, false),
        (Math::Jn, &[order, x]) if order <= HIGHEST_ORDER => libm::jn(order as i32, x),
        (Math::Pow | Math::Powi, &[x, y]) => libm::pow(x, y),
        (Math::Remainder, &[x, y]) => libm::remainder(x, y),
        (Math::Rhypot | Math::Rnorm3d | Math::Rnorm4d, _) => length(arguments, true),
        (Math::Yn, &[order, x]) if order <= HIGHEST_ORDER => libm::yn(order as i32, x),
        (_, &[x]) => unary(function)?(x),
        _ => return None,
    })
}

fn unary(function: Math) -> Option<fn(f64) -> f64> {
    Some(match function {
        Math::Acos => libm::acos,
        Math::Acosh => libm::acosh,
        Math::Asin => libm::asin,
        Math::Asinh => libm::asinh,
        Math::Atan => libm::atan,
        Math::Atanh => libm::atanh,
        Math::Cbrt => libm::cbrt,
        Math::Cos => libm::cos,
        Math::Cosh => pxfm::f_cosh,
        Math::Cospi => pxfm::f_cospi,
        Math::CylBesselI0 => pxfm::f_i0,
        Math::CylBesselI1 => pxfm::f_i1,
        Math::Erf => libm::erf,
        Math::Erfc => pxfm::f_erfc,
        Math::Erfcinv => pxfm::f_erfcinv,
        Math::Erfcx => pxfm::f_erfcx,
        Math::Erfinv => pxfm::f_erfinv,
        Math::Exp => pxfm::f_exp,
        Math::Exp10 => pxfm::f_exp10,
        Math::Exp2 => libm::exp2,
        Math::Expm1 => libm::expm1,
        Math::Ilogb => |x| libm::ilogb(x).into(),
        Math::J0 => pxfm::f_j0,
        Math::J1 => pxfm::f_j1,
        Math::Lgamma => pxfm::f_lgamma,
        Math::Llrint | Math::Lrint => f64::round_ties_even,
        Math::Llround | Math::Lround | Math::Round => f64::round,
        Math::Log => libm::log,
        Math::Log10 => pxfm::f_log10,
        Math::Log1p => libm::log1p,
        Math::Log2 => libm::log2,
        Math::Logb => |x| if x.is_finite() && x != 0.0 { libm::ilogb(x).into() } else { libm::log(x.abs()) },
        Math::Normcdf => normal_distribution,
        Math::Normcdfinv => |p| 0.0 - SQRT_2 * pxfm::f_erfcinv(2.0 * p),
        Math::Rcbrt => pxfm::f_rcbrt,
        Math::Rsqrt => pxfm::f_rsqrt,
        Math::Sin => libm::sin,
        Math::Sinh => pxfm::f_sinh,
        Math::Sinpi => pxfm::f_sinpi,
        Math::Tan => libm::tan,
        Math::Tanh => pxfm::f_tanh,
        Math::Tgamma => pxfm::f_tgamma,
        Math::Y0 => pxfm::f_y0,
        Math::Y1 => pxfm::f_y1,
        _ => return None,
    })
}

/// `erfc(-x / √2) / 2`. The tail magnifies the rounding of the quotient, so the slope makes up for it.
fn normal_distribution(x: f64) -> f64 {
    let x = -x.clamp(-40.0, 40.0);
    let (factor, rest) = ONE_OVER_SQRT_2;
    let high = x * factor;
    let low = libm::fma(x, factor, -high) + x * rest;
    (pxfm::f_erfc(high) - low * FRAC_2_SQRT_PI * libm::exp(-high * high)) / 2.0
}

/// A vector's length or its reciprocal, from a sum of squares in twice the precision.
fn length(parts: &[f64], reciprocal: bool) -> f64 {
    let largest = parts.iter().fold(0.0, |largest: f64, part| largest.max(part.abs()));
    if largest == 0.0 || parts.iter().any(|part| !part.is_finite()) {
        let length = if largest.is_infinite() { largest } else { parts.iter().map(|part| part.abs()).sum() };
        return if reciprocal { 1.0 / length } else { length };
    }
    let exponent = libm::ilogb(largest);
    let (mut high, mut low) = (0.0f64, 0.0);
    for part in parts.iter().map(|&part| libm::scalbn(part, -exponent)) {
        let square = part * part;
        let sum = high + square;
        low += libm::fma(part, part, -square) + (high.min(square) - (sum - high.max(square)));
        high = sum;
    }
    let root = high.sqrt();
    let rest = (libm::fma(-root, root, high) + low) / (2.0 * root);
    if !reciprocal {
        return libm::scalbn(root + rest, exponent);
    }
    let inverse = 1.0 / root;
    libm::scalbn(inverse + inverse * (libm::fma(-inverse, root, 1.0) - inverse * rest), -exponent)
}

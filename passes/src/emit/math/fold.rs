//! The values of libdevice's functions on constants. They come from Rust libraries, never from the host's, so every
//! machine gives the same bits. Floats are evaluated in double.

use crate::llvm::{Function, Type, TypeKind, Value};
use crate::tables::math::MathFunction;
use crate::target::denormals;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, SQRT_2};

/// What rounding takes from `FRAC_1_SQRT_2`.
const FRAC_1_SQRT_2_REST: f64 = -4.833646656726457e-17;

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
    let value = evaluate(function.name, &numbers)?;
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

fn evaluate(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("atan2", &[y, x]) => pxfm::f_atan2(y, x),
        ("fdim", &[x, y]) => libm::fdim(x, y),
        ("fmod", &[x, y]) => libm::fmod(x, y),
        ("hypot" | "norm3d" | "norm4d", _) => length(arguments, false),
        ("jn", &[order, x]) if order <= HIGHEST_ORDER => libm::jn(order as i32, x),
        ("pow" | "powi", &[x, y]) => libm::pow(x, y),
        ("remainder", &[x, y]) => libm::remainder(x, y),
        ("rhypot" | "rnorm3d" | "rnorm4d", _) => length(arguments, true),
        ("yn", &[order, x]) if order <= HIGHEST_ORDER => libm::yn(order as i32, x),
        (_, &[x]) => unary(name)?(x),
        _ => return None,
    })
}

fn unary(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "acos" => libm::acos,
        "acosh" => libm::acosh,
        "asin" => libm::asin,
        "asinh" => libm::asinh,
        "atan" => libm::atan,
        "atanh" => libm::atanh,
        "cbrt" => libm::cbrt,
        "cos" => libm::cos,
        "cosh" => pxfm::f_cosh,
        "cospi" => pxfm::f_cospi,
        "cyl_bessel_i0" => pxfm::f_i0,
        "cyl_bessel_i1" => pxfm::f_i1,
        "erf" => libm::erf,
        "erfc" => pxfm::f_erfc,
        "erfcinv" => pxfm::f_erfcinv,
        "erfcx" => pxfm::f_erfcx,
        "erfinv" => pxfm::f_erfinv,
        "exp" => pxfm::f_exp,
        "exp10" => pxfm::f_exp10,
        "exp2" => libm::exp2,
        "expm1" => libm::expm1,
        "ilogb" => |x| libm::ilogb(x).into(),
        "j0" => pxfm::f_j0,
        "j1" => pxfm::f_j1,
        "lgamma" => pxfm::f_lgamma,
        "llrint" | "lrint" => f64::round_ties_even,
        "llround" | "lround" | "round" => f64::round,
        "log" => libm::log,
        "log10" => pxfm::f_log10,
        "log1p" => libm::log1p,
        "log2" => libm::log2,
        "logb" => |x| if x.is_finite() && x != 0.0 { libm::ilogb(x).into() } else { libm::log(x.abs()) },
        "normcdf" => normal_distribution,
        "normcdfinv" => |p| 0.0 - SQRT_2 * pxfm::f_erfcinv(2.0 * p),
        "rcbrt" => pxfm::f_rcbrt,
        "rsqrt" => pxfm::f_rsqrt,
        "sin" => libm::sin,
        "sinh" => pxfm::f_sinh,
        "sinpi" => pxfm::f_sinpi,
        "tan" => libm::tan,
        "tanh" => pxfm::f_tanh,
        "tgamma" => pxfm::f_tgamma,
        "y0" => pxfm::f_y0,
        "y1" => pxfm::f_y1,
        _ => return None,
    })
}

/// `erfc(-x / √2) / 2`. The tail magnifies the rounding of the quotient, so the slope makes up for it.
fn normal_distribution(x: f64) -> f64 {
    let x = -x.clamp(-40.0, 40.0);
    let high = x * FRAC_1_SQRT_2;
    let low = libm::fma(x, FRAC_1_SQRT_2, -high) + x * FRAC_1_SQRT_2_REST;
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

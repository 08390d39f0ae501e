//! What each row should give, from MPFR and MPC.

use accuracy::rug::float::{Constant, Special};
use accuracy::rug::{Complex, Float};
use accuracy::{Format, Pow, exact};

fn pi() -> Float {
    Float::with_val(160, Constant::Pi)
}

fn flag(holds: bool) -> Float {
    exact(f64::from(u8::from(holds)))
}

/// Room for a sum of any two doubles to be exact.
fn wide(x: &Float) -> Float {
    Float::with_val(4400, x)
}

/// The row's results in order, with a complex number as two.
pub fn results(name: &str, format: Format, arguments: &[Float]) -> Vec<Float> {
    let (x, y) = (arguments[0].clone(), arguments[arguments.len().min(2) - 1].clone());
    let pair = |at: usize| Complex::with_val(160, (&arguments[at], &arguments[at + 1]));
    let parts = |z: Complex| vec![z.real().clone(), z.imag().clone()];
    match name {
        "sincos" => vec![x.sin(), y.cos()],
        "sincospi" => vec![x.sin_pi(), y.cos_pi()],
        "modf" => vec![if x.is_infinite() { exact(0.0).copysign(&x) } else { x.fract() }, y.trunc()],
        "fract" if x.is_infinite() || x.is_zero() => vec![exact(0.0).copysign(&x), x],
        "fract" => vec![wide(&x) - x.floor(), y.floor()],
        "frexp" => x.get_exp().map_or(vec![y, exact(0.0)], |exponent| vec![x >> exponent, exact(exponent.into())]),
        "lgamma_r" => {
            // Only OpenCL has it on bfloat, and OpenCL gives a pole no sign.
            let (value, sign) = x.ln_abs_gamma();
            let is_signed = format != Format::BFloat || value.is_finite();
            vec![value, exact(if is_signed { (sign as i32).into() } else { 0.0 })]
        }
        "remquo" => {
            let remainder = x.clone().remainder(&y);
            let quotient: Float = ((wide(&x) - &remainder) / y) % 8;
            vec![remainder, if quotient.is_normal() { quotient } else { exact(0.0) }]
        }
        // C17 changed these three from the values that MPC gives.
        "ctanh" if x.is_zero() && !y.is_finite() => vec![x, exact(f64::NAN)],
        "ctan" if y.is_zero() && !x.is_finite() => vec![exact(f64::NAN), y],
        "cacosh" if x.is_zero() && y.is_nan() => vec![y, pi() / 2],
        "conj" => parts(pair(0).conj()),
        "cproj" => parts(pair(0).proj()),
        "csqrt" => parts(pair(0).sqrt()),
        "cexp" => parts(pair(0).exp()),
        "clog" => parts(pair(0).ln()),
        "csin" => parts(pair(0).sin()),
        "ccos" => parts(pair(0).cos()),
        "ctan" => parts(pair(0).tan()),
        "csinh" => parts(pair(0).sinh()),
        "ccosh" => parts(pair(0).cosh()),
        "ctanh" => parts(pair(0).tanh()),
        "casin" => parts(pair(0).asin()),
        "cacos" => parts(pair(0).acos()),
        "catan" => parts(pair(0).atan()),
        "casinh" => parts(pair(0).asinh()),
        "cacosh" => parts(pair(0).acosh()),
        "catanh" => parts(pair(0).atanh()),
        "cpow" => parts((pair(0).ln() * pair(2)).exp()),
        "mul" => parts(pair(0) * pair(2)),
        "div" => parts(pair(0) / pair(2)),
        "fma" | "mad" => vec![wide(&x) * y + &arguments[2]],
        "hypot" | "cabs" | "norm3d" | "norm4d" => vec![length(arguments)],
        "rhypot" | "rnorm3d" | "rnorm4d" => vec![length(arguments).recip()],
        _ if arguments.len() == 1 => vec![unary(name, format, x)],
        _ => vec![binary(name, format, x, y)],
    }
}

fn length(parts: &[Float]) -> Float {
    parts.iter().fold(exact(0.0), Float::hypot)
}

fn unary(name: &str, format: Format, x: Float) -> Float {
    let is_subnormal = x.is_normal() && x.clone().abs() < format.smallest_normal();
    match name {
        "acos" => x.acos(),
        "acosh" => x.acosh(),
        "acospi" => x.acos_pi(),
        "asin" => x.asin(),
        "asinh" => x.asinh(),
        "asinpi" => x.asin_pi(),
        "atan" => x.atan(),
        "atanh" => x.atanh(),
        "atanpi" => x.atan_pi(),
        "cbrt" => x.cbrt(),
        "ceil" => x.ceil(),
        "cos" => x.cos(),
        "cosh" => x.cosh(),
        "cospi" => x.cos_pi(),
        "cyl_bessel_i0" => modified_bessel(0, x),
        "cyl_bessel_i1" => modified_bessel(1, x),
        "erf" => x.erf(),
        "erfc" => x.erfc(),
        "erfcinv" => inverse_erfc(x),
        "erfcx" if x > 1e4 => {
            let step = x.clone().square().recip() / 2;
            (1 - step * (1 - x.clone().square().recip() * 1.5f64)) / (x * pi().sqrt())
        }
        "erfcx" => x.clone().square().exp() * x.erfc(),
        "erfinv" if x.clone().abs() < 1e-15 => x * pi().sqrt() / 2,
        "erfinv" => inverse_erfc(1 - x),
        "exp" => x.exp(),
        "exp10" => x.exp10(),
        "exp10m1" => x.exp10_m1(),
        "exp2" => x.exp2(),
        "exp2m1" => x.exp2_m1(),
        "expm1" => x.exp_m1(),
        "fabs" => x.abs(),
        "floor" => x.floor(),
        "fpclassify" => {
            let classes = [x.is_nan(), x.is_infinite(), x.is_zero(), is_subnormal, true];
            exact(classes.iter().take_while(|holds| !**holds).count() as f64)
        }
        "ilogb" | "llogb" | "logb" => x.get_exp().map_or(x.abs().ln(), |exponent| exact(f64::from(exponent - 1))),
        "isfinite" => flag(x.is_finite()),
        "isinf" => flag(x.is_infinite()),
        "isnan" => flag(x.is_nan()),
        "isnormal" => flag(x.is_normal() && !is_subnormal),
        "issignaling" => flag(false),
        "j0" => x.j0(),
        "j1" => x.j1(),
        "lgamma" => x.ln_abs_gamma().0,
        "llrint" | "lrint" => x.round_even() + 0.0,
        "llround" | "lround" => x.round() + 0.0,
        "log" => x.ln(),
        "log10" => x.log10(),
        "log10p1" => x.log10_1p(),
        "log1p" => x.ln_1p(),
        "log2" => x.log2(),
        "log2p1" => x.log2_1p(),
        "nearbyint" | "rint" | "roundeven" => x.round_even(),
        "nextdown" => binary("nextafter", format, x, exact(f64::NEG_INFINITY)),
        "nextup" => binary("nextafter", format, x, exact(f64::INFINITY)),
        "normcdf" => (-x / exact(2.0).sqrt()).erfc() / 2,
        "normcdfinv" => exact(0.0) - inverse_erfc(x * 2) * exact(2.0).sqrt(),
        "rcbrt" => x.cbrt().recip(),
        "recip" => x.recip(),
        "round" => x.round(),
        "rsqrt" => x.sqrt().recip(),
        "signbit" => flag(x.is_sign_negative() && !x.is_nan()),
        "significand" => x.get_exp().map_or(x.clone(), |exponent| x >> (exponent - 1)),
        "sin" => x.sin(),
        "sinh" => x.sinh(),
        "sinpi" => x.sin_pi(),
        "sqrt" => x.sqrt(),
        "tan" => x.tan(),
        "tanh" => x.tanh(),
        "tanpi" => x.tan_pi(),
        "tgamma" => x.gamma(),
        "trunc" => x.trunc(),
        "y0" => x.y0(),
        "y1" => x.y1(),
        _ => panic!("{name} has no reference"),
    }
}

fn binary(name: &str, format: Format, x: Float, y: Float) -> Float {
    let (unordered, nan) = (x.is_nan() || y.is_nan(), Float::with_val(160, Special::Nan));
    let (order, whole) = (x.to_f64() as i32, y.to_f64() as i32);
    match name {
        "atan2" => x.atan2(&y),
        "atan2pi" => x.atan2_pi(&y),
        "carg" => y.atan2(&x),
        "cimag" => y,
        "compoundn" if x < -1 => nan,
        "compoundn" if whole == 0 => exact(1.0),
        "compoundn" => (x.ln_1p() * whole).exp(),
        "copysign" => x.copysign(&if y.is_nan() { exact(1.0) } else { y }),
        "creal" => x,
        "divide" => x / y,
        "fdim" => wide(&x).positive_diff(&y),
        "fmaximum" | "fminimum" | "fmaximum_mag" | "fminimum_mag" if unordered => nan,
        "fmaximum_mag" | "fmaximum_mag_num" | "fminimum_mag" | "fminimum_mag_num"
            if x.cmp_abs(&y).is_some_and(|order| order.is_ne()) =>
        {
            if (x.clone().abs() > y.clone().abs()) == name.starts_with("fmax") { x } else { y }
        }
        _ if name.starts_with("fmax") => x.max(&y),
        _ if name.starts_with("fmin") => x.min(&y),
        "fmod" => x % y,
        "isequal" => flag(x == y),
        "isgreater" => flag(x > y),
        "isgreaterequal" => flag(x >= y),
        "isless" => flag(x < y),
        "islessequal" => flag(x <= y),
        "islessgreater" => flag(!unordered && x != y),
        "isnotequal" => flag(x != y),
        "isordered" => flag(!unordered),
        "isunordered" => flag(unordered),
        "jn" => y.jn(order),
        "ldexp" | "scalbn" | "scalbln" => x << whole.clamp(-9999, 9999),
        "nextafter" | "nexttoward" if unordered => nan,
        "nextafter" | "nexttoward" if x == y => y,
        "nextafter" | "nexttoward" => {
            let next = exact(format.unrank(format.rank(x.to_f64()) + if x < y { 1 } else { -1 }));
            if next.is_zero() { next.copysign(&x) } else { next }
        }
        "pow" | "powi" | "pown" => x.pow(y),
        "powr" => (x.ln() * y).exp(),
        "remainder" => x.remainder(&y),
        "rootn" => x.root_i(whole),
        "yn" => y.yn(order),
        _ => panic!("{name} has no reference"),
    }
}

/// By its power series, whose terms all have one sign.
fn modified_bessel(order: u32, x: Float) -> Float {
    let half: Float = x / 2;
    let (mut term, square) = (half.clone().pow(order), half.square());
    let mut sum = term.clone();
    for k in 1..(40 + 2 * square.to_f64().sqrt() as u32) {
        term = term * &square / (k * (k + order));
        sum += &term;
    }
    sum
}

/// By Newton's method on the logarithm of `erfc`.
fn inverse_erfc(p: Float) -> Float {
    if p > 1 {
        return -inverse_erfc(2 - p);
    }
    let mut x = (exact(0.0) - p.clone().ln()).sqrt();
    while x.is_normal() {
        let value = x.clone().erfc();
        let step: Float = (value.clone() / &p).ln() * value * x.clone().square().exp() * pi().sqrt() / 2;
        x += &step;
        if (step / &x).abs() < 1e-13 {
            break;
        }
    }
    x
}

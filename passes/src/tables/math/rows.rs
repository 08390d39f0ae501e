//! The rows.

use super::Slot::*;
use super::{MathFunction, Origin, Signature, Supplier};

const UNARY: Signature = &[Real, Real];
const BINARY: Signature = &[Real, Real, Real];
const TERNARY: Signature = &[Real, Real, Real, Real];
const QUATERNARY: Signature = &[Real, Real, Real, Real, Real];
const TO_LONG: Signature = &[Long, Real];
const WITH_INT: Signature = &[Real, Real, Int];
const WITH_LONG: Signature = &[Real, Real, Long];
const OF_ORDER: Signature = &[Real, Int, Real];
const PAIR: Signature = &[Void, Real, RealOut, RealOut];
const TEST: Signature = &[Flag, Real];
const COMPARISON: Signature = &[Flag, Real, Real];
const COMPLEX: Signature = &[Complex, Complex];
const COMPLEX_BINARY: Signature = &[Complex, Complex, Complex];
const COMPLEX_TO_REAL: Signature = &[Real, Complex];

/// An exact C99 function that libdevice supplies.
const fn c99(name: &'static str, signature: Signature) -> MathFunction {
    MathFunction {
        name,
        signature,
        origin: Origin::C99,
        supplier: Supplier::Libdevice,
        bound: Some([0, 0]),
        intrinsic: None,
        prefers_name: false,
        libdevice: Some(name),
        fast: false,
        known_to_llvm: true,
        per_format: false,
        is_slow: false,
    }
}

const fn extension(name: &'static str, signature: Signature) -> MathFunction {
    MathFunction { origin: Origin::Extension, known_to_llvm: false, ..c99(name, signature) }
}

/// An exact extension that libdevice lacks.
const fn own(name: &'static str, signature: Signature) -> MathFunction {
    MathFunction { libdevice: None, ..extension(name, signature).runtime() }
}

const fn opencl(name: &'static str, signature: Signature) -> MathFunction {
    own(name, signature).origin(Origin::OpenCl)
}

const fn complex(name: &'static str, signature: Signature) -> MathFunction {
    own(name, signature).origin(Origin::C99)
}

impl MathFunction {
    const fn ulps(self, float: u64, double: u64) -> Self {
        MathFunction { bound: Some([float, double]), ..self }
    }

    const fn unbounded(self) -> Self {
        MathFunction { bound: None, ..self }
    }

    const fn origin(self, origin: Origin) -> Self {
        MathFunction { origin, ..self }
    }

    const fn intrinsic(self, name: &'static str) -> Self {
        MathFunction { intrinsic: Some(name), ..self }
    }

    const fn native(self, intrinsic: &'static str) -> Self {
        MathFunction { supplier: Supplier::Native, ..self.intrinsic(intrinsic) }
    }

    const fn runtime(self) -> Self {
        MathFunction { supplier: Supplier::Runtime, ..self }
    }

    /// LLVM folds the C function but not the intrinsic.
    const fn prefers_name(self) -> Self {
        MathFunction { prefers_name: true, ..self }
    }

    /// LLVM would fold it with the host's library, whose error can pass the bound.
    const fn folded_here(self) -> Self {
        self.prefers_name().hidden_from_llvm()
    }

    const fn libdevice(self, libdevice: &'static str) -> Self {
        MathFunction { libdevice: Some(libdevice), ..self }
    }

    const fn fast(self) -> Self {
        MathFunction { fast: true, ..self }
    }

    const fn hidden_from_llvm(self) -> Self {
        MathFunction { known_to_llvm: false, ..self }
    }

    const fn slow(self) -> Self {
        MathFunction { is_slow: true, ..self }
    }

    const fn per_format(self) -> Self {
        MathFunction { per_format: true, ..self }
    }
}

pub static FUNCTIONS: &[MathFunction] = &[
    // Exponentials and logarithms.
    c99("exp", UNARY).ulps(2, 1).intrinsic("llvm.exp").fast(),
    // Given these two, LLVM turns pow(8, x) into exp2(3 * x), far past pow's bound, and pow(10, 2) may miss 100.
    c99("exp2", UNARY).ulps(2, 1).intrinsic("llvm.exp2").hidden_from_llvm(),
    extension("exp10", UNARY).ulps(2, 1).intrinsic("llvm.exp10").fast(),
    c99("expm1", UNARY).ulps(1, 1),
    own("exp2m1", UNARY).ulps(4, 3),
    own("exp10m1", UNARY).ulps(4, 3),
    c99("log", UNARY).ulps(1, 1).intrinsic("llvm.log").fast(),
    c99("log2", UNARY).ulps(1, 1).intrinsic("llvm.log2").fast(),
    c99("log10", UNARY).ulps(2, 1).intrinsic("llvm.log10").folded_here().fast(),
    c99("log1p", UNARY).ulps(1, 1),
    own("log2p1", UNARY).ulps(2, 2),
    own("log10p1", UNARY).ulps(3, 3),
    // Powers and roots. __nv_fast_powf gives NaN for every negative base, which no flag allows.
    c99("pow", BINARY).ulps(4, 2).intrinsic("llvm.pow"),
    extension("powi", WITH_INT).unbounded().intrinsic("llvm.powi").slow(),
    own("pown", WITH_LONG).ulps(6, 4).slow(),
    own("powr", BINARY).ulps(4, 2),
    own("rootn", WITH_LONG).ulps(5, 3).slow(),
    own("compoundn", WITH_LONG).ulps(6, 4).slow(),
    c99("sqrt", UNARY).native("llvm.sqrt"),
    extension("rsqrt", UNARY).ulps(2, 1),
    c99("cbrt", UNARY).ulps(1, 1),
    extension("rcbrt", UNARY).ulps(1, 1),
    c99("hypot", BINARY).ulps(3, 2),
    extension("rhypot", BINARY).ulps(2, 1),
    extension("norm3d", TERNARY).ulps(3, 2),
    extension("rnorm3d", TERNARY).ulps(2, 1),
    extension("norm4d", QUATERNARY).ulps(3, 2),
    extension("rnorm4d", QUATERNARY).ulps(2, 1),
    extension("norm", &[Real, Int, Pointer]).unbounded().slow(),
    extension("rnorm", &[Real, Int, Pointer]).unbounded().slow(),
    // Circular and hyperbolic functions.
    c99("sin", UNARY).ulps(2, 2).intrinsic("llvm.sin").fast(),
    c99("cos", UNARY).ulps(2, 2).intrinsic("llvm.cos").fast(),
    c99("tan", UNARY).ulps(4, 2).intrinsic("llvm.tan").prefers_name().fast(),
    extension("sincos", PAIR).ulps(2, 2).intrinsic("llvm.sincos").runtime(),
    extension("sinpi", UNARY).ulps(1, 2),
    extension("cospi", UNARY).ulps(1, 2),
    own("tanpi", UNARY).ulps(4, 4),
    extension("sincospi", PAIR).ulps(1, 2).intrinsic("llvm.sincospi").runtime(),
    c99("asin", UNARY).ulps(2, 2).intrinsic("llvm.asin").prefers_name(),
    c99("acos", UNARY).ulps(2, 2).intrinsic("llvm.acos").prefers_name(),
    c99("atan", UNARY).ulps(2, 2).intrinsic("llvm.atan"),
    c99("atan2", BINARY).ulps(3, 2).intrinsic("llvm.atan2").prefers_name(),
    own("asinpi", UNARY).ulps(3, 3),
    own("acospi", UNARY).ulps(3, 3),
    own("atanpi", UNARY).ulps(3, 3),
    own("atan2pi", BINARY).ulps(4, 3),
    c99("sinh", UNARY).ulps(3, 2).intrinsic("llvm.sinh"),
    c99("cosh", UNARY).ulps(2, 1).intrinsic("llvm.cosh").folded_here(),
    c99("tanh", UNARY).ulps(2, 1).intrinsic("llvm.tanh").folded_here(),
    c99("asinh", UNARY).ulps(3, 3),
    c99("acosh", UNARY).ulps(4, 3),
    c99("atanh", UNARY).ulps(3, 2),
    // Special functions.
    c99("erf", UNARY).ulps(2, 2),
    c99("erfc", UNARY).ulps(4, 5).slow(),
    extension("erfcx", UNARY).ulps(4, 4).slow(),
    extension("erfinv", UNARY).ulps(2, 5).slow(),
    extension("erfcinv", UNARY).ulps(4, 6).slow(),
    extension("normcdf", UNARY).ulps(5, 5).slow(),
    extension("normcdfinv", UNARY).ulps(5, 8).slow(),
    c99("tgamma", UNARY).ulps(5, 10).slow(),
    c99("lgamma", UNARY).ulps(6, 4).slow(),
    own("lgamma_r", &[Real, Real, IntOut]).ulps(6, 4),
    extension("j0", UNARY).ulps(9, 7).slow(),
    extension("j1", UNARY).ulps(9, 7).slow(),
    extension("jn", OF_ORDER).unbounded().runtime().slow(),
    extension("y0", UNARY).ulps(9, 7).slow(),
    extension("y1", UNARY).ulps(9, 7).slow(),
    extension("yn", OF_ORDER).unbounded().runtime().slow(),
    extension("cyl_bessel_i0", UNARY).ulps(6, 6).slow(),
    extension("cyl_bessel_i1", UNARY).ulps(6, 6).slow(),
    // Rounding and remainders.
    c99("ceil", UNARY).native("llvm.ceil"),
    c99("floor", UNARY).native("llvm.floor"),
    c99("trunc", UNARY).native("llvm.trunc"),
    // The back end's expansion is exact too, but slower than libdevice's.
    c99("round", UNARY).intrinsic("llvm.round"),
    own("roundeven", UNARY).native("llvm.roundeven"),
    c99("rint", UNARY).native("llvm.rint"),
    c99("nearbyint", UNARY).native("llvm.nearbyint"),
    c99("llrint", TO_LONG).intrinsic("llvm.llrint"),
    c99("lrint", TO_LONG).intrinsic("llvm.lrint").libdevice("llrint"),
    c99("llround", TO_LONG).intrinsic("llvm.llround"),
    c99("lround", TO_LONG).intrinsic("llvm.lround").libdevice("llround"),
    c99("modf", &[Real, Real, RealOut]).intrinsic("llvm.modf").runtime().hidden_from_llvm(),
    opencl("fract", &[Real, Real, RealOut]).per_format().ulps(1, 1),
    c99("fmod", BINARY).slow(),
    c99("remainder", BINARY).slow(),
    c99("remquo", &[Real, Real, Real, IntOut]).runtime(),
    // Arithmetic and choices.
    c99("fma", TERNARY).native("llvm.fma"),
    opencl("mad", TERNARY).unbounded(),
    opencl("divide", BINARY).unbounded(),
    opencl("recip", UNARY).unbounded(),
    c99("fabs", UNARY).native("llvm.fabs"),
    c99("copysign", BINARY).native("llvm.copysign"),
    c99("fdim", BINARY),
    c99("fmax", BINARY).native("llvm.maxnum"),
    c99("fmin", BINARY).native("llvm.minnum"),
    own("fmaximum", BINARY).native("llvm.maximum"),
    own("fminimum", BINARY).native("llvm.minimum"),
    own("fmaximum_num", BINARY).native("llvm.maximumnum"),
    own("fminimum_num", BINARY).native("llvm.minimumnum"),
    own("fmaximum_mag", BINARY),
    own("fminimum_mag", BINARY),
    own("fmaximum_mag_num", BINARY),
    own("fminimum_mag_num", BINARY),
    // The parts of a number, and its neighbours.
    c99("frexp", &[Real, Real, IntOut]).intrinsic("llvm.frexp").runtime().hidden_from_llvm(),
    c99("ldexp", WITH_INT).intrinsic("llvm.ldexp").runtime(),
    c99("scalbn", WITH_INT).runtime(),
    own("scalbln", WITH_LONG).origin(Origin::C99),
    c99("logb", UNARY),
    c99("ilogb", &[Int, Real]),
    own("llogb", TO_LONG),
    own("significand", UNARY),
    c99("nextafter", BINARY).runtime().per_format(),
    own("nexttoward", &[Real, Real, Wide]).origin(Origin::C99).per_format(),
    own("nextup", UNARY).per_format(),
    own("nextdown", UNARY).per_format(),
    own("canonicalize", UNARY).origin(Origin::Llvm).intrinsic("llvm.canonicalize").per_format(),
    c99("nan", &[Real, Pointer]),
    // Classes.
    own("fpclassify", &[Int, Real]).per_format(),
    own("isnan", TEST),
    own("isinf", TEST),
    own("isfinite", TEST),
    own("isnormal", TEST).per_format(),
    own("issignaling", TEST).per_format(),
    own("signbit", TEST).per_format(),
    opencl("isequal", COMPARISON),
    opencl("isnotequal", COMPARISON),
    opencl("isgreater", COMPARISON),
    opencl("isgreaterequal", COMPARISON),
    opencl("isless", COMPARISON),
    opencl("islessequal", COMPARISON),
    opencl("islessgreater", COMPARISON),
    opencl("isordered", COMPARISON),
    opencl("isunordered", COMPARISON),
    // Complex numbers. The bounds hold for each part; for `cpow`, `mul` and `div` they count units of the modulus.
    complex("creal", COMPLEX_TO_REAL),
    complex("cimag", COMPLEX_TO_REAL),
    complex("cabs", COMPLEX_TO_REAL).ulps(3, 2),
    complex("carg", COMPLEX_TO_REAL).ulps(3, 2),
    complex("conj", COMPLEX),
    complex("cproj", COMPLEX),
    complex("csqrt", COMPLEX).ulps(4, 4),
    complex("cexp", COMPLEX).ulps(7, 5),
    complex("clog", COMPLEX).ulps(6, 5),
    complex("cpow", COMPLEX_BINARY).ulps(2, 8),
    complex("csin", COMPLEX).ulps(7, 5),
    complex("ccos", COMPLEX).ulps(7, 5),
    complex("ctan", COMPLEX).ulps(14, 10),
    complex("csinh", COMPLEX).ulps(7, 5),
    complex("ccosh", COMPLEX).ulps(7, 5),
    complex("ctanh", COMPLEX).ulps(14, 10),
    complex("casin", COMPLEX).ulps(8, 8),
    complex("cacos", COMPLEX).ulps(8, 8),
    complex("catan", COMPLEX).ulps(6, 6),
    complex("casinh", COMPLEX).ulps(8, 8),
    complex("cacosh", COMPLEX).ulps(8, 8),
    complex("catanh", COMPLEX).ulps(6, 6),
    own("mul", COMPLEX_BINARY).origin(Origin::Support).ulps(3, 3),
    own("div", COMPLEX_BINARY).origin(Origin::Support).ulps(6, 6),
];

/// OpenCL's `half_` functions may be 8,192 ULP off, which only these approximations keep to. The others have an absolute
/// error, or give up on large operands.
pub static APPROXIMATE_AS_HALF: &[&str] = &["exp", "exp2", "exp10", "rsqrt", "sqrt"];

/// Other names, each with its row. They take the same suffixes.
pub static ALIASES: &[(&str, &str)] = &[
    ("__finite", "isfinite"),
    ("__fpclassify", "fpclassify"),
    ("__isinf", "isinf"),
    ("__isnan", "isnan"),
    ("__issignaling", "issignaling"),
    ("__signbit", "signbit"),
    ("drem", "remainder"),
    ("finite", "isfinite"),
    ("fmaxmag", "fmaximum_mag_num"),
    ("fminmag", "fminimum_mag_num"),
    ("logp1", "log1p"),
    ("maxmag", "fmaximum_mag_num"),
    ("minmag", "fminimum_mag_num"),
    ("pow10", "exp10"),
];

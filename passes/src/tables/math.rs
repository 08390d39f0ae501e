//! One row per math function.

use Slot::*;

/// The type of a result or a parameter. `Real` is float or double.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Void,
    Real,
    Int,
    Long,
    Pointer,
}

/// A result, then the parameters.
pub type Signature = &'static [Slot];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    Float,
    Double,
}

#[derive(Debug, PartialEq)]
pub struct MathFunction {
    /// The C name of the double version; the float version adds `f`.
    pub name: &'static str,
    pub signature: Signature,
    /// The LLVM intrinsic with the same signature.
    pub intrinsic: Option<&'static str>,
    /// Whether the back end turns the intrinsic into exact instructions.
    pub native: bool,
    /// Whether LLVM folds the C function but not the intrinsic, which makes the C function the better form.
    pub folds_by_name: bool,
    /// libdevice's function, between `__nv_` and the precision's suffix.
    pub libdevice: &'static str,
    /// Whether libdevice has an approximate `__nv_fast_` float version.
    pub fast: bool,
    /// Whether TargetLibraryInfo is told of it.
    pub known_to_llvm: bool,
}

const UNARY: Signature = &[Real, Real];
const BINARY: Signature = &[Real, Real, Real];
const TO_LONG: Signature = &[Long, Real];
const SCALING: Signature = &[Real, Real, Int];

const fn row(name: &'static str, signature: Signature) -> MathFunction {
    MathFunction {
        name,
        signature,
        intrinsic: None,
        native: false,
        folds_by_name: false,
        libdevice: name,
        fast: false,
        known_to_llvm: true,
    }
}

impl MathFunction {
    const fn intrinsic(self, name: &'static str) -> Self {
        MathFunction { intrinsic: Some(name), ..self }
    }

    const fn native(self, intrinsic: &'static str) -> Self {
        MathFunction { native: true, ..self.intrinsic(intrinsic) }
    }

    const fn folds_by_name(self) -> Self {
        MathFunction { folds_by_name: true, ..self }
    }

    const fn libdevice(self, libdevice: &'static str) -> Self {
        MathFunction { libdevice, ..self }
    }

    const fn fast(self) -> Self {
        MathFunction { fast: true, ..self }
    }

    const fn hidden_from_llvm(self) -> Self {
        MathFunction { known_to_llvm: false, ..self }
    }

    pub fn c_name(&self, precision: Precision) -> String {
        format!("{}{}", self.name, precision.suffix())
    }

    pub fn libdevice_name(&self, precision: Precision) -> String {
        format!("__nv_{}{}", self.libdevice, precision.suffix())
    }
}

impl Precision {
    pub const BOTH: [Precision; 2] = [Precision::Float, Precision::Double];

    fn suffix(self) -> &'static str {
        if self == Precision::Float { "f" } else { "" }
    }
}

pub static FUNCTIONS: &[MathFunction] = &[
    row("acos", UNARY).intrinsic("llvm.acos").folds_by_name(),
    row("acosh", UNARY),
    row("asin", UNARY).intrinsic("llvm.asin").folds_by_name(),
    row("asinh", UNARY),
    row("atan", UNARY).intrinsic("llvm.atan"),
    row("atan2", BINARY).intrinsic("llvm.atan2").folds_by_name(),
    row("atanh", UNARY),
    row("cbrt", UNARY),
    row("ceil", UNARY).native("llvm.ceil"),
    row("copysign", BINARY).native("llvm.copysign"),
    row("cos", UNARY).intrinsic("llvm.cos").fast(),
    row("cosh", UNARY).intrinsic("llvm.cosh"),
    row("cospi", UNARY).hidden_from_llvm(),
    row("erf", UNARY),
    row("erfc", UNARY),
    row("exp", UNARY).intrinsic("llvm.exp").fast(),
    // Given these two, LLVM turns pow(8, x) into exp2(3 * x), far past pow's bound, and pow(10, 2) may miss 100.
    row("exp10", UNARY).intrinsic("llvm.exp10").fast().hidden_from_llvm(),
    row("exp2", UNARY).intrinsic("llvm.exp2").hidden_from_llvm(),
    row("expm1", UNARY),
    row("fabs", UNARY).native("llvm.fabs"),
    row("fdim", BINARY),
    row("floor", UNARY).native("llvm.floor"),
    row("fma", &[Real, Real, Real, Real]).native("llvm.fma"),
    row("fmax", BINARY).native("llvm.maxnum"),
    row("fmin", BINARY).native("llvm.minnum"),
    row("fmod", BINARY),
    row("frexp", &[Real, Real, Pointer]),
    row("hypot", BINARY),
    row("ilogb", &[Int, Real]),
    row("ldexp", SCALING).intrinsic("llvm.ldexp"),
    row("lgamma", UNARY),
    row("llrint", TO_LONG).intrinsic("llvm.llrint"),
    row("llround", TO_LONG).intrinsic("llvm.llround"),
    row("log", UNARY).intrinsic("llvm.log").fast(),
    row("log10", UNARY).intrinsic("llvm.log10").fast(),
    row("log1p", UNARY),
    row("log2", UNARY).intrinsic("llvm.log2").fast(),
    row("logb", UNARY),
    row("lrint", TO_LONG).intrinsic("llvm.lrint").libdevice("llrint"),
    row("lround", TO_LONG).intrinsic("llvm.lround").libdevice("llround"),
    row("modf", &[Real, Real, Pointer]),
    row("nan", &[Real, Pointer]),
    row("nearbyint", UNARY).native("llvm.nearbyint"),
    row("nextafter", BINARY),
    // __nv_fast_powf gives NaN for every negative base, which no flag allows.
    row("pow", BINARY).intrinsic("llvm.pow"),
    row("powi", SCALING).intrinsic("llvm.powi"),
    row("rcbrt", UNARY),
    row("remainder", BINARY),
    row("remquo", &[Real, Real, Real, Pointer]),
    row("rint", UNARY).native("llvm.rint"),
    row("round", UNARY).native("llvm.round"),
    row("rsqrt", UNARY),
    row("scalbn", SCALING),
    row("sin", UNARY).intrinsic("llvm.sin").fast(),
    row("sincos", &[Void, Real, Pointer, Pointer]).fast(),
    row("sinh", UNARY).intrinsic("llvm.sinh"),
    row("sinpi", UNARY).hidden_from_llvm(),
    row("sqrt", UNARY).native("llvm.sqrt"),
    row("tan", UNARY).intrinsic("llvm.tan").folds_by_name().fast(),
    row("tanh", UNARY).intrinsic("llvm.tanh").folds_by_name(),
    row("tgamma", UNARY),
    row("trunc", UNARY).native("llvm.trunc"),
];

/// The C names that TargetLibraryInfo is fed, each with its name on the device.
pub fn known_to_llvm() -> impl Iterator<Item = (String, String)> {
    let known = FUNCTIONS.iter().filter(|function| function.known_to_llvm);
    known.flat_map(|function| Precision::BOTH.map(|each| (function.c_name(each), function.libdevice_name(each))))
}

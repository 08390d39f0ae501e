//! The rows.

use super::Slot::*;
use super::{MathFunction, Origin, Precision, Signature, Supplier};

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

impl Math {
    /// An exact C99 function that libdevice supplies.
    const fn c99(self, name: &'static str, signature: Signature) -> MathFunction {
        MathFunction {
            id: self,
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
            long_in: &[],
        }
    }

    const fn extension(self, name: &'static str, signature: Signature) -> MathFunction {
        MathFunction { origin: Origin::Extension, known_to_llvm: false, ..self.c99(name, signature) }
    }

    /// An exact extension that libdevice lacks.
    const fn own(self, name: &'static str, signature: Signature) -> MathFunction {
        MathFunction { libdevice: None, ..self.extension(name, signature).runtime() }
    }

    const fn opencl(self, name: &'static str, signature: Signature) -> MathFunction {
        self.own(name, signature).origin(Origin::OpenCl)
    }

    const fn complex(self, name: &'static str, signature: Signature) -> MathFunction {
        self.own(name, signature).origin(Origin::C99)
    }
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

    const fn long(self) -> Self {
        MathFunction { long_in: &Precision::BOTH, ..self }
    }

    const fn long_as_double(self) -> Self {
        MathFunction { long_in: &[Precision::Double], ..self }
    }

    const fn per_format(self) -> Self {
        MathFunction { per_format: true, ..self }
    }
}

/// Each row starts with its name in [`Math`].
macro_rules! functions {
    ($($id:ident $(.$step:ident($($argument:expr),*))+,)*) => {
        /// A row of the table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Math { $($id),* }

        /// In the order of [`Math`].
        pub static FUNCTIONS: &[MathFunction] = &[$(Math::$id $(.$step($($argument),*))+),*];
    };
}

functions! {
    // Exponentials and logarithms.
    Exp.c99("exp", UNARY).ulps(2, 1).intrinsic("llvm.exp").fast().long_as_double(),
    // Given these two, LLVM turns pow(8, x) into exp2(3 * x), far past pow's bound, and pow(10, 2) may miss 100.
    Exp2.c99("exp2", UNARY).ulps(2, 1).intrinsic("llvm.exp2").hidden_from_llvm().long_as_double(),
    Exp10.extension("exp10", UNARY).ulps(2, 1).intrinsic("llvm.exp10").fast().long_as_double(),
    Expm1.c99("expm1", UNARY).ulps(1, 1).long_as_double(),
    Exp2m1.own("exp2m1", UNARY).ulps(4, 3),
    Exp10m1.own("exp10m1", UNARY).ulps(4, 3),
    Log.c99("log", UNARY).ulps(1, 1).intrinsic("llvm.log").fast().long_as_double(),
    Log2.c99("log2", UNARY).ulps(1, 1).intrinsic("llvm.log2").fast().long_as_double(),
    Log10.c99("log10", UNARY).ulps(2, 1).intrinsic("llvm.log10").folded_here().fast().long_as_double(),
    Log1p.c99("log1p", UNARY).ulps(1, 1).long_as_double(),
    Log2p1.own("log2p1", UNARY).ulps(2, 2),
    Log10p1.own("log10p1", UNARY).ulps(3, 3),
    // Powers and roots. __nv_fast_powf gives NaN for every negative base, which no flag allows.
    Pow.c99("pow", BINARY).ulps(4, 2).intrinsic("llvm.pow").long(),
    Powi.extension("powi", WITH_INT).unbounded().intrinsic("llvm.powi").slow(),
    Pown.own("pown", WITH_LONG).ulps(6, 4).slow(),
    Powr.own("powr", BINARY).ulps(4, 2),
    Rootn.own("rootn", WITH_LONG).ulps(5, 3).slow(),
    Compoundn.own("compoundn", WITH_LONG).ulps(6, 4).slow(),
    Sqrt.c99("sqrt", UNARY).native("llvm.sqrt"),
    Rsqrt.extension("rsqrt", UNARY).ulps(2, 1),
    Cbrt.c99("cbrt", UNARY).ulps(1, 1).long_as_double(),
    Rcbrt.extension("rcbrt", UNARY).ulps(1, 1),
    Hypot.c99("hypot", BINARY).ulps(3, 2).long_as_double(),
    Rhypot.extension("rhypot", BINARY).ulps(2, 1),
    Norm3d.extension("norm3d", TERNARY).ulps(3, 2),
    Rnorm3d.extension("rnorm3d", TERNARY).ulps(2, 1),
    Norm4d.extension("norm4d", QUATERNARY).ulps(3, 2),
    Rnorm4d.extension("rnorm4d", QUATERNARY).ulps(2, 1),
    Norm.extension("norm", &[Real, Int, Pointer]).unbounded().slow(),
    Rnorm.extension("rnorm", &[Real, Int, Pointer]).unbounded().slow(),
    // Circular and hyperbolic functions.
    Sin.c99("sin", UNARY).ulps(2, 2).intrinsic("llvm.sin").fast().long(),
    Cos.c99("cos", UNARY).ulps(2, 2).intrinsic("llvm.cos").fast().long(),
    Tan.c99("tan", UNARY).ulps(4, 2).intrinsic("llvm.tan").prefers_name().fast().long(),
    Sincos.extension("sincos", PAIR).ulps(2, 2).intrinsic("llvm.sincos").runtime(),
    Sinpi.extension("sinpi", UNARY).ulps(1, 2).long_as_double(),
    Cospi.extension("cospi", UNARY).ulps(1, 2).long_as_double(),
    Tanpi.own("tanpi", UNARY).ulps(4, 4),
    Sincospi.extension("sincospi", PAIR).ulps(1, 2).intrinsic("llvm.sincospi").runtime(),
    Asin.c99("asin", UNARY).ulps(2, 2).intrinsic("llvm.asin").prefers_name().long_as_double(),
    Acos.c99("acos", UNARY).ulps(2, 2).intrinsic("llvm.acos").prefers_name().long_as_double(),
    Atan.c99("atan", UNARY).ulps(2, 2).intrinsic("llvm.atan").long_as_double(),
    Atan2.c99("atan2", BINARY).ulps(3, 2).intrinsic("llvm.atan2").prefers_name().long(),
    Asinpi.own("asinpi", UNARY).ulps(3, 3),
    Acospi.own("acospi", UNARY).ulps(3, 3),
    Atanpi.own("atanpi", UNARY).ulps(3, 3),
    Atan2pi.own("atan2pi", BINARY).ulps(4, 3),
    Sinh.c99("sinh", UNARY).ulps(3, 2).intrinsic("llvm.sinh").long_as_double(),
    Cosh.c99("cosh", UNARY).ulps(2, 1).intrinsic("llvm.cosh").folded_here().long_as_double(),
    Tanh.c99("tanh", UNARY).ulps(2, 1).intrinsic("llvm.tanh").folded_here().long_as_double(),
    Asinh.c99("asinh", UNARY).ulps(3, 3).long_as_double(),
    Acosh.c99("acosh", UNARY).ulps(4, 3).long_as_double(),
    Atanh.c99("atanh", UNARY).ulps(3, 2).long_as_double(),
    // Special functions.
    Erf.c99("erf", UNARY).ulps(2, 2).long_as_double(),
    Erfc.c99("erfc", UNARY).ulps(4, 5).slow().long(),
    Erfcx.extension("erfcx", UNARY).ulps(4, 4).slow().long(),
    Erfinv.extension("erfinv", UNARY).ulps(2, 5).slow(),
    Erfcinv.extension("erfcinv", UNARY).ulps(4, 6).slow().long(),
    Normcdf.extension("normcdf", UNARY).ulps(5, 5).slow().long(),
    Normcdfinv.extension("normcdfinv", UNARY).ulps(5, 8).slow(),
    Tgamma.c99("tgamma", UNARY).ulps(5, 10).slow().long(),
    Lgamma.c99("lgamma", UNARY).ulps(6, 4).slow().long(),
    LgammaR.own("lgamma_r", &[Real, Real, IntOut]).ulps(6, 4),
    J0.extension("j0", UNARY).ulps(9, 7).slow().long(),
    J1.extension("j1", UNARY).ulps(9, 7).slow().long(),
    Jn.extension("jn", OF_ORDER).unbounded().runtime().slow(),
    Y0.extension("y0", UNARY).ulps(9, 7).slow().long(),
    Y1.extension("y1", UNARY).ulps(9, 7).slow().long(),
    Yn.extension("yn", OF_ORDER).unbounded().runtime().slow(),
    CylBesselI0.extension("cyl_bessel_i0", UNARY).ulps(6, 6).slow(),
    CylBesselI1.extension("cyl_bessel_i1", UNARY).ulps(6, 6).slow(),
    // Rounding and remainders.
    Ceil.c99("ceil", UNARY).native("llvm.ceil"),
    Floor.c99("floor", UNARY).native("llvm.floor"),
    Trunc.c99("trunc", UNARY).native("llvm.trunc"),
    // The back end's expansion is exact too, but slower than libdevice's.
    Round.c99("round", UNARY).intrinsic("llvm.round"),
    Roundeven.own("roundeven", UNARY).native("llvm.roundeven"),
    Rint.c99("rint", UNARY).native("llvm.rint"),
    Nearbyint.c99("nearbyint", UNARY).native("llvm.nearbyint"),
    Llrint.c99("llrint", TO_LONG).intrinsic("llvm.llrint"),
    Lrint.c99("lrint", TO_LONG).intrinsic("llvm.lrint").libdevice("llrint"),
    Llround.c99("llround", TO_LONG).intrinsic("llvm.llround"),
    Lround.c99("lround", TO_LONG).intrinsic("llvm.lround").libdevice("llround"),
    Modf.c99("modf", &[Real, Real, RealOut]).intrinsic("llvm.modf").runtime().hidden_from_llvm(),
    Fract.opencl("fract", &[Real, Real, RealOut]).per_format().ulps(1, 1),
    Fmod.c99("fmod", BINARY).slow(),
    Remainder.c99("remainder", BINARY).slow().long(),
    Remquo.c99("remquo", &[Real, Real, Real, IntOut]).runtime(),
    // Arithmetic and choices.
    Fma.c99("fma", TERNARY).native("llvm.fma"),
    Mad.opencl("mad", TERNARY).unbounded(),
    Divide.opencl("divide", BINARY).unbounded(),
    Recip.opencl("recip", UNARY).unbounded(),
    Fabs.c99("fabs", UNARY).native("llvm.fabs"),
    Copysign.c99("copysign", BINARY).native("llvm.copysign"),
    Fdim.c99("fdim", BINARY),
    Fmax.c99("fmax", BINARY).native("llvm.maxnum"),
    Fmin.c99("fmin", BINARY).native("llvm.minnum"),
    Fmaximum.own("fmaximum", BINARY).native("llvm.maximum"),
    Fminimum.own("fminimum", BINARY).native("llvm.minimum"),
    FmaximumNum.own("fmaximum_num", BINARY).native("llvm.maximumnum"),
    FminimumNum.own("fminimum_num", BINARY).native("llvm.minimumnum"),
    FmaximumMag.own("fmaximum_mag", BINARY),
    FminimumMag.own("fminimum_mag", BINARY),
    FmaximumMagNum.own("fmaximum_mag_num", BINARY),
    FminimumMagNum.own("fminimum_mag_num", BINARY),
    // The parts of a number, and its neighbours.
    Frexp.c99("frexp", &[Real, Real, IntOut]).intrinsic("llvm.frexp").runtime().hidden_from_llvm(),
    Ldexp.c99("ldexp", WITH_INT).intrinsic("llvm.ldexp").runtime(),
    Scalbn.c99("scalbn", WITH_INT).runtime(),
    Scalbln.own("scalbln", WITH_LONG).origin(Origin::C99),
    Logb.c99("logb", UNARY),
    Ilogb.c99("ilogb", &[Int, Real]),
    Llogb.own("llogb", TO_LONG),
    Significand.own("significand", UNARY),
    Nextafter.c99("nextafter", BINARY).runtime().per_format(),
    Nexttoward.own("nexttoward", &[Real, Real, Wide]).origin(Origin::C99).per_format(),
    Nextup.own("nextup", UNARY).per_format(),
    Nextdown.own("nextdown", UNARY).per_format(),
    Canonicalize.own("canonicalize", UNARY).origin(Origin::Llvm).intrinsic("llvm.canonicalize").per_format(),
    Nan.c99("nan", &[Real, Pointer]),
    // Classes.
    Fpclassify.own("fpclassify", &[Int, Real]).per_format(),
    Isnan.own("isnan", TEST),
    Isinf.own("isinf", TEST),
    Isfinite.own("isfinite", TEST),
    Isnormal.own("isnormal", TEST).per_format(),
    Issignaling.own("issignaling", TEST).per_format(),
    Signbit.own("signbit", TEST).per_format(),
    Isequal.opencl("isequal", COMPARISON),
    Isnotequal.opencl("isnotequal", COMPARISON),
    Isgreater.opencl("isgreater", COMPARISON),
    Isgreaterequal.opencl("isgreaterequal", COMPARISON),
    Isless.opencl("isless", COMPARISON),
    Islessequal.opencl("islessequal", COMPARISON),
    Islessgreater.opencl("islessgreater", COMPARISON),
    Isordered.opencl("isordered", COMPARISON),
    Isunordered.opencl("isunordered", COMPARISON),
    // Complex numbers. The bounds hold for each part; for `cpow`, `mul` and `div` they count units of the modulus.
    Creal.complex("creal", COMPLEX_TO_REAL),
    Cimag.complex("cimag", COMPLEX_TO_REAL),
    Cabs.complex("cabs", COMPLEX_TO_REAL).ulps(3, 2),
    Carg.complex("carg", COMPLEX_TO_REAL).ulps(3, 2),
    Conj.complex("conj", COMPLEX),
    Cproj.complex("cproj", COMPLEX),
    Csqrt.complex("csqrt", COMPLEX).ulps(4, 4),
    Cexp.complex("cexp", COMPLEX).ulps(7, 5),
    Clog.complex("clog", COMPLEX).ulps(6, 5),
    Cpow.complex("cpow", COMPLEX_BINARY).ulps(2, 8),
    Csin.complex("csin", COMPLEX).ulps(7, 5),
    Ccos.complex("ccos", COMPLEX).ulps(7, 5),
    Ctan.complex("ctan", COMPLEX).ulps(14, 10),
    Csinh.complex("csinh", COMPLEX).ulps(7, 5),
    Ccosh.complex("ccosh", COMPLEX).ulps(7, 5),
    Ctanh.complex("ctanh", COMPLEX).ulps(14, 10),
    Casin.complex("casin", COMPLEX).ulps(8, 8),
    Cacos.complex("cacos", COMPLEX).ulps(8, 8),
    Catan.complex("catan", COMPLEX).ulps(6, 6),
    Casinh.complex("casinh", COMPLEX).ulps(8, 8),
    Cacosh.complex("cacosh", COMPLEX).ulps(8, 8),
    Catanh.complex("catanh", COMPLEX).ulps(6, 6),
    Mul.own("mul", COMPLEX_BINARY).origin(Origin::Support).ulps(3, 3),
    Div.own("div", COMPLEX_BINARY).origin(Origin::Support).ulps(6, 6),
}

/// OpenCL's `half_` functions may be 8,192 ULP off, which only these approximations keep to. The others have an absolute
/// error, or give up on large operands.
pub static APPROXIMATE_AS_HALF: &[Math] = &[Math::Exp, Math::Exp2, Math::Exp10, Math::Rsqrt, Math::Sqrt];

/// Other names, each with its row. They take the same suffixes.
pub static ALIASES: &[(&str, Math)] = &[
    ("__finite", Math::Isfinite),
    ("__fpclassify", Math::Fpclassify),
    ("__isinf", Math::Isinf),
    ("__isnan", Math::Isnan),
    ("__issignaling", Math::Issignaling),
    ("__signbit", Math::Signbit),
    ("drem", Math::Remainder),
    ("finite", Math::Isfinite),
    ("fmaxmag", Math::FmaximumMagNum),
    ("fminmag", Math::FminimumMagNum),
    ("logp1", Math::Log1p),
    ("maxmag", Math::FmaximumMagNum),
    ("minmag", Math::FminimumMagNum),
    ("pow10", Math::Exp10),
];

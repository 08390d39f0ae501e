//! One row per math function. The accuracy tests read these files too, so they depend on nothing.

mod rows;

pub use rows::{ALIASES, APPROXIMATE_AS_HALF, FUNCTIONS, Math};

/// The type of a result or a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Void,
    /// The floating-point type that the function is called for.
    Real,
    /// A `long double`, which is a double on this target.
    Wide,
    Complex,
    Int,
    Long,
    /// An `int` that is true or false.
    Flag,
    Pointer,
    /// A further result, which C returns through a pointer.
    RealOut,
    IntOut,
}

/// A result, then the parameters.
pub type Signature = &'static [Slot];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    Float,
    Double,
}

/// Who named the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// C99, which reserves the name: a call with other types is an error.
    C99,
    /// C23, POSIX, GNU or CUDA. A call with other types is to somebody else's function.
    Extension,
    /// OpenCL, where it has only mangled names.
    OpenCl,
    /// LLVM, where it is only an intrinsic.
    Llvm,
    /// A compiler's support library, which spells the precision in its own way.
    Support,
}

/// Where the code comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supplier {
    /// The back end turns the intrinsic into exact instructions.
    Native,
    Libdevice,
    /// `emit::math::runtime`.
    Runtime,
}

#[derive(Debug, PartialEq)]
pub struct MathFunction {
    pub id: Math,
    /// The C name of the double version; the float version adds `f`.
    pub name: &'static str,
    pub signature: Signature,
    pub origin: Origin,
    pub supplier: Supplier,
    /// The most ULPs from the correctly rounded result, for float and double. For libdevice these are NVIDIA's.
    pub bound: Option<[u64; 2]>,
    pub intrinsic: Option<&'static str>,
    /// Whether the C function is a better form than the intrinsic while the optimiser runs.
    pub prefers_name: bool,
    /// libdevice's function, between `__nv_` and the precision's suffix.
    pub libdevice: Option<&'static str>,
    /// Whether libdevice has an approximate `__nv_fast_` float version.
    pub fast: bool,
    /// Whether TargetLibraryInfo is told of it.
    pub known_to_llvm: bool,
    /// Whether its meaning depends on the format, so that half and bfloat cannot go through float.
    pub per_format: bool,
    /// Whether it loops or is very long, so that it must not run where the program would have skipped it.
    pub is_slow: bool,
    /// The precisions in which its code is so long that a call costs little beside it.
    pub long_in: &'static [Precision],
}

impl Math {
    pub fn row(self) -> &'static MathFunction {
        &FUNCTIONS[self as usize]
    }
}

impl MathFunction {
    pub fn c_name(&self, precision: Precision) -> String {
        with_suffix(self.name, precision.suffix())
    }

    pub fn libdevice_name(&self, precision: Precision) -> Option<String> {
        Some(format!("__nv_{}{}", self.libdevice?, precision.suffix()))
    }

    /// Whether a call to it stays a call while the optimiser runs. The others are written out at once, so that the
    /// optimiser sees plain values.
    pub fn stays_a_call(&self) -> bool {
        let is_plain = |slot: &Slot| matches!(slot, Slot::Real | Slot::Int | Slot::Long);
        let has_c_name = matches!(self.origin, Origin::C99 | Origin::Extension);
        self.supplier != Supplier::Runtime || (has_c_name && self.signature.iter().all(is_plain))
    }
}

/// `sin` and `f` make `sinf`; `lgamma_r` and `f` make `lgammaf_r`.
pub fn with_suffix(name: &str, suffix: &str) -> String {
    name.strip_suffix("_r").map_or_else(|| format!("{name}{suffix}"), |stem| format!("{stem}{suffix}_r"))
}

impl Precision {
    pub const BOTH: [Precision; 2] = [Precision::Float, Precision::Double];

    fn suffix(self) -> &'static str {
        if self == Precision::Float { "f" } else { "" }
    }
}

/// The C names that TargetLibraryInfo is fed, each with its name on the device.
pub fn known_to_llvm() -> impl Iterator<Item = (String, String)> {
    let names = |function: &MathFunction, each| {
        (function.c_name(each), function.libdevice_name(each).unwrap_or_else(|| function.c_name(each)))
    };
    let known = FUNCTIONS.iter().filter(|function| function.known_to_llvm);
    known.flat_map(move |function| Precision::BOTH.map(|each| names(function, each)))
}

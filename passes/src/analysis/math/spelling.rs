//! Tells which row of the math table a function stands for.

use crate::analysis::mangling::global_name;
use crate::job::front_end;
use crate::llvm::{Function, Module, TypeKind};
use crate::tables::math::{
    ALIASES, APPROXIMATE_AS_HALF, FUNCTIONS, Math, MathFunction, Origin, Precision, Slot, with_suffix,
};
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    C,
    Intrinsic,
    Libdevice,
    /// `_Z3sinf`.
    OpenCl,
    /// `_Z10native_sinf`, and those `half_` functions for which the hardware's approximations will do.
    OpenClApproximate,
}

/// A function in the module that stands for a row of the table, in any type.
#[derive(Clone, Copy)]
pub struct Symbol<'m> {
    pub symbol: Function<'m>,
    pub function: &'static MathFunction,
    pub spelling: Spelling,
    /// The type that its name implies. `LongDouble` admits double too, which is this target's `long double`.
    pub real: Option<TypeKind>,
}

const SUFFIXES: &[(&str, TypeKind)] = &[
    ("", TypeKind::Double),
    ("f", TypeKind::Float),
    ("l", TypeKind::LongDouble),
    ("f16", TypeKind::Half),
    ("f32", TypeKind::Float),
    ("f64", TypeKind::Double),
    ("f32x", TypeKind::Double),
    ("f64x", TypeKind::LongDouble),
    ("f128", TypeKind::LongDouble),
];

/// The letters in `__mulsc3` and its kin.
const MODES: &[(&str, TypeKind)] = &[
    ("h", TypeKind::Half),
    ("s", TypeKind::Float),
    ("d", TypeKind::Double),
    ("x", TypeKind::LongDouble),
    ("t", TypeKind::LongDouble),
];

type Meaning = (&'static MathFunction, Spelling, Option<TypeKind>);

/// Rows by their names and aliases, with no suffix.
static STEMS: LazyLock<HashMap<&str, &MathFunction>> = LazyLock::new(|| {
    let aliases = ALIASES.iter().map(|&(alias, function)| (alias, function.row()));
    let rows = FUNCTIONS.iter().filter(|function| !matches!(function.origin, Origin::Support | Origin::Llvm));
    rows.map(|function| (function.name, function)).chain(aliases).collect()
});

/// The names that do not end in a C suffix.
static OTHER_NAMES: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
    let mut names = HashMap::new();
    for function in FUNCTIONS {
        let mut add = |name, spelling, real| _ = names.entry(name).or_insert((function, spelling, real));
        function.intrinsic.into_iter().for_each(|name| add(name.to_owned(), Spelling::Intrinsic, None));
        for precision in Precision::BOTH {
            let name = function.libdevice_name(precision);
            name.into_iter().for_each(|name| add(name, Spelling::Libdevice, Some(precision.kind())));
        }
        if function.origin == Origin::Support {
            MODES.iter().for_each(|&(mode, real)| add(format!("__{}{mode}c3", function.name), Spelling::C, Some(real)));
        }
        if function.name.ends_with("_r") {
            SUFFIXES
                .iter()
                .for_each(|&(suffix, real)| add(with_suffix(function.name, suffix), Spelling::C, Some(real)));
        }
    }
    // clang's CUDA headers declare these two as `static`, and never define them.
    for (name, real) in [("_ZL3nanPKc", TypeKind::Double), ("_ZL4nanfPKc", TypeKind::Float)] {
        names.insert(name.to_owned(), (Math::Nan.row(), Spelling::C, Some(real)));
    }
    names
});

fn plain_meaning(name: &str) -> Option<Meaning> {
    let suffixed = |&(suffix, real): &(&str, TypeKind)| {
        let function = STEMS.get(name.strip_suffix(suffix)?).filter(|function| function.origin != Origin::OpenCl)?;
        Some((*function, Spelling::C, Some(real)))
    };
    OTHER_NAMES.get(name).copied().or_else(|| SUFFIXES.iter().find_map(suffixed))
}

/// glibc's `__expf_finite`.
fn finite_meaning(name: &str) -> Option<Meaning> {
    plain_meaning(name.strip_prefix("__")?.strip_suffix("_finite")?)
}

/// The parameters need no decoding, because the call's types tell them.
fn mangled_meaning(name: &str, module: Module) -> Option<Meaning> {
    let name = global_name(name)?;
    let (stem, spelling) = match (name.strip_prefix("native_"), name.strip_prefix("half_")) {
        (Some(stem), _) => (stem, Spelling::OpenClApproximate),
        (_, Some(stem)) if APPROXIMATE_AS_HALF.iter().any(|it| it.row().name == stem) => {
            (stem, Spelling::OpenClApproximate)
        }
        (_, Some(stem)) => (stem, Spelling::OpenCl),
        _ if [Math::Divide, Math::Recip].iter().any(|it| it.row().name == name) => return None,
        _ => (name, Spelling::OpenCl),
    };
    let function = STEMS.get(stem).filter(|function| !function.signature.contains(&Slot::Complex))?;
    // C++ reserves only C's names; `mad` and `native_sin` are free for the user.
    let is_reserved = function.origin == Origin::C99 && function.name == name;
    if !is_reserved && !front_end::has_opencl_names(module) {
        return None;
    }
    // A C++ function that takes a pointer, such as a user's `norm(int, float *)`, is not OpenCL's.
    (function.id == Math::Nan || !function.signature.contains(&Slot::Pointer)).then_some((function, spelling, None))
}

/// Whether this is a copy of one of libdevice's functions, as clang's CUDA mode links them.
pub fn is_prelinked(function: Function) -> bool {
    function.is_local() && function.has_attribute("alwaysinline") && function.name().starts_with("__nv_")
}

impl<'m> Symbol<'m> {
    /// What a function's name stands for, whoever defines it.
    pub fn by_name(symbol: Function) -> Option<Symbol> {
        let name = symbol.intrinsic_name().unwrap_or_else(|| symbol.name());
        let (function, spelling, real) = plain_meaning(&name)
            .or_else(|| finite_meaning(&name))
            .or_else(|| mangled_meaning(&name, symbol.module()))?;
        Some(Symbol { symbol, function, spelling, real })
    }

    /// A function that the module defines is the user's, unless clang's CUDA mode linked it from libdevice.
    pub fn of(symbol: Function) -> Option<Symbol> {
        if symbol.is_declaration() {
            return Symbol::by_name(symbol);
        }
        is_prelinked(symbol).then(|| Symbol::by_name(symbol))?
    }
}

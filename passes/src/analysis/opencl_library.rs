//! Tells which overload of OpenCL's generic functions a symbol stands for.

use super::mangling::global_name;
use crate::emit::opencl_library::{self, Row};
use crate::job::front_end;
use crate::llvm::{Function, Module, Type};
use crate::tables::builtins::{CType, Scalar};
use crate::tables::opencl_library::{self as tables, ELEMENTS, Unsupplied};

/// An `event_t` is a pointer to nothing that a program can see.
const EVENT: CType = CType { scalar: Scalar::Void, lanes: 1, is_pointer: true };

pub struct Overload {
    pub row: &'static Row,
    /// What the row's `T` stands for.
    pub ty: CType,
}

/// A word of a row's declaration as a type.
fn instance(word: &str, ty: CType, module: Module) -> CType {
    let (word, is_pointer) = word.strip_suffix('*').map_or((word, false), |pointee| (pointee, true));
    let base = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let (bits, lanes) = (ty.scalar.bits(), word[base.len()..].parse().unwrap_or(ty.lanes));
    let (scalar, lanes) = match base {
        "event" => return EVENT,
        "void" => (Scalar::Void, 1),
        "size" => (Scalar::Unsigned(module.word_bits()), 1),
        "T" => (ty.scalar, lanes),
        "I" => (Scalar::Signed(bits), lanes),
        "U" => (Scalar::Unsigned(bits), lanes),
        "W" if ty.signedness().is_signed() => (Scalar::Signed(2 * bits), lanes),
        "W" => (Scalar::Unsigned(2 * bits), lanes),
        _ => (ELEMENTS.iter().find(|(name, _)| *name == base).expect("the table's types are known").1, lanes),
    };
    CType { scalar, lanes, is_pointer }
}

/// A parameter as the demangler spells it.
fn stated_type(text: &str, module: Module) -> Option<CType> {
    // OpenCL's `long` has 64 bits whatever the size of a pointer.
    if text.starts_with("ocl_event") { Some(EVENT) } else { CType::parse(&text.replace("long", "long long"), module) }
}

impl Overload {
    /// By the symbol's mangled name, whoever defines it.
    pub fn of(symbol: Function) -> Option<Overload> {
        let (module, full_name) = (symbol.module(), symbol.name());
        let name = global_name(&full_name).filter(|_| front_end::has_opencl_names(module))?;
        let rows = Some(opencl_library::rows(name)).filter(|rows| !rows.is_empty())?;
        let signature = symbol.demangled_name();
        let list = signature.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?;
        let stated = list.split(", ").map(|text| stated_type(text, module)).collect::<Option<Vec<_>>>()?;
        rows.iter().find_map(|row| {
            let scalars = ELEMENTS.into_iter().map(|(_, scalar)| scalar).filter(|&scalar| (row.elements)(scalar));
            let mut types = scalars
                .flat_map(|scalar| row.widths.iter().map(move |&lanes| CType { scalar, lanes, is_pointer: false }));
            let ty = types
                .find(|&ty| row.parameters.iter().map(|it| instance(it, ty, module)).eq(stated.iter().copied()))?;
            Some(Overload { row, ty })
        })
    }

    /// Whether a call or a declaration of this function type passes everything as clang does.
    pub fn is_called_as(&self, function_type: Type, module: Module) -> bool {
        let words = std::iter::once(&self.row.result).chain(&self.row.parameters);
        let wanted = words.map(|word| instance(word, self.ty, module).ir(module));
        let passed = function_type.subtypes().into_iter();
        !function_type.is_variadic()
            && passed
                .map(|ty| if ty.lanes().is_none() && ty.address_space().is_some() { module.pointer(0) } else { ty })
                .eq(wanted)
    }
}

/// The name of a built-in function that the passes do not supply, as a user writes it, and its feature.
pub fn unsupplied(symbol: Function) -> Option<(String, &'static Unsupplied)> {
    let full_name = symbol.name();
    let name = global_name(&full_name).or(Some(&*full_name).filter(|name| name.starts_with("__")))?;
    let feature = tables::unsupplied(name).filter(|_| front_end::has_opencl_names(symbol.module()))?;
    let stem = name
        .strip_prefix("__")
        .map(|own| tables::C_NAME_ENDINGS.iter().fold(own, |stem, end| stem.strip_suffix(end).unwrap_or(stem)));
    Some((stem.unwrap_or(name).to_owned(), feature))
}

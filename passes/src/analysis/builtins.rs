//! Tells which builtins a symbol may stand for.

use super::mangling::global_name;
use crate::emit::builtins::{self, Builtin};
use crate::job::front_end;
use crate::llvm::{Function, Module};
use crate::tables::builtins::{CType, Declared, is_reserved};

/// A row, with its types as they are in one module.
pub struct Overload {
    pub builtin: &'static Builtin,
    pub result: CType,
    pub parameters: Vec<CType>,
    /// False for a C name such as `hsin`, which with other types may well be the user's own.
    pub is_certain: bool,
}

pub struct Candidates {
    pub name: String,
    pub overloads: Vec<Overload>,
}

/// Whether a module that declares such a name means the builtin, and not a function in another unit.
fn is_built_in(declared: Declared, module: Module) -> bool {
    match declared {
        Declared::OnlyByOpenCl => front_end::has_opencl_names(module),
        Declared::InCuda => front_end::has_opencl_names(module) || front_end::is_offload(module),
        Declared::Always | Declared::AsInMathH | Declared::Never => true,
    }
}

impl Overload {
    fn of(builtin: &'static Builtin, module: Module, is_mangled: bool) -> Overload {
        let parse = |text: &String| CType::parse(text, module).expect("the table's types are known");
        Overload {
            builtin,
            result: parse(&builtin.result),
            parameters: builtin.parameters.iter().map(parse).collect(),
            is_certain: is_mangled || is_reserved(&builtin.name),
        }
    }
}

impl Candidates {
    /// A C name has every overload, and a mangled name those with its parameters.
    pub fn of(symbol: Function) -> Option<Candidates> {
        let (module, full_name) = (symbol.module(), symbol.name());
        let mangled = global_name(&full_name);
        let name = mangled.unwrap_or(&full_name);
        let mut overloads: Vec<_> =
            builtins::overloads(name).iter().map(|row| Overload::of(row, module, mangled.is_some())).collect();
        overloads.retain(|overload| is_built_in(overload.builtin.section.declared, module));
        if mangled.is_none() {
            overloads.retain(|overload| overload.builtin.section.has_c_names);
        } else if !overloads.is_empty() {
            let signature = symbol.demangled_name();
            let list = signature.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?;
            let stated =
                list.split_terminator(", ").map(|text| CType::parse(text, module)).collect::<Option<Vec<_>>>()?;
            overloads.retain(|overload| overload.parameters == stated);
        }
        (!overloads.is_empty()).then(|| Candidates { name: name.to_owned(), overloads })
    }

    pub fn help(&self) -> String {
        let others = if self.overloads.len() > 1 { " or as another of its overloads" } else { "" };
        format!("include nvptx_builtins.h, or declare it as '{}'{others}", self.overloads[0].builtin)
    }
}

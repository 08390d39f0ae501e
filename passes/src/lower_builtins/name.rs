//! Tells which rows of the table a symbol may stand for.

use crate::llvm::{Function, Module};
use crate::tables::builtins::{self, Builtin, CType};

/// A row, with its types as they are in one module.
pub struct Overload {
    pub builtin: &'static Builtin,
    pub result: CType,
    pub parameters: Vec<CType>,
}

pub struct Candidates {
    pub name: String,
    pub overloads: Vec<Overload>,
    /// Whether the symbol can be nothing but a builtin, so that a call of another type is a mistake.
    pub is_reserved: bool,
}

impl Overload {
    fn of(builtin: &'static Builtin, module: Module) -> Overload {
        let parse = |text: &String| CType::parse(text, module).expect("the table's types are known");
        Overload { builtin, result: parse(&builtin.result), parameters: builtin.parameters.iter().map(parse).collect() }
    }
}

/// The name in `_Z6__dp4aiii`. Only a function outside any namespace or class is mangled this way.
fn global_name(symbol: &str) -> Option<&str> {
    let rest = symbol.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.find(|character: char| !character.is_ascii_digit())?);
    rest.get(..length.parse().ok()?)
}

impl Candidates {
    /// A C name has every overload, and a mangled name those with its parameters.
    pub fn of(symbol: Function) -> Option<Candidates> {
        let (module, full_name) = (symbol.module(), symbol.name());
        let mangled = global_name(&full_name);
        let name = mangled.unwrap_or(&full_name);
        let mut overloads: Vec<_> = builtins::overloads(name).iter().map(|row| Overload::of(row, module)).collect();
        if mangled.is_none() {
            overloads.retain(|overload| overload.builtin.section.has_c_names);
        } else if !overloads.is_empty() {
            let signature = symbol.demangled_name();
            let list = signature.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?;
            let stated =
                list.split_terminator(", ").map(|text| CType::parse(text, module)).collect::<Option<Vec<_>>>()?;
            overloads.retain(|overload| overload.parameters == stated);
        }
        (!overloads.is_empty()).then(|| Candidates {
            name: name.to_owned(),
            overloads,
            is_reserved: name.starts_with("__"),
        })
    }

    pub fn help(&self) -> String {
        let others = if self.overloads.len() > 1 { " or as another of its overloads" } else { "" };
        format!("include nvptx_builtins.h, or declare it as '{}'{others}", self.overloads[0].builtin)
    }
}

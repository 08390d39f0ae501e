//! Names that PTX cannot spell. The new name depends only on the old one, so separately compiled modules agree.

use crate::job::Job;
use crate::llvm::{Global, Module};
use crate::tables::symbols::is_reserved;

pub fn run(job: &mut Job) {
    let module = job.module;
    let renamed: Vec<_> = module.symbols().filter_map(|symbol| Some((symbol, legal_name(module, symbol)?))).collect();
    for (symbol, mut name) in renamed {
        while module.is_name_taken(&name) {
            name.push('$');
        }
        let old = symbol.name();
        let is_looked_up = symbol.as_function().map_or(!symbol.is_local(), |function| function.is_kernel());
        // ThinLTO gives a local symbol this suffix when it exports it to another unit.
        let is_promoted = old.contains(".llvm.");
        if is_looked_up && !is_promoted && !symbol.is_declaration() && old.strip_prefix('\x01') != Some(&name) {
            let message = format!("PTX cannot spell '{old}', so it is renamed '{name}'");
            job.warning(symbol, message, "look it up by the new name, or use only letters, digits and `_` in it");
        }
        symbol.set_name(&name);
        job.changed();
    }
}

fn legal_name(module: Module, symbol: Global) -> Option<String> {
    let old = symbol.name();
    if old.is_empty() || old.starts_with("llvm.") {
        return None;
    }
    // A leading \01 only tells LLVM to add no prefix.
    let name = old.strip_prefix('\x01').unwrap_or(&old);
    let needs_prefix = name.starts_with(|first: char| first.is_ascii_digit())
        || is_reserved(name, |function| module.function(function).is_some());
    // llc itself replaces the odd characters of a local name.
    if symbol.is_local() && !needs_prefix {
        return None;
    }
    let spell = |byte: u8| match byte {
        b'.' => "_$_".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"_$".contains(&byte) => char::from(byte).to_string(),
        _ => format!("${byte:02x}"),
    };
    let legal = if needs_prefix { "_$" } else { "" }.to_owned() + &name.bytes().map(spell).collect::<String>();
    (legal != old).then_some(legal)
}

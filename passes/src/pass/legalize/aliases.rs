//! Aliases. PTX has them only for strong device functions, and only from version 6.3, so none is left.

use crate::job::Job;
use crate::llvm::{Global, Value};

pub fn run(job: &mut Job) {
    let aliases: Vec<_> = job.module.aliases().collect();
    if aliases.is_empty() {
        return;
    }
    job.changed();
    job.module.remove_aliases_from_used_lists();
    for alias in aliases {
        resolve(job, alias);
    }
}

fn resolve<'m>(job: &mut Job, alias: Global<'m>) {
    let (name, linkage) = (alias.name(), alias.linkage());
    let aliasee = alias.operands().next().expect("an alias has an aliasee");
    let object = aliasee.strip_aliases();
    let mut replacement = aliasee;
    if !alias.is_local() {
        alias.set_name("");
        if let Some(function) = object.as_function().filter(|function| !function.is_declaration()) {
            let copy = function.copy(&name, linkage);
            if alias.is_interposable() && copy.ty() == alias.ty() {
                replacement = Value::from(copy);
            }
        } else if let Some(variable) = object.as_global().filter(|variable| variable.is_local()) {
            variable.set_name(&name);
            variable.export_like(alias);
        } else {
            let message = format!("the alias {name} cannot be exported: PTX gives a variable one name only");
            let owner = job.module.symbol_and_offset(aliasee).map_or(String::new(), |(owner, _)| owner.name());
            job.warning(alias, message, format!("this module uses {owner} in its place; look that name up instead"));
        }
    }
    alias.replace_uses(replacement);
    alias.erase();
}

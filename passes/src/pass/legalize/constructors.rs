//! No ordinary loader runs global constructors, so they are run here and their results become initialisers.

use super::interpreter::Interpreter;
use crate::job::Job;
use crate::llvm::{Function, Value};
use std::collections::HashSet;

/// All or none: one that cannot be run leaves the module to be refused anyway.
pub fn fold(job: &mut Job) {
    let Some(list) = job.module.variable("llvm.global_ctors").filter(|list| !list.is_used()) else { return };
    let Some(constructors) = list.initializer().and_then(in_order) else { return };
    let mut interpreter = Interpreter::new(job.module);
    let ran = constructors.iter().all(|&constructor| interpreter.run(constructor).is_some());
    let Some(results) = interpreter.finish().filter(|_| ran) else { return };
    job.changed();
    for (variable, contents) in results {
        variable.replace_contents(contents);
    }
    list.erase();
    let constructors: HashSet<_> = constructors.into_iter().collect();
    for constructor in job.module.definitions().filter(|it| it.is_local() && constructors.contains(it)) {
        constructor.erase_if_unused();
    }
}

fn in_order(list: Value) -> Option<Vec<Function>> {
    let mut entries = Vec::new();
    for entry in list.operands() {
        let function = entry.element(1)?.strip_aliases();
        if !function.is_all_zeros() {
            entries.push((entry.element(0)?.as_int()? as u32, function.as_function()?));
        }
    }
    entries.sort_by_key(|&(priority, _)| priority);
    Some(entries.into_iter().map(|(_, function)| function).collect())
}

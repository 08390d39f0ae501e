//! Which functions lead to which. It reads only the bodies that it comes to; `references` indexes a whole module.

use crate::job::call_chains::search;
use crate::job::opt_out;
use crate::llvm::{Function, Inst, Module, Value};
use std::collections::HashSet;

/// The functions that `roots` can reach, and the roots themselves.
pub fn reachable<'m>(roots: impl IntoIterator<Item = Function<'m>>) -> HashSet<Function<'m>> {
    let mut seen = HashSet::new();
    search(roots, &mut seen, |_, _| {});
    seen.into_iter().filter_map(Value::as_function).collect()
}

/// These functions, and all that call them at any depth.
pub fn with_callers(mut pending: Vec<Function>) -> HashSet<Function> {
    let mut found = HashSet::new();
    while let Some(function) = pending.pop() {
        if found.insert(function) {
            pending.extend(function.calls().into_iter().map(Inst::function));
        }
    }
    found
}

/// The functions that are to be left alone and may be inlined, with their callers. Once such a function has been inlined, its
/// loops and branches cannot be told from theirs.
pub fn holding_marked_code(module: Module) -> HashSet<Function> {
    with_callers(module.definitions().filter(|&it| opt_out::is_marked(it) && !it.has_attribute("noinline")).collect())
}

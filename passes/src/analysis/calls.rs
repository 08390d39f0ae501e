//! Which functions lead to which. It reads only the bodies that it comes to; `references` indexes a whole module.

use crate::job::call_chains::search;
use crate::llvm::{Function, Inst, Value};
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

//! Which symbols each symbol mentions.

use crate::llvm::{Global, Inst, Module, Value};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy)]
pub struct Reference<'m> {
    /// `None` in an initialiser or an alias.
    pub at: Option<Inst<'m>>,
    pub to: Global<'m>,
}

pub struct References<'m>(HashMap<Global<'m>, Vec<Reference<'m>>>);

/// The instructions and symbols that mention `symbol`, directly or inside constants.
pub fn mentions<'m>(symbol: impl Into<Value<'m>>) -> Vec<Value<'m>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = vec![symbol.into()];
    while let Some(value) = pending.pop() {
        for user in value.users().into_iter().filter(|&user| seen.insert(user)) {
            if user.as_inst().is_some() || user.as_global().is_some() { &mut found } else { &mut pending }.push(user);
        }
    }
    found
}

/// The definitions that stay in a module whether or not anything uses them.
pub fn roots(module: Module) -> impl Iterator<Item = Global> {
    let stays =
        |symbol: &Global| !symbol.is_discardable() || symbol.as_function().is_some_and(|function| function.is_kernel());
    module.symbols().filter(|symbol| !symbol.is_declaration()).filter(stays)
}

impl<'m> References<'m> {
    /// Leaves out the instructions that do not `count`.
    pub fn of(module: Module, counts: impl Fn(Inst) -> bool) -> References {
        let mut references = HashMap::<Global, Vec<Reference>>::new();
        for to in
            module.symbols().filter(|symbol| !symbol.as_function().is_some_and(|function| function.is_intrinsic()))
        {
            for user in mentions(to) {
                let at = user.as_inst();
                if let Some(from) = at.map_or(user.as_global(), |inst| counts(inst).then(|| *inst.function())) {
                    references.entry(from).or_default().push(Reference { at, to });
                }
            }
        }
        References(references)
    }

    pub fn from(&self, symbol: Global<'m>) -> &[Reference<'m>] {
        self.0.get(&symbol).map_or(&[], Vec::as_slice)
    }

    /// For each cycle among the references that `follows` picks, a reference that closes it.
    pub fn closing_cycles(&self, module: Module<'m>, follows: impl Fn(&Reference<'m>) -> bool) -> Vec<Reference<'m>> {
        let (mut closing, mut is_open) = (Vec::new(), HashMap::new());
        for start in module.symbols() {
            let mut path = Vec::new();
            if let Entry::Vacant(state) = is_open.entry(start) {
                state.insert(true);
                path.push((start, self.from(start).iter()));
            }
            while let Some((symbol, references)) = path.last_mut() {
                match references.find(|reference| follows(reference)).map(|next| (next, is_open.get(&next.to))) {
                    Some((next, None)) => {
                        is_open.insert(next.to, true);
                        path.push((next.to, self.from(next.to).iter()));
                    }
                    Some((next, Some(&open))) => closing.extend(open.then_some(*next)),
                    None => {
                        is_open.insert(*symbol, false);
                        path.pop();
                    }
                }
            }
        }
        closing
    }
}

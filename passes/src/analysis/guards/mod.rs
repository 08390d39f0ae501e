//! Which code an architecture guard rules out on a target. It only looks, so the verifier can use it too.
//!
//! The answer to a reflect query is followed through arithmetic, `phi`s, stack slots, helpers' results and helpers'
//! parameters, which is all that unoptimised code puts between the query and the branch.

mod evaluate;

pub use evaluate::Outcome;

use crate::analysis::references::{self, Reference, References};
use crate::analysis::reflect;
use crate::llvm::{Block, Function, Global, Inst, Module, Value};
use crate::target::Target;
use evaluate::Evaluator;
use std::collections::{HashMap, HashSet};

/// How many calls deep an answer is followed, into helpers or out of them.
const DEEPEST_HELPER: usize = 64;

#[derive(Default)]
pub struct Guards<'m> {
    outcomes: HashMap<Function<'m>, Outcome<'m>>,
    /// The functions whose outcome holds only for the arguments that this module passes.
    pub specialised: HashSet<Function<'m>>,
}

/// The names of queries that are gone. LLVM's own reflect pass runs first in clang's pipelines; it leaves the answers
/// as plain constants, and in `optnone` code nothing follows them further.
pub fn answered_already(module: Module) -> Vec<Global> {
    const NAME: &[u8] = b"__CUDA_ARCH";
    let names_the_architecture = |variable: &Global| {
        variable.is_local()
            && module.size_of(variable.value_type()) == Some(NAME.len() as u64 + 1)
            && variable.as_c_string().is_some_and(|text| text == NAME)
            && references::mentions(*variable).is_empty()
    };
    module.variables().filter(names_the_architecture).collect()
}

/// Whether the module holds, or held, code for several targets.
pub fn exist(module: Module) -> bool {
    !reflect::queries(module).is_empty() || !answered_already(module).is_empty()
}

impl<'m> Guards<'m> {
    pub fn on(module: Module, target: Target) -> Guards {
        let asking = asking_functions(module);
        let mut evaluator = Evaluator::new(module, target, asking.clone());
        let mut guards = Guards::default();
        let mut round: Vec<_> =
            module.definitions().filter(|function| asking.contains(function)).map(|it| (it, Vec::new())).collect();
        let mut arguments_used = HashMap::new();
        for _ in 0..DEEPEST_HELPER {
            let (mut told, mut seen) = (Vec::new(), HashSet::new());
            for (function, arguments) in round {
                let outcome = evaluator.run(function, &arguments, 0);
                told.extend(outcome.told.iter().filter(|&&callee| seen.insert(callee)));
                guards.outcomes.insert(function, outcome);
            }
            round = told.into_iter().filter_map(|callee| Some((callee, guards.agreed_arguments(callee)?))).collect();
            round.retain(|(callee, arguments)| {
                arguments_used.insert(*callee, arguments.clone()).as_ref() != Some(arguments)
            });
            guards.specialised.extend(round.iter().map(|(callee, _)| callee));
        }
        guards
    }

    /// The constants that all remaining calls pass to a function that only this module calls, if there are any.
    fn agreed_arguments(&self, callee: Function<'m>) -> Option<Vec<Option<Value<'m>>>> {
        let calls = callee.calls();
        let is_plain = |call: &Inst| call.call_type() == callee.value_type();
        if !callee.is_discardable() || callee.is_kernel() || callee.is_address_taken() || !calls.iter().all(is_plain) {
            return None;
        }
        let constants = |call: Inst<'m>| {
            call.arguments().into_iter().map(|argument| self.constant(call.function(), argument)).collect()
        };
        let agree = |all: Vec<Option<Value<'m>>>, next: Vec<_>| {
            all.into_iter().zip(next).map(|(a, b)| a.filter(|_| a == b)).collect()
        };
        let agreed = calls.into_iter().filter(|call| !self.rule_out(call.block())).map(constants).reduce(agree)?;
        agreed.iter().any(Option::is_some).then_some(agreed)
    }

    pub fn outcome(&self, function: Function<'m>) -> Option<&Outcome<'m>> {
        self.outcomes.get(&function)
    }

    /// The constant that `value`, of `function`, is on this target.
    pub fn constant(&self, function: Function<'m>, value: Value<'m>) -> Option<Value<'m>> {
        self.outcome(function).map_or(evaluate::literal(value), |outcome| outcome.constant(value))
    }

    pub fn rule_out(&self, block: Block) -> bool {
        self.outcome(block.function()).is_some_and(|outcome| outcome.dead.contains(&block))
    }

    /// `roots` and all that they lead to along the paths that these guards leave.
    pub fn reach(
        &self,
        references: &References<'m>,
        roots: impl IntoIterator<Item = Global<'m>>,
    ) -> HashSet<Global<'m>> {
        let mut pending: Vec<Global> = roots.into_iter().collect();
        let mut reached: HashSet<Global> = pending.iter().copied().collect();
        while let Some(symbol) = pending.pop() {
            for &Reference { at, to } in references.from(symbol) {
                let is_passed_over =
                    |inst| self.selected(inst).is_some_and(|chosen| chosen != *to && chosen.as_global().is_some());
                if !at.is_some_and(|inst| self.rule_out(inst.block()) || is_passed_over(inst)) && reached.insert(to) {
                    pending.push(to);
                }
            }
        }
        reached
    }

    /// The operand that a `select` gives on this target.
    pub fn selected(&self, select: Inst<'m>) -> Option<Value<'m>> {
        let condition = select.choice_condition().filter(|_| select.opcode() == crate::llvm::Opcode::Select)?;
        Some(select.operand(if self.constant(select.function(), condition)?.as_int()? != 0 { 1 } else { 2 }))
    }
}

/// The functions that make a query or get an integer from one that does.
fn asking_functions(module: Module) -> HashSet<Function> {
    let mut pending: Vec<Function> = reflect::queries(module).iter().map(|query| query.call.function()).collect();
    if !answered_already(module).is_empty() {
        pending.extend(module.definitions().filter(|function| function.has_attribute("optnone")));
    }
    let mut asking = HashSet::new();
    while let Some(function) = pending.pop() {
        if asking.insert(function) && function.value_type().result().int_width().is_some() {
            pending.extend(function.calls().into_iter().map(Inst::function));
        }
    }
    asking
}

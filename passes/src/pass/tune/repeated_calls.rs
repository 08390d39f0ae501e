//! Calls a function once where a macro such as `SQUARE(f(x))` calls it twice. LLVM inlines both calls first, and then cannot
//! merge their branches and loops.

use crate::job::Job;
use crate::llvm::{Function, Inst, Opcode};
use std::collections::{HashMap, HashSet};

/// How deep the calls in a callee are followed.
const DEEPEST: u32 = 8;

pub fn run(job: &mut Job) {
    let mut readers = Readers { job, known: HashMap::new() };
    let mut found: Vec<_> =
        super::TUNED.candidates(job).into_iter().map(|it| (it, readers.called_twice_in(it))).collect();
    found.retain(|(_, callees)| !callees.is_empty());
    for (caller, callees) in found {
        let calls = || caller.instructions().filter(|call| call.callee().is_some_and(|it| callees.contains(&it)));
        let before = calls().inspect(|call| call.promise_only_reads()).count();
        job.changed();
        job.run_function_passes(&[caller], "sroa,early-cse");
        if let Some(first) = calls().next().filter(|_| calls().count() < before) {
            job.rewrote(first, || "a repeated call takes the result of the first".into());
        }
    }
}

/// Which functions write to nothing but their own stack.
struct Readers<'a, 'm> {
    job: &'a Job<'m>,
    known: HashMap<Function<'m>, bool>,
}

impl<'m> Readers<'_, 'm> {
    /// LLVM merges the copies of a callee with one block by itself.
    fn called_twice_in(&mut self, caller: Function<'m>) -> HashSet<Function<'m>> {
        let mut seen = HashSet::new();
        let calls = caller.instructions().filter_map(|call| Some((call.callee()?, call.block())));
        let repeated = calls.filter(|&call| call.0.blocks().nth(1).is_some() && !seen.insert(call));
        repeated.map(|(callee, _)| callee).filter(|&callee| self.only_reads(callee, 0)).collect()
    }

    fn only_reads(&mut self, function: Function<'m>, depth: u32) -> bool {
        if let Some(&known) = self.known.get(&function) {
            return known;
        }
        // A recursive call finds this answer.
        self.known.insert(function, false);
        let is_open = !function.is_declaration() && !function.is_interposable() && self.job.may_simplify(function);
        let answer = is_open && depth < DEEPEST && function.instructions().all(|inst| self.is_private(inst, depth));
        self.known.insert(function, answer);
        answer
    }

    fn is_private(&mut self, inst: Inst<'m>, depth: u32) -> bool {
        let is_on_stack = |index| inst.operand(index).pointed_object().is_stack_slot();
        match inst.callee() {
            Some(callee) if !callee.is_declaration() => self.only_reads(callee, depth + 1),
            _ if inst.opcode() == Opcode::Store => inst.is_plain_access() && is_on_stack(1),
            _ => !inst.may_write() && !inst.is_convergent() || inst.marks_lifetime(),
        }
    }
}

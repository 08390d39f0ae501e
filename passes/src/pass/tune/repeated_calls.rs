//! Calls a function once where a macro such as `SQUARE(f(x))` calls it twice. LLVM inlines both calls first, and then cannot
//! merge their branches and loops.

use crate::job::Job;
use crate::llvm::{Block, Function, Inst, Opcode, TypeKind};
use std::collections::{HashMap, HashSet};

/// How deep the calls in a callee are followed.
const DEEPEST: u32 = 8;

pub fn run(job: &mut Job) {
    let mut readers = Readers { job, known: HashMap::new() };
    let mut callers = super::candidates(job);
    callers.retain(|caller| caller.blocks().any(|block| readers.is_one_called_twice(block)));
    let known = readers.known;
    // Equal arguments are still separate loads from the stack.
    job.run_function_passes(&callers, "sroa,early-cse");
    let only_reads = |call: Inst| call.callee().is_some_and(|callee| known.get(&callee) == Some(&true));
    for block in callers.into_iter().flat_map(Function::blocks) {
        let mut earlier = HashMap::<_, Inst>::new();
        for inst in block.instructions() {
            if only_reads(inst) && gives_result(inst) {
                let first = *earlier.entry(inst.operands().collect::<Vec<_>>()).or_insert(inst);
                if first != inst && first.fast_math() == inst.fast_math() {
                    job.rewrote(inst, || "a repeated call takes the result of the first".into());
                    inst.replace(first);
                }
            } else if inst.may_write() && !only_reads(inst) {
                earlier = HashMap::new();
            }
        }
    }
}

fn gives_result(call: Inst) -> bool {
    call.opcode() == Opcode::Call
        && call.ty().kind() != TypeKind::Void
        && call.callee().is_some_and(|callee| call.call_type() == callee.value_type())
}

/// Which functions write to nothing but their own stack.
struct Readers<'a, 'm> {
    job: &'a Job<'m>,
    known: HashMap<Function<'m>, bool>,
}

impl<'m> Readers<'_, 'm> {
    /// LLVM merges the copies of a callee with one block by itself.
    fn is_one_called_twice(&mut self, block: Block<'m>) -> bool {
        let mut seen = HashSet::new();
        let callees = block.instructions().filter(|&inst| gives_result(inst)).filter_map(Inst::callee);
        let repeated = callees.filter(|&callee| !seen.insert(callee) && callee.blocks().nth(1).is_some());
        // `run` needs the answer for each of them.
        repeated.filter(|&callee| self.only_reads(callee, 0)).count() > 0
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
        let is_on_stack = |index| inst.operand(index).pointed_object().operator() == Some(Opcode::Alloca);
        match inst.callee() {
            Some(callee) if !callee.is_declaration() => self.only_reads(callee, depth + 1),
            _ if inst.opcode() == Opcode::Store => inst.is_plain_access() && is_on_stack(1),
            _ => !inst.may_write() && !inst.is_convergent() || inst.marks_lifetime(),
        }
    }
}

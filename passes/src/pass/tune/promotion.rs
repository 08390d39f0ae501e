//! Keeps the elements of an array in registers through a loop with more accesses than LLVM's LICM looks at.

use crate::job::Job;
use crate::llvm::{Function, Inst, Loop, Opcode};

/// LLVM's own limit, and ours. The time that LICM takes grows with the square of this.
const LLVMS_MOST_ACCESSES: usize = 250;
const MOST_ACCESSES: usize = 2_000;
/// A loop with fewer stores to fixed places on the stack gains too little.
const LEAST_STORES: usize = 8;

pub fn run(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let Some(it) = analyses.loops().find(|&it| is_passed_over(it)) else { return };
    super::TUNED.rewrote(job, it.place(), || "an array stays in registers through a long loop".into());
    analyses.move_invariants(MOST_ACCESSES as u32);
    // What was stored before the loop is now only loaded again.
    job.run_function_passes(&[function], "gvn,dse");
}

fn is_passed_over(it: Loop) -> bool {
    let accesses: Vec<_> = it.instructions().filter(|inst| !inst.only_computes()).take(MOST_ACCESSES + 1).collect();
    let is_to_fixed_slot = |store: &&Inst| {
        let object = || store.operand(1).strip_constant_offsets(store.function().module()).0;
        store.opcode() == Opcode::Store && object().is_stack_slot()
    };
    (LLVMS_MOST_ACCESSES..=MOST_ACCESSES).contains(&accesses.len())
        && accesses.iter().filter(is_to_fixed_slot).count() >= LEAST_STORES
}

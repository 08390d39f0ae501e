//! clang calls all inline assembly convergent, as if it were a barrier. Then no loop around `__half2float` is unrolled.

use crate::analysis::convergence;
use crate::job::Job;
use crate::llvm::{Function, Inst};

pub fn run(job: &mut Job, function: Function) {
    let is_solitary = |call: &Inst| convergence::is_solitary_assembly(*call) && call.has_call_attribute("convergent");
    let analyses = job.analyses(function);
    let is_in_inner_loop = |call: &Inst| analyses.loop_of(call.block()).is_some_and(|it| it.is_innermost());
    for call in function.instructions().filter(is_solitary).filter(is_in_inner_loop) {
        super::TUNED.rewrote(job, call, || "the assembly involves no other thread, so its loop may be unrolled".into());
        call.remove_call_attribute("convergent");
    }
}

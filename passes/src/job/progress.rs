//! Which functions a pass for speed has rewritten. A second run would go on from what the first has made.

use super::{Job, registers};
use crate::llvm::{Function, Inst};

/// The attribute of a function that the pass has rewritten.
pub struct Progress(pub &'static str);

/// Its value once the pass is over.
const DONE: &str = "done";

impl Progress {
    /// The functions that the pass may still rewrite.
    pub fn candidates<'m>(&self, job: &Job<'m>) -> Vec<Function<'m>> {
        let is_open = |function: Function| function.attribute(self.0).is_none_or(|state| state != DONE);
        job.module.definitions().filter(|&it| job.may_simplify(it) && is_open(it)).collect()
    }

    /// Tells of a rewrite, which may change what the function keeps in registers.
    pub fn rewrote(&self, job: &mut Job, at: Inst, remark: impl FnOnce() -> String) {
        self.rewrote_at_no_cost(job, at, remark);
        registers::note_change(job, at.function());
    }

    /// Tells of a rewrite that takes no more registers. Its kernel needs no limit, which would let ptxas take more.
    pub fn rewrote_at_no_cost(&self, job: &mut Job, at: Inst, remark: impl FnOnce() -> String) {
        job.rewrote(at, remark);
        at.function().set_attribute(self.0, "");
    }

    /// Keeps the pass away from these functions.
    pub fn spare<'m>(&self, job: &mut Job, functions: impl IntoIterator<Item = Function<'m>>) {
        for function in functions {
            function.set_attribute(self.0, DONE);
            job.changed();
        }
    }

    /// Ends the pass for the functions that it has rewritten.
    pub fn finish(&self, job: &mut Job) {
        let rewritten = self.candidates(job).into_iter().filter(|function| function.attribute(self.0).is_some());
        self.spare(job, rewritten);
    }
}

//! Fences for a back end that cannot compile `fence`.

use crate::job::Job;
use crate::llvm::{Builder, Inst, Opcode, Ordering};
use crate::tables::capabilities::{Requirement, construct};

pub fn write_out<'m>(job: &mut Job<'m>) {
    if construct("fence.seq_cst.system") != Requirement::NEVER {
        return;
    }
    let has_fence = job.target().is_some_and(|target| target.supports_instruction("fence"));
    let is_fence = |inst: Inst<'m>| Some((inst, inst.synchronisation().filter(|_| inst.opcode() == Opcode::Fence)?));
    for (inst, how) in crate::pass::legalize::find(job.module, is_fence) {
        let (scope, level) = match how.scope.as_str() {
            "block" => ("cta", "cta"),
            "cluster" => ("cluster", "gl"),
            "device" => ("gpu", "gl"),
            _ => ("sys", "sys"),
        };
        let strength = if how.ordering == Ordering::Sequential { "sc" } else { "acq_rel" };
        let text = if has_fence { format!("fence.{strength}.{scope};") } else { format!("membar.{level};") };
        job.rewrote(inst, || format!("a fence is written as {text}"));
        Builder::before(inst).asm(job.module.void(), &text, "~{memory}", true, &[]);
        inst.erase();
    }
}

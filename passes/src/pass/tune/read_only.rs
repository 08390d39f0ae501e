//! A `restrict` parameter that a kernel only reads is loaded through the read-only cache, and ahead of stores. LLVM no longer
//! sees that once the kernel has tested the pointer's alignment.

use crate::analysis::pointers;
use crate::analysis::uses::Uses;
use crate::job::Job;
use crate::llvm::{Block, Function, Inst};

pub fn run(job: &mut Job, kernel: Function) {
    for (parameter, index) in kernel.parameters().into_iter().zip(0..).filter(|_| kernel.is_kernel()) {
        let is_open = kernel.parameter_is(index, "noalias")
            && !parameter.is_only_read()
            && !["writeonly", "writable"].into_iter().any(|mark| kernel.parameter_is(index, mark));
        let uses = is_open.then(|| Uses::of(parameter)).flatten().filter(|uses| uses.writes.is_empty());
        if let Some(&read) = uses.as_ref().and_then(|uses| uses.reads.first()) {
            super::TUNED.rewrote(job, read, || {
                format!("parameter {} is only read, so it takes the read-only cache", index + 1)
            });
            kernel.mark_parameter(index, "readonly");
        }
    }
}

/// Unrolling leaves a pointer undefined on the path where it is not used, and llc then no longer knows it for such a parameter's.
pub fn keep_through_remainders(job: &mut Job, kernel: Function) {
    let has_gap = |phi: &Inst| phi.ty().address_space().is_some() && phi.operands().any(|input| input.is_undefined());
    for phi in kernel.blocks().flat_map(Block::phis).filter(has_gap) {
        let mut roots = pointers::roots(*phi).unwrap_or_default();
        roots.retain(|root| !root.is_undefined());
        if let [parameter] = roots[..]
            && parameter.parameter_of().is_some()
            && parameter.ty() == phi.ty()
        {
            job.changed();
            phi.phi_inputs().filter(|it| it.0.is_undefined()).for_each(|(_, from)| phi.set_input(parameter, from));
        }
    }
}

//! Keeps two of the back end's quadratic steps from meeting what this pass makes.

use crate::job::Job;
use crate::llvm::{Builder, Function, Inst, Linkage};
use std::collections::HashMap;

/// For each call to a local function, llc looks through all its other uses.
const MOST_CALLS: usize = 256;

/// To join two accesses, llc looks through everything between them. A library's branches would have cut the block.
const LONGEST_BLOCK: usize = 4096;

pub fn run(job: &mut Job) {
    let is_support_code =
        |it: &Function| it.is_local() && ["__nvptx_", "__internal_"].iter().any(|start| it.name().starts_with(start));
    let support_code = job.module.definitions().filter(is_support_code);
    let mut busy: HashMap<_, _> =
        support_code.filter(|it| it.calls().len() > MOST_CALLS).map(|it| (it, (it, 0))).collect();
    for function in job.module.definitions().filter(|&it| job.may_simplify(it)).collect::<Vec<_>>() {
        for call in function.instructions().filter(|inst| inst.is_call()) {
            let Some((copy, calls)) = call.callee().and_then(|callee| busy.get_mut(&callee)) else { continue };
            if *calls == MOST_CALLS {
                (*copy, *calls) = (copy.copy(&call.callee().expect("it is direct").name(), Linkage::Internal), 0);
                job.changed();
            }
            call.redirect(*copy);
            *calls += 1;
        }
        for block in function.blocks().collect::<Vec<_>>() {
            let cuts: Vec<Inst> =
                block.instructions().skip(block.phis().count()).step_by(LONGEST_BLOCK).skip(1).collect();
            if cuts.len() > 1 && block.instructions().any(|inst| inst.calls("llvm.fma")) {
                job.changed();
                cuts.into_iter().rev().for_each(|cut| _ = Builder::before(cut).split());
            }
        }
    }
}

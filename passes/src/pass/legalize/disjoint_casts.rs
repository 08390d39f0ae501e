//! llc stops at a cast between two memories that share no address. Inlining makes one of a cast behind a test of the
//! address, on a path that is then never taken.

use crate::analysis::pointers::Space;
use crate::job::Job;
use crate::llvm::{Inst, Opcode};

pub fn run(job: &mut Job) {
    for cast in super::find(job.module, |inst| Some(inst).filter(|&inst| joins_disjoint_spaces(inst))) {
        cast.replace(cast.ty().undefined());
        job.changed();
    }
}

fn joins_disjoint_spaces(inst: Inst) -> bool {
    let is_apart = |space| [Space::Global, Space::Shared, Space::Constant, Space::Local].contains(&space);
    inst.opcode() == Opcode::AddrSpaceCast && is_apart(Space::of(*inst)) && is_apart(Space::of(inst.operand(0)))
}

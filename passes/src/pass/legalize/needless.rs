//! Drops what means nothing on the device, and stops llc or ptxas.

use crate::analysis::pointers::Space;
use crate::job::Job;
use crate::llvm::{Inst, Opcode};
use crate::tables::capabilities::construct;
use crate::target::denormals;

/// The device has no canary and no second stack, and some compilers ask for them by default.
const STACK_DEFENCES: [&str; 4] = ["ssp", "sspstrong", "sspreq", "safestack"];

/// llc leaves these out for a card that has no clusters.
const CLUSTER_SIZES: [&str; 2] = ["cluster_dim", "maxclusterrank"];

pub fn run<'m>(job: &mut Job<'m>) {
    let module = job.module;
    for function in module.definitions() {
        for attribute in STACK_DEFENCES.into_iter().filter(|name| function.has_attribute(name)) {
            function.remove_attribute(attribute);
            job.changed();
        }
        // ptxas takes the bytes of a signed constant in a variable's location for operations, and may read past them.
        if function.location().is_some() && function.drop_locations_with_constants() {
            job.changed();
        }
        for name in CLUSTER_SIZES.into_iter().filter(|name| function.attribute(&format!("nvvm.{name}")).is_some()) {
            if job.target().is_some_and(|target| !construct(&format!("attribute.{name}")).allows(target)) {
                function.remove_attribute(&format!("nvvm.{name}"));
                job.changed();
            }
        }
    }
    // It keeps a section alive in an object file, and PTX has none.
    for call in module.function("llvm.reloc.none").map_or(Vec::new(), |intrinsic| intrinsic.calls()) {
        call.erase();
        job.changed();
    }
    // Inlining makes such a cast of one behind a test of the address, on a path that is then never taken.
    for cast in super::find(module, |inst| Some(inst).filter(|&inst| joins_disjoint_spaces(inst))) {
        cast.replace(cast.ty().undefined());
        job.changed();
    }
    if module.drop_embedded_sources() {
        job.changed();
    }
}

fn joins_disjoint_spaces(inst: Inst) -> bool {
    let is_apart = |space| [Space::Global, Space::Shared, Space::Constant, Space::Local].contains(&space);
    inst.opcode() == Opcode::AddrSpaceCast && is_apart(Space::of(*inst)) && is_apart(Space::of(inst.operand(0)))
}

/// A mode may allow results to be flushed and yet keep operands. `.ftz` flushes both, so the allowance goes unused.
pub fn drop_flushing_of_results_alone(job: &mut Job) {
    for function in job.module.definitions() {
        if denormals::stated_mode(function).is_some_and(|mode| mode == "preserve-sign,ieee") {
            denormals::set_mode(function, false);
            job.changed();
        }
    }
}

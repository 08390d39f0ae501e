//! Keeps a kernel launchable with every block size that it had without us.
//!
//! A block of 1,024 threads allows 64 registers each, and one of 512 allows 128. Before code is made faster, each kernel
//! gets the first of those limits that it may have met. If its code then changes, ptxas is told to keep to that limit.
//! A kernel near its limit would spill, so its math and its loops are left as they are.

use crate::analysis::calls::{reachable, with_callers};
use crate::analysis::cost;
use crate::analysis::launch_bounds::{REGISTERS_IN_A_BLOCK, stated_limit};
use crate::analysis::loops::has_loop;
use crate::analysis::pressure::{Pressure, Pressures, words_of_constants};
use crate::analysis::suppliers::Supplier;
use crate::job::Job;
use crate::job::front_end;
use crate::job::registers::{self, CHANGED, CROWDED, LIMIT, WANTS_ALL, has_room};
use crate::llvm::{Function, Inst, Opcode, READS_LATE_LAUNCH_PROPERTIES, TypeKind};
use std::collections::HashSet;

const LIMITS: [u32; 2] = [64, 128];

/// How far the estimate may overstate what ptxas gave the kernel without us.
const OVERESTIMATE: u32 = 8;
/// The registers that a kernel needs to spare for its math to be rewritten: when it is held to a limit in any case,
/// when the rewrites would bring the limit, and when it cannot be given one.
const ROOM_WHEN_HELD: u32 = 8;
const ROOM_TO_BE_HELD: u32 = 22;
const ROOM_UNHELD: u32 = 40;
/// What ptxas needs beyond the estimate to meet a limit without spills.
const SCRATCH: u32 = 2;
/// What its routines for 64-bit division add to that.
const FOR_ROUTINES: u32 = 8;
/// With fewer, the calling convention leaves too few to keep values in.
const FEWEST_WITH_CALLS: u32 = 32;
/// What ptxas may take beyond the estimate, unless it is held: for the calling convention, and for long constants with
/// and without a loop.
const FOR_LINKED_CALLS: u32 = 24;
const FOR_CONSTANTS_IN_LOOPS: u32 = 24;
const FOR_CONSTANTS: u32 = 8;

/// Writes the parameter `max-registers=` into each kernel, where it counts as the kernel's own limit.
pub fn state_given_limit(job: &mut Job) {
    let Some(given) = job.options.max_registers else { return };
    for kernel in job.module.definitions().filter(|it| it.is_kernel() && stated_limit(*it).is_none()) {
        kernel.set_launch_property("maxnreg", given.get());
        job.changed();
    }
}

/// Gives each kernel its limit, and marks the functions that have no room under their kernels' limits.
pub fn plan(job: &mut Job) {
    let functions = || job.module.definitions().filter(|&it| job.may_simplify(it));
    let (mut pressures, unbound) = (Pressures::default(), reaching_other_units(job));
    let mut crowded = Vec::new();
    for root in functions().filter(|it| it.is_kernel() || !it.is_local()) {
        let (pressure, stated) = (pressures.of(root), stated_limit(root));
        let Some(limit) = stated.or_else(|| first_limit(job, pressure.low.saturating_sub(OVERESTIMATE))) else {
            continue;
        };
        let takes_limit = stated.is_none() && root.is_kernel() && !unbound.contains(&root);
        let can_be_held = stated.is_some() || (takes_limit && READS_LATE_LAUNCH_PROPERTIES);
        // One that has changed already is held in any case, and gains most from its rules.
        let margin = match (can_be_held, root.attribute(CHANGED)) {
            (true, Some(_)) => ROOM_WHEN_HELD,
            (true, None) => ROOM_TO_BE_HELD,
            (false, _) => ROOM_UNHELD,
        };
        if pressure.low + margin > limit || pressure.high > limit {
            crowded.push((root, limit));
        }
        if takes_limit {
            root.set_attribute(LIMIT, &limit.to_string());
        }
    }
    for function in reachable(crowded.iter().map(|it| it.0)).into_iter().filter(|it| !it.is_declaration()) {
        function.set_attribute(CROWDED, "");
    }
    for (root, limit) in crowded {
        job.remark_on(root, true, || {
            format!(
                "the math and the loops here are left as they are, since faster ones might take more than {limit} registers; a smaller \
                 block in __launch_bounds__ or in -nvptx-passes=max-threads=N gives it room"
            )
        });
    }
    job.changed();
}

/// The first limit that these registers meet and that some block may need.
fn first_limit(job: &Job, registers: u32) -> Option<u32> {
    let for_any_block = job.options.max_threads.map_or(0, |threads| REGISTERS_IN_A_BLOCK / threads);
    LIMITS.into_iter().find(|&limit| registers <= limit && for_any_block < 2 * limit)
}

/// The functions that may lead to code from another unit. The linker refuses a limit that such code does not meet.
fn reaching_other_units<'m>(job: &Job<'m>) -> HashSet<Function<'m>> {
    let is_elsewhere = |function: &Function| match function.is_declaration() {
        true => matches!(Supplier::of(*function), Supplier::CLibrary | Supplier::OtherUnit),
        false => !function.is_local() && function.is_discardable() || function.is_interposable(),
    };
    if job.sees_whole_program() {
        return HashSet::new();
    }
    let is_indirect = |inst: &Inst| {
        inst.callee().is_none() && inst.called_value().is_some_and(|it| it.as_inline_assembly().is_none())
    };
    let mut pending: Vec<_> = job.module.functions().filter(is_elsewhere).flat_map(Function::calls).collect();
    pending.extend(job.module.definitions().flat_map(Function::instructions).filter(is_indirect));
    with_callers(pending.into_iter().map(Inst::function).collect())
}

/// Tells ptxas the limit of each kernel that has changed and may now pass it.
pub fn enforce_limits<'m>(job: &mut Job<'m>) {
    let (module, mut pressures) = (job.module, Pressures::default());
    let planned = module.definitions().filter_map(|it| Some((it, registers::limit(it)?)));
    let (changed, others): (Vec<_>, Vec<_>) = planned.partition(|(kernel, _)| kernel.attribute(CHANGED).is_some());
    let to_enforce = |(kernel, limit)| Some((kernel, limit_to_enforce(job, limit, pressures.of(kernel), kernel)?));
    let mut held: Vec<_> = changed.into_iter().filter_map(to_enforce).collect();
    // Under separate compilation kernels share ptxas's division routines, and one's limit moves the others' registers.
    if !held.is_empty() && front_end::is_offload(module) && !job.sees_whole_program() {
        let may_drift = |kernel: Function, limit: u32, pressure: u32| {
            kernel.instructions().any(divides_doubles) && (limit / 2..=limit - ROOM_WHEN_HELD).contains(&pressure)
        };
        held.extend(others.into_iter().filter(|&(kernel, limit)| may_drift(kernel, limit, pressures.of(kernel).low)));
    }
    for (kernel, limit) in held {
        kernel.set_launch_property("maxnreg", limit);
        job.remark_on(kernel, false, || {
            format!("the kernel is held to {limit} registers, so that it keeps its block sizes")
        });
    }
    for function in module.definitions() {
        for attribute in
            [CHANGED, LIMIT, CROWDED, WANTS_ALL].into_iter().filter(|name| function.attribute(name).is_some())
        {
            function.remove_attribute(attribute);
            job.changed();
        }
    }
}

fn divides_doubles(inst: Inst) -> bool {
    inst.opcode() == Opcode::FDiv && inst.ty().scalar().kind() == TypeKind::Double
}

/// ptxas takes a limit as leave to use that many, so a kernel gets no more than it needs, and one that is far below its limit gets
/// none. Nor does one that is past it with none of our rewrites: it was past it before.
fn limit_to_enforce(job: &Job, planned: u32, pressure: Pressure, kernel: Function) -> Option<u32> {
    if kernel.attribute(WANTS_ALL).is_some() {
        return Some(planned);
    }
    let limit = if has_room(kernel) { planned } else { first_limit(job, planned.max(pressure.low + SCRATCH))? };
    let calls_routine = |inst: Inst| cost::is_long(inst) && cost::words(inst.ty()) > 1;
    let calls = |inst: Inst| calls_routine(inst) || inst.callee().is_some_and(|it| !it.is_declaration());
    let is_nvvm_ir = front_end::is_nvvm_ir(job.module);
    // In code that goes to a linker, each function keeps to the calling convention.
    let is_linked = (is_nvvm_ir || front_end::is_offload(job.module)) && !job.sees_whole_program();
    let makes_linked_calls = is_linked && kernel.instructions().any(calls);
    let passes_with = |more: u32| pressure.high + more + ROOM_WHEN_HELD > limit;
    if pressure.low >= limit / 2 || passes_with(0) || is_nvvm_ir && makes_linked_calls {
        let needed = pressure.comfortable() + if kernel.instructions().any(calls_routine) { FOR_ROUTINES } else { 0 };
        let fewest = if is_nvvm_ir && is_linked { FEWEST_WITH_CALLS } else { 0 };
        return Some(if has_room(kernel) { limit.min(needed.max(fewest)) } else { limit });
    }
    let uncounted = if makes_linked_calls { FOR_LINKED_CALLS } else { taken_by_constants(job, kernel) };
    // It would spill if it were held to the estimate.
    passes_with(uncounted).then_some(limit)
}

fn taken_by_constants(job: &Job, kernel: Function) -> u32 {
    let words = words_of_constants(kernel);
    words.min(if words > FOR_CONSTANTS && has_loop(job, kernel) { FOR_CONSTANTS_IN_LOOPS } else { FOR_CONSTANTS })
}

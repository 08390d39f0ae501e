//! Unrolls small loops of math, which LLVM and ptxas find too large. Iterations then share their detours' branch, their
//! constants and their counting.

use super::detour;
use super::operation::Operation;
use crate::analysis::loops::{Trips, has_loop};
use crate::job::{Job, registers};
use crate::llvm::{CLOSE_LOOPS, Function, Inst, Loop, Opcode, Remainder, TypeKind, Unrolling};
use crate::tables::math::Math;

/// A number of copies, and the greatest weight of a body that gets it.
const SIZES: [(u32, usize); 3] = [(8, 36), (4, 100), (2, 200)];

/// An inner loop of unknown length is often short, and then pays for the registers of copies that it never runs.
const MOST_COPIES_OF_INNER_LOOP: u32 = 4;

/// A loop whose inner loop is gone, or whose body has shrunk, would be unrolled by a second run.
const DONE: &str = "nvptx-math-unrolled";

pub fn run(job: &mut Job) {
    let has_math = |function: &Function| function.blocks().nth(1).is_some() && function.instructions().any(is_math);
    let mut fresh: Vec<_> =
        super::candidates(job).filter(|&it| it.attribute(DONE).is_none()).filter(has_math).collect();
    fresh.retain(|&it| !it.has_attribute("optsize") && has_loop(job, it));
    job.run_function_passes(&fresh, CLOSE_LOOPS);
    for function in fresh {
        job.changed();
        function.set_attribute(DONE, "");
        let analyses = job.analyses(function);
        let plans: Vec<_> = analyses.loops().filter_map(plan).collect();
        if !plans.is_empty() {
            registers::note_change(job, function);
            plans.iter().for_each(|it| it.of.forbid_unrolling());
            analyses.unroll(&plans);
        }
    }
}

/// A loop whose count takes a division is left alone: it is often one over the grid, with one trip.
fn plan(it: Loop) -> Option<Unrolling> {
    let is_open = it.is_innermost() && !it.has_unroll_hint() && it.can_be_copied();
    let body: Vec<_> = is_open.then(|| it.instructions().collect())?;
    if !body.iter().copied().any(is_math) || body.iter().copied().any(Inst::is_convergent) {
        return None;
    }
    let (trips, size) = (Trips::of(it), body.iter().copied().map(weight).sum::<usize>());
    let may_be_short = trips.exact.is_none() && it.parent().is_some();
    let most = trips.most.unwrap_or(u32::MAX).min(if may_be_short { MOST_COPIES_OF_INNER_LOOP } else { u32::MAX });
    let &(copies, _) = SIZES.iter().find(|&&(copies, largest)| size <= largest && copies <= most)?;
    let remainder =
        if trips.exact.is_some_and(|exact| exact.is_multiple_of(copies)) { Remainder::None } else { Remainder::Loop };
    trips.is_cheap_to_count.then_some(Unrolling { of: it, copies, remainder })
}

/// Front ends write `fmuladd` or plain products, so `fma` is a sign of a library's code.
fn is_math(inst: Inst) -> bool {
    let is_of_math = |name: String| ["llvm.fma", "llvm.sqrt"].contains(&&*name) || name.starts_with("llvm.nvvm.");
    match inst.callee() {
        Some(callee) => {
            inst.ty().is_real() && (detour::is_detour(callee) || callee.intrinsic_name().is_some_and(is_of_math))
        }
        None => inst.opcode() == Opcode::FDiv,
    }
}

/// Roughly the machine instructions and registers that it takes.
fn weight(inst: Inst) -> usize {
    let is_division = inst.opcode() == Opcode::FDiv || Operation::of(inst).is_some_and(|it| it.is(Math::Sqrt));
    let words = match inst.ty().kind() {
        // Debug information must not change the code.
        TypeKind::Void if inst.is_call() => 0,
        TypeKind::Double => 2,
        _ => 1,
    };
    words * if is_division { 8 } else { 1 }
}

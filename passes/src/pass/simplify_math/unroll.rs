//! Unrolls small loops of math, which LLVM and ptxas find too large. Iterations then share their detours' branch, their
//! constants and their counting.

use super::detour;
use super::operation::Operation;
use crate::job::Job;
use crate::job::registers;
use crate::llvm::{Analyses, Function, Inst, Opcode, TypeKind};
use crate::tables::math::Math;

/// A number of copies, and the greatest weight of a body that gets it.
const SIZES: [(u32, usize); 3] = [(8, 30), (4, 100), (2, 200)];

/// A loop whose inner loop is gone, or whose body has shrunk, would be unrolled by a second run.
const DONE: &str = "nvptx-math-unrolled";

pub fn run(job: &mut Job) {
    let has_math = |function: &Function| function.blocks().nth(1).is_some() && function.instructions().any(is_math);
    let fresh: Vec<_> = super::candidates(job).filter(|&it| it.attribute(DONE).is_none()).filter(has_math).collect();
    let mut changed = Vec::new();
    for function in fresh {
        let analyses = job.analyses(function);
        if analyses.loops().next().is_some() {
            job.changed();
            function.set_attribute(DONE, "");
            changed.extend((!function.has_attribute("optsize") && request(&analyses)).then_some(function));
        }
    }
    changed.iter().for_each(|&function| registers::note_change(job, function));
    job.run_function_passes(&changed, "loop-unroll<O3>");
}

/// Marks the function's loops for unrolling, except those that are unrolled already or carry a pragma.
fn request(analyses: &Analyses) -> bool {
    let open = analyses.loops().filter(|it| it.is_innermost() && !it.has_unroll_hint());
    let wanted: Vec<_> = open.filter_map(|it| Some((it, count(&it.instructions().collect::<Vec<_>>())?))).collect();
    wanted.iter().for_each(|&(it, count)| it.set_hint("llvm.loop.unroll.count", count));
    !wanted.is_empty()
}

/// How many copies to make of a loop's body.
fn count(body: &[Inst]) -> Option<u32> {
    let size: usize = body.iter().copied().map(weight).sum();
    let is_wanted = body.iter().copied().any(is_math) && !body.iter().copied().any(resists_copying);
    SIZES.iter().find(|&&(_, largest)| is_wanted && size <= largest).map(|&(count, _)| count)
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

/// LLVM warns the user of a request that it cannot meet.
fn resists_copying(inst: Inst) -> bool {
    let has = |name| inst.has_call_attribute(name) || inst.callee().is_some_and(|callee| callee.has_attribute(name));
    matches!(inst.opcode(), Opcode::IndirectBr | Opcode::CallBr) || has("convergent") || has("noduplicate")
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

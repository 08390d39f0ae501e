//! Unrolls small loops of math, which LLVM and ptxas find too large. Iterations then share their detours' branch, their
//! constants and their counting.

use super::{detour, site};
use crate::job::Job;
use crate::job::registers;
use crate::llvm::{Analyses, Function, Inst, Opcode, TypeKind};
use std::collections::HashMap;

/// A number of copies, and the greatest weight of a body that gets it.
const SIZES: [(u32, usize); 3] = [(8, 30), (4, 100), (2, 200)];

/// A loop whose inner loop is gone, or whose body has shrunk, would be unrolled by a second run.
const DONE: &str = "nvptx-math-unrolled";

pub fn run(job: &mut Job) {
    let has_math = |function: &Function| function.blocks().nth(1).is_some() && function.instructions().any(is_math);
    let fresh: Vec<_> = super::candidates(job).filter(|&it| it.attribute(DONE).is_none()).filter(has_math).collect();
    let mut changed = Vec::new();
    for (function, analyses) in fresh.into_iter().map(|function| (function, Analyses::of(function))) {
        if function.blocks().any(|block| analyses.is_in_loop(block)) {
            job.changed();
            function.set_attribute(DONE, "");
            changed.extend(request(function, &analyses).then_some(function));
        }
    }
    changed.iter().for_each(|&function| registers::note_change(job, function));
    job.module.run_function_passes(&changed, &job.cpu(), "loop-unroll<O3>");
}

/// Marks the function's loops for unrolling, except those that are unrolled already or carry a pragma.
fn request(function: Function, analyses: &Analyses) -> bool {
    let mut bodies = HashMap::<_, Vec<_>>::new();
    for block in function.blocks().filter(|_| !function.has_attribute("optsize")) {
        if let Some(header) = analyses.innermost_header(block) {
            bodies.entry(header).or_default().extend(block.instructions());
        }
    }
    let wanted = function.blocks().filter_map(|header| Some((header, count(bodies.get(&header)?)?)));
    wanted.filter(|&(header, count)| analyses.request_unrolling(header, count)).count() > 0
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
    let is_division = inst.opcode() == Opcode::FDiv || site::operation(inst) == Some("sqrt");
    let words = match inst.ty().kind() {
        // Debug information must not change the code.
        TypeKind::Void if inst.is_call() => 0,
        TypeKind::Double => 2,
        _ => 1,
    };
    words * if is_division { 8 } else { 1 }
}

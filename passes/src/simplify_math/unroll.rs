//! Unrolls small loops of math, which LLVM and ptxas find too large. Iterations then share their guards' branch, their
//! constants and their counting.

use super::{guard, site};
use crate::job::Job;
use crate::llvm::{Analyses, Block, Function, Inst, Opcode, TypeKind};

/// The most weight that a loop grows to.
const BUDGET: usize = 320;

pub fn run(job: &mut Job) {
    let mut changed = Vec::new();
    for function in super::candidates(job) {
        let loops: Vec<_> = function.blocks().filter_map(|block| Some((block, count(block)?))).collect();
        if !loops.is_empty() && request(function, &loops) {
            changed.push(function);
        }
    }
    if !changed.is_empty() {
        job.changed();
        job.module.run_function_passes(
            &changed,
            &job.cpu(),
            "loop-unroll<O3>,instcombine<no-verify-fixpoint>,simplifycfg",
        );
    }
}

/// How many copies to make of a loop of one block.
fn count(block: Block) -> Option<u32> {
    if !block.successors().any(|next| next == block) || block.function().has_attribute("optsize") {
        return None;
    }
    if !block.instructions().any(is_math) {
        return None;
    }
    let size: usize = block.instructions().map(weight).sum();
    [4, 2].into_iter().find(|&count| count as usize * size <= BUDGET)
}

fn is_math(inst: Inst) -> bool {
    match inst.callee() {
        Some(callee) if guard::is_guard(callee) => true,
        Some(callee) => callee.intrinsic_name().is_some_and(|name| name == "llvm.sqrt" || name.contains(".approx")),
        None => inst.opcode() == Opcode::FDiv,
    }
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

/// Loops that are unrolled already, or that carry a pragma, are left as they are.
fn request(function: Function, loops: &[(Block, u32)]) -> bool {
    let analyses = Analyses::of(function);
    loops.iter().filter(|&&(block, count)| analyses.request_unrolling(block, count)).count() > 0
}

//! `nvptx-form-dp4a`: sums of 8-bit products become `dp4a`, which does four at once on whole words.
//!
//! ```llvm
//! %s1 = add i32 %s0, %a0_times_b0     ; before, and so on to %s4, with each factor an extended `load i8`
//!
//! %a = load i32, ptr %pa, align 4     ; after
//! %b = load i32, ptr %pb, align 4
//! %s4 = call i32 @llvm.nvvm.idp4a.s.s(i32 %a, i32 %b, i32 %s0)
//! ```
//!
//! A loop first gets batches of trips with wide loads (`loops`), which leaves only straight-line sums (`quads`).
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='nvptx-form-dp4a<sm=90>'`

mod loops;
mod quads;
mod sum;
mod words;

use crate::job::Job;
use crate::llvm::{CLOSE_LOOPS, Function};

/// The bytes in a word.
const LANES: usize = 4;

pub fn run(job: &mut Job) {
    if !job.target().is_some_and(|target| target.supports_intrinsic("llvm.nvvm.idp4a.s.s")) {
        return;
    }
    let module = job.module;
    let has_sum = |function: &Function| function.blocks().any(|block| !sum::all_in(block).is_empty());
    let functions: Vec<_> = module.definitions().filter(|&it| job.may_simplify(it)).filter(has_sum).collect();
    let looping: Vec<_> = functions.iter().copied().filter(|&function| loops::has_candidate(function)).collect();
    if !looping.is_empty() {
        job.changed();
        job.run_function_passes(&looping, CLOSE_LOOPS);
        looping.iter().for_each(|&function| loops::widen_all(job, function));
        // Leaving the same form means that a second run has nothing to change.
        job.run_function_passes(&looping, CLOSE_LOOPS);
    }
    for block in functions.iter().flat_map(|function| function.blocks()).collect::<Vec<_>>() {
        quads::form(job, block);
    }
}

//! `nvptx-tune`: inlining, unrolling, copies and branches, as the GPU wants them. Each file is one rewrite, and none
//! changes a result.
//!
//! ```llvm
//! call void @llvm.memcpy(ptr align 16 %to, ptr align 16 %from, i64 16, i1 false)  ; before: two loads and two stores
//!
//! %piece = load <4 x i32>, ptr %from, align 16                                     ; after
//! store <4 x i32> %piece, ptr %to, align 16
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='nvptx-tune<sm=90>'`

mod addresses;
mod assembly;
mod bit_counts;
mod copies;
mod inlining;
mod latches;
mod occupancy;
mod promotion;
mod read_only;
mod recomputation;
mod remainders;
mod repeated_calls;
mod selects;
mod shared_alignment;
mod stack_copies;
mod strided;
mod switches;
mod tables;
mod unroll_partly;
mod unroll_wholly;
mod unswitching;
mod video;

pub use inlining::run as inline_calls;
pub use repeated_calls::run as merge_repeated_calls;
pub use unroll_partly::run as unroll_open_loops;
pub use video::run as replace_video_instructions;

use crate::analysis::calls::with_callers;
use crate::job::registers::{self, has_room};
use crate::job::{Job, opt_out};
use crate::llvm::{Function, Inst, Loop};

/// The attribute of a function that has been rewritten, and its value once that is over. A second run would go on from what the
/// first has made.
const TUNED: &str = "nvptx-tuned";
const DONE: &str = "done";

/// Brings loops into the form in which they can be copied.
const CLOSE_LOOPS: &str = "loop-simplify,lcssa";

/// Once a function that is to be left alone has been inlined, its loops and branches cannot be told from its callers'.
pub fn spare_callers_of_marked(job: &mut Job) {
    let marked = job.module.definitions().filter(|&it| opt_out::is_marked(it) && !it.has_attribute("noinline"));
    for function in with_callers(marked.collect()) {
        function.set_attribute(TUNED, DONE);
        job.changed();
    }
}

/// The rewrites that LLVM's clean-up, and the math rules, should see the results of.
pub fn reshape_code(job: &mut Job) {
    for function in candidates(job) {
        stack_copies::run(job, function);
        if has_room(function) {
            read_only::run(job, function);
            selects::run(job, function);
        }
        if has_loop(job, function) && (may_grow(function) || bit_counts::has_candidate(function)) {
            job.changed();
            job.run_function_passes(&[function], CLOSE_LOOPS);
            bit_counts::run(job, function);
            if may_grow(function) && has_few_loops(job, function) {
                unroll_wholly::run(job, function);
                unswitching::run(job, function);
                promotion::run(job, function);
            }
        }
        copies::run(job, function);
    }
    tables::run(job);
}

/// The rewrites that LLVM's optimiser would undo.
pub fn shape_for_ptxas(job: &mut Job) {
    for function in candidates(job) {
        if has_room(function) {
            shared_alignment::run(job, function);
            addresses::run(job, function);
        }
        if has_loop(job, function) {
            recomputation::run(job, function);
            remainders::run(job, function);
            read_only::keep_through_remainders(job, function);
            if has_room(function) {
                latches::branch_backwards(job, function);
                latches::compare_as_signed(job, function);
            }
        }
        switches::run(job, function);
        if function.is_kernel() {
            occupancy::run(job, function);
        }
    }
    for function in candidates(job).into_iter().filter(|&function| function.attribute(TUNED).is_some()) {
        function.set_attribute(TUNED, DONE);
        job.changed();
    }
}

fn candidates<'m>(job: &Job<'m>) -> Vec<Function<'m>> {
    job.module
        .definitions()
        .filter(|&it| job.may_simplify(it) && it.attribute(TUNED).is_none_or(|state| state != DONE))
        .collect()
}

fn may_grow(function: Function) -> bool {
    has_room(function) && !function.has_attribute("optsize")
}

/// LLVM goes over much of a function to count one loop's trips, and again to unroll it.
fn has_few_loops(job: &Job, function: Function) -> bool {
    const MOST_LOOPS: usize = 200;
    job.analyses(function).loops().nth(MOST_LOOPS).is_none()
}

fn has_loop(job: &Job, function: Function) -> bool {
    function.blocks().nth(1).is_some() && job.analyses(function).loops().next().is_some()
}

/// Tells of a rewrite, which may change what the function keeps in registers.
fn rewrote(job: &mut Job, at: Inst, remark: impl FnOnce() -> String) {
    rewrote_at_no_cost(job, at, remark);
    registers::note_change(job, at.function());
}

/// Tells of a rewrite that only frees registers. Its kernel needs no limit, which would let ptxas take more.
fn rewrote_at_no_cost(job: &mut Job, at: Inst, remark: impl FnOnce() -> String) {
    job.rewrote(at, remark);
    at.function().set_attribute(TUNED, "");
}

/// Where a remark on a loop points: its way back has the line of the `for`.
fn place_of(it: Loop) -> Inst {
    it.latch().unwrap_or(it.header).terminator()
}

/// Whether the user has left its unrolling to us, and it can be copied.
fn is_ours_to_unroll(it: Loop) -> bool {
    it.is_innermost()
        && !it.has_unroll_hint()
        && !it.has_hint("llvm.loop.isvectorized")
        && it.can_be_copied()
        && !it.instructions().any(assembly::is_unique)
}

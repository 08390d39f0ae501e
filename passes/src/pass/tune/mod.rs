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
mod countdowns;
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
mod sinking;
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

use crate::analysis::calls::holding_marked_code;
use crate::analysis::loops::{has_few_loops, has_loop};
use crate::job::Job;
use crate::job::progress::Progress;
use crate::job::registers::{has_room, may_grow};
use crate::llvm::CLOSE_LOOPS;

const TUNED: Progress = Progress("nvptx-tuned");

pub fn spare_callers_of_marked(job: &mut Job) {
    TUNED.spare(job, holding_marked_code(job.module));
}

/// The rewrites that LLVM's clean-up, and the math rules, should see the results of.
pub fn reshape_code(job: &mut Job) {
    for function in TUNED.candidates(job) {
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
                countdowns::run(job, function);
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
    for function in TUNED.candidates(job) {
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
        if has_room(function) {
            sinking::run(job, function);
        }
        switches::run(job, function);
        if function.is_kernel() {
            occupancy::run(job, function);
        }
    }
    TUNED.finish(job);
}

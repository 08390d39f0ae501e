//! `nvptx-optimize-memory`: more bytes in flight, wider and coalesced accesses, and values kept in registers. Each file
//! is one rewrite, and none changes a result.
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='nvptx-optimize-memory<sm=90>'`

mod constant_tables;
mod division;
mod fields;
mod later_blocks;
mod loops;
mod padding;
mod recurrences;
mod reductions;
mod thread_order;

use crate::analysis::calls::holding_marked_code;
use crate::analysis::loops::{has_few_loops, has_loop};
use crate::job::Job;
use crate::job::progress::Progress;
use crate::job::registers::may_grow;
use crate::llvm::CLOSE_LOOPS;

const OPTIMIZED: Progress = Progress("nvptx-memory-optimized");

pub fn spare_callers_of_marked(job: &mut Job) {
    OPTIMIZED.spare(job, holding_marked_code(job.module));
}

/// The rewrites that need loops as they were written.
pub fn rewrite_loops(job: &mut Job) {
    for function in OPTIMIZED.candidates(job) {
        if may_grow(function) {
            division::drop_tests_for_zero(job, function);
            thread_order::choose(job, function);
        }
        if may_grow(function) && has_loop(job, function) && has_few_loops(job, function) {
            job.changed();
            job.run_function_passes(&[function], CLOSE_LOOPS);
            recurrences::run(job, function);
            later_blocks::before_loop_over_grid(job, function);
            loops::run(job, function);
        }
    }
}

/// The rewrites that need loops unrolled, or that LLVM's optimiser would undo.
pub fn rewrite_accesses(job: &mut Job) {
    for kernel in OPTIMIZED.candidates(job).into_iter().filter(|&it| may_grow(it)) {
        later_blocks::in_straight_code(job, kernel);
    }
    constant_tables::run(job);
    division::run(job);
    for function in OPTIMIZED.candidates(job) {
        reductions::run(job, function);
        // Each of these doubles a kernel.
        if !padding::run(job, function) {
            fields::run(job, function);
        }
        thread_order::renumber(job, function);
    }
    OPTIMIZED.finish(job);
}

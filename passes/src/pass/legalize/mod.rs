//! `nvptx-legalize`: rewrites what the back end crashes on or gets wrong. Each file repairs one kind of fault.
//!
//! ```llvm
//! %old = atomicrmw add ptr %p, i32 1 syncscope("device") seq_cst    ; before: llc drops the ordering
//!
//! fence syncscope("device") seq_cst                                 ; after
//! %old = atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
//! fence syncscope("device") acquire
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='nvptx-legalize<sm=90>'`

mod aliases;
mod alignments;
mod atomics;
mod attributes;
mod bfloat_comparisons;
mod bit_loads;
mod bit_pairs;
mod c_library;
mod constructors;
mod contraction;
mod conversions;
mod copies;
mod debug_info;
mod disjoint_casts;
mod driver_functions;
mod image;
mod initialisers;
mod interpreter;
mod kernels;
mod large_stores;
mod names;
mod odd_integers;
mod relocations;
mod shared_tables;
mod shared_zeros;
mod sign_bits;
mod signatures;
mod variadics;
mod version_gaps;
mod wide_arithmetic;

use crate::analysis::convergence;
use crate::job::Job;
use crate::llvm::{Inst, Module};

pub use attributes::drop_flushing_of_results_alone;

/// What the optimiser would hide or break, and what it should get to work on.
pub fn repair_before_optimiser(job: &mut Job) {
    kernels::mark(job);
    kernels::redirect_calls(job);
    atomics::relax_cuda_wrappers(job);
    atomics::relax_nvvm_intrinsics(job);
    variadics::expand_reads(job);
    mark_convergent(job);
    c_library::offer(job);
}

/// What has to wait until no link can define or use a symbol.
pub fn resolve_aliases_and_constructors(job: &mut Job) {
    aliases::run(job);
    constructors::fold(job);
}

/// What the optimiser would undo.
pub fn repair_for_code_generation(job: &mut Job) {
    c_library::supply(job);
    driver_functions::wrap(job);
    kernels::redirect_calls(job);
    attributes::drop_stack_defences(job);
    attributes::drop_cluster_sizes(job);
    debug_info::run(job);
    relocations::run(job);
    disjoint_casts::run(job);
    variadics::match_results(job);
    signatures::run(job);
    conversions::run(job);
    wide_arithmetic::run(job);
    version_gaps::run(job);
    large_stores::run(job);
    shared_tables::run(job);
    copies::run(job);
    odd_integers::run(job);
    bit_loads::run(job);
    bit_pairs::run(job);
    bfloat_comparisons::widen(job);
    atomics::run(job);
    contraction::run(job);
    sign_bits::run(job);
    shared_zeros::run(job);
    initialisers::run(job);
    alignments::run(job);
    names::run(job);
}

fn mark_convergent(job: &mut Job) {
    for it in convergence::unmarked(job.module) {
        it.mark_convergent();
        job.changed();
    }
}

/// What `pick` finds, last first, since each rewrite that splits a block moves all that follows it.
fn find<'m, T>(module: Module<'m>, pick: impl FnMut(Inst<'m>) -> Option<T>) -> Vec<T> {
    let mut found: Vec<_> =
        module.definitions().flat_map(|function| function.instructions()).filter_map(pick).collect();
    found.reverse();
    found
}

/// The constraint of inline assembly for an integer of this width.
fn register_letter(bits: u32) -> char {
    match bits {
        16 => 'h',
        32 => 'r',
        _ => 'l',
    }
}

//! Hands what one trip stores to the next in a register. LLVM does so too, but only after the loop has missed its batches.
//!
//! ```c
//! for (; j < n; j++) out[j] = out[j - 1] + in[j];             // before
//!
//! for (last = out[j - 1]; j < n; j++) out[j] = last += in[j];  // after
//! ```

use crate::analysis::loops::is_ours_to_unroll;
use crate::analysis::walks::{Access, Body, Step, Stream};
use crate::job::{Job, front_end};
use crate::llvm::{CLOSE_LOOPS, Function};

pub fn run(job: &mut Job, function: Function) {
    // It costs registers, and is known to earn them back only in the rows of Numba's arrays.
    if !front_end::is_nvvm_ir(job.module) {
        return;
    }
    let before = count(job, function);
    if before > 0 {
        job.run_function_passes(&[function], &format!("loop-load-elim,adce,{CLOSE_LOOPS}"));
        if count(job, function) < before {
            job.remark_on(function, false, || "what a trip stores stays in a register for the next".into());
        }
    }
}

/// The loads of what the trip before has stored.
fn count(job: &Job, function: Function) -> usize {
    let reads_last_store = |stream: &Stream, load: &Access| {
        stream
            .stores()
            .any(|store| stream.step() == Some(Step::Constant(store.offset - load.offset)) && !store.overlaps(load))
    };
    let analyses = job.analyses(function);
    let bodies = analyses.loops().filter(|&it| is_ours_to_unroll(it)).filter_map(Body::of);
    let streams = bodies.flat_map(|body| Stream::all_in(&body));
    streams.map(|stream| stream.loads().filter(|load| reads_last_store(&stream, load)).count()).sum()
}

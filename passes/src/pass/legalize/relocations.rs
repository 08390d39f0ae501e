//! `llvm.reloc.none` keeps a section alive in an object file, and PTX has none.

use crate::job::Job;

pub fn run(job: &mut Job) {
    for call in job.module.function("llvm.reloc.none").map_or(Vec::new(), |intrinsic| intrinsic.calls()) {
        call.erase();
        job.changed();
    }
}

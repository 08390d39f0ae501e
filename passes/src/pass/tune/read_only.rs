//! A `restrict` parameter that a kernel only reads is loaded through the read-only cache, and ahead of stores. LLVM no longer
//! sees that once the kernel has tested the pointer's alignment.

use crate::analysis::uses::Uses;
use crate::job::Job;
use crate::llvm::Function;

pub fn run(job: &mut Job, kernel: Function) {
    for (parameter, index) in kernel.parameters().into_iter().zip(0..).filter(|_| kernel.is_kernel()) {
        let is_open = kernel.parameter_is(index, "noalias")
            && !parameter.is_only_read()
            && !["writeonly", "writable"].into_iter().any(|mark| kernel.parameter_is(index, mark));
        let uses = is_open.then(|| Uses::of(parameter)).flatten().filter(|uses| uses.writes.is_empty());
        if let Some(&read) = uses.as_ref().and_then(|uses| uses.reads.first()) {
            super::rewrote(job, read, || {
                format!("parameter {} is only read, so it takes the read-only cache", index + 1)
            });
            kernel.mark_parameter(index, "readonly");
        }
    }
}

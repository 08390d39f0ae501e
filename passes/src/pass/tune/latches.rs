//! Ends a loop with `@p bra head`. LLVM often ends it with `@p bra exit; bra head`, and ptxas unrolls no such loop.

use crate::job::Job;
use crate::llvm::Function;

pub fn run(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let open = analyses.loops().filter(|it| it.is_innermost() && !it.has_hint("llvm.loop.unroll.disable"));
    let backwards = open.filter_map(|it| {
        let branch = it.latch()?.terminator();
        branch.as_fork().filter(|&(_, [then, otherwise])| otherwise == it.header && !it.contains(then)).map(|_| branch)
    });
    for branch in backwards.collect::<Vec<_>>() {
        super::rewrote(job, branch, || "the loop ends with one branch, so that ptxas may unroll it".into());
        branch.invert_branch();
    }
}

//! Ends loops in the way that ptxas unrolls best.

use crate::job::Job;
use crate::llvm::{Builder, Function, Inst, IntPredicate, Loop, Opcode};

/// Ends a loop with `@p bra head`. LLVM often ends it with `@p bra exit; bra head`, and ptxas unrolls no such loop.
pub fn branch_backwards(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let open = analyses.loops().filter(|it| it.is_innermost() && !it.forbids_unrolling());
    let backwards = open.filter_map(|it| {
        let branch = it.latch()?.terminator();
        branch.as_fork().filter(|&(_, [then, otherwise])| otherwise == it.header && !it.contains(then)).map(|_| branch)
    });
    for branch in backwards.collect::<Vec<_>>() {
        super::TUNED.rewrote(job, branch, || "the loop ends with one branch, so that ptxas may unroll it".into());
        branch.invert_branch();
    }
}

/// ptxas takes llc's `setp.ne.b32` for unsigned. It then starts an unrolled loop with one more copy, which a short loop has to
/// step through.
pub fn compare_as_signed(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let is_entered_often = |it: &Loop| it.parent().is_some() && !it.forbids_unrolling();
    for test in analyses.loops().filter(is_entered_often).filter_map(test_of_copies).collect::<Vec<_>>() {
        super::TUNED
            .rewrote(job, test, || "the loop's counter is compared as signed, so that ptxas enters it sooner".into());
        let builder = Builder::before(test);
        let sides = [0, 1].map(|side| builder.expr(test.operand(side)));
        test.replace(builder.asm(test.ty(), "setp.ne.s32 $0, $1, $2;", "=b,r,r", false, &sides));
    }
}

/// The `i + 4 != end` of a loop of one block that has been unrolled.
fn test_of_copies(it: Loop) -> Option<Inst> {
    let test = it.header.terminator().as_fork()?.0.as_inst()?;
    let next = test.operand(0).as_inst().filter(|next| next.opcode() == Opcode::Add)?;
    (it.blocks().len() == 1
        && test.int_predicate() == Some(IntPredicate::NE)
        && next.ty().int_width() == Some(32)
        && next.operand(1).as_int().is_some_and(|step| step > 1)
        && !test.operand(1).is_constant())
    .then_some(test)
}

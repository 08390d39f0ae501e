//! Has a divergent `switch` compiled to comparisons. A jump table is in constant memory, which serves one address at a time.

use crate::analysis::lanes::Lanes;
use crate::job::Job;
use crate::llvm::{Block, Function, Opcode};

/// llc makes no table of fewer cases.
const FEWEST_CASES: usize = 4;

pub fn run(job: &mut Job, function: Function) {
    let mut switches: Vec<_> = function.blocks().map(Block::terminator).collect();
    switches.retain(|it| it.opcode() == Opcode::Switch && it.cases().nth(FEWEST_CASES - 1).is_some());
    if switches.is_empty() {
        return;
    }
    let analyses = job.analyses(function);
    let lanes = Lanes::of(&analyses);
    if let Some(switch) = switches.into_iter().find(|&switch| !lanes.is_uniform(switch)) {
        super::TUNED.rewrote(job, switch, || "a divergent switch compares, and uses no jump table".into());
        function.set_attribute("no-jump-tables", "true");
    }
}

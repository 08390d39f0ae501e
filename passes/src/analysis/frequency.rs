//! A guess at how often code runs, for weighing what a rewrite saves against the rest of a function.

use super::cost;
use crate::llvm::{Analyses, Block};

const TRIPS_OF_A_LOOP: u64 = 8;
const DEEPEST: usize = 4;

/// For one run of its function.
pub fn of(analyses: &Analyses, block: Block) -> u64 {
    let loops = std::iter::successors(analyses.loop_of(block), |it| it.parent());
    TRIPS_OF_A_LOOP.pow(loops.take(DEEPEST).count() as u32)
}

/// The machine instructions in one run of the function.
pub fn work(analyses: &Analyses) -> u64 {
    analyses.function.blocks().map(|block| of(analyses, block) * u64::from(cost::of_all(block.instructions()))).sum()
}

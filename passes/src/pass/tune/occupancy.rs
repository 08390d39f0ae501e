//! Steers the trade that ptxas makes between registers and resident threads, where it often chooses badly.
//!
//! With no launch bounds it aims for 32 registers, and so keeps few loads in flight. With bounds it takes all that they allow,
//! and so leaves room for few blocks.

use crate::analysis::cost;
use crate::analysis::launch_bounds::stated_limit;
use crate::analysis::pointers::{self, Space};
use crate::analysis::pressure::Pressures;
use crate::job::{Job, registers};
use crate::llvm::{Block, Function, Inst, Loop, Opcode};

/// The words that a block must load from global memory to be worth more registers: anywhere, and in a loop that only reads.
const MANY_WORDS: u64 = 28;
const MANY_WORDS_IN_LOOP: u64 = 8;
const LIMIT_FOR_ANY_BLOCK: u32 = 64;

/// Only a long kernel tempts ptxas to take far more than it needs.
const LEAST_SIZE: u32 = 1_000;
const REGISTERS_WORTH_BOUNDING: std::ops::RangeInclusive<u32> = 48..=64;
/// A kernel that long spills with fewer.
const FEWEST_REGISTERS: u32 = 56;
/// Every card's multiprocessor holds this many.
const MOST_BLOCKS: u32 = 16;

pub fn run(job: &mut Job, kernel: Function) {
    match stated_limit(kernel) {
        None => free_registers(job, kernel),
        Some(limit) => ask_for_more_blocks(job, kernel, limit),
    }
}

fn free_registers(job: &mut Job, kernel: Function) {
    if registers::limit(kernel) != Some(LIMIT_FOR_ANY_BLOCK) || !registers::has_room(kernel) {
        return;
    }
    // An inner loop of unknown length is often too short to have many loads in flight.
    let is_long_and_only_reads = |block: Block| {
        let is_long = |it: Loop| it.parent().is_none() || it.exact_trips().is_some();
        block.successors().any(|next| next == block)
            && !block.instructions().any(Inst::may_write)
            && job.analyses(kernel).loop_of(block).is_some_and(is_long)
    };
    let waits_for_loads = |block: &Block| {
        let words = global_words_loaded(*block);
        words >= MANY_WORDS || words >= MANY_WORDS_IN_LOOP && is_long_and_only_reads(*block)
    };
    let Some(block) = kernel.blocks().find(waits_for_loads) else { return };
    // Threads that wait at barriers, or spend their time dividing, gain more from having many neighbours.
    let analyses = job.analyses(kernel);
    let is_busy = |inst: Inst| inst.is_convergent() || cost::is_long(inst) && analyses.loop_of(inst.block()).is_some();
    if !kernel.instructions().any(is_busy) {
        super::TUNED.rewrote(job, block.terminator(), || {
            format!("the kernel may use {LIMIT_FOR_ANY_BLOCK} registers, to keep more loads in flight")
        });
        registers::ask_for_all(kernel);
    }
}

fn global_words_loaded(block: Block) -> u64 {
    let is_global = |load: &Inst| load.opcode() == Opcode::Load && pointers::space_of(load.operand(0)) == Space::Global;
    cost::loaded_words(block.instructions().filter(is_global))
}

fn ask_for_more_blocks(job: &mut Job, kernel: Function, limit: u32) {
    let is_open = ["minctasm", "maxnreg"].iter().all(|name| kernel.launch_property(name).is_none());
    let calls_out = || kernel.instructions().any(|inst| inst.callee().is_some_and(|it| !it.is_intrinsic()));
    if !is_open || cost::of_all(kernel.instructions()) < LEAST_SIZE || calls_out() {
        return;
    }
    let needed = Pressures::default().of(kernel).comfortable();
    // ptxas warns of more than a multiprocessor holds. That of sm_75 holds 1,024 threads, and the others enough for 56 registers.
    let is_sm_75 = job.target().is_some_and(|target| target.sm.number == 75);
    let allowed = needed.max(if is_sm_75 { LIMIT_FOR_ANY_BLOCK } else { FEWEST_REGISTERS });
    let blocks = (limit / allowed).min(MOST_BLOCKS);
    if REGISTERS_WORTH_BOUNDING.contains(&needed) && blocks > 1 {
        job.remark_on(kernel, false, || {
            format!("the kernel is fitted into {} registers, for {blocks} blocks at a time", limit / blocks)
        });
        job.changed();
        kernel.set_launch_property("minctasm", blocks);
    }
}

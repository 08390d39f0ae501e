//! Keeps chains of selects in their place, where moving them would take many registers.
//!
//! llc moves work whose result only a conditional block uses into that block. A chain of selects has many inputs and one
//! result, so all those inputs then wait in registers. The branches that the selects came from could not be moved.

use crate::analysis::cost;
use crate::analysis::launch_bounds::stated_limit;
use crate::analysis::pressure::Pressures;
use crate::emit::opaque;
use crate::job::registers::CHANGED;
use crate::job::{Job, registers};
use crate::llvm::{Analyses, Block, Builder, Function, Inst, Opcode, Value};
use std::collections::{HashMap, HashSet};

/// A chain with fewer has few inputs.
const LEAST_SELECTS: usize = 4;
/// The registers that all chains together must save.
const LEAST_SAVED: u32 = 12;

pub fn run(job: &mut Job, function: Function) {
    let is_select = |inst: &Inst| inst.opcode() == Opcode::Select && opaque::takes(inst.ty());
    let Some(limit) = stated_limit(function).or(registers::limit(function)) else { return };
    // Code that we have not changed takes the registers that it took without us.
    if function.attribute(CHANGED).is_none() || function.instructions().filter(is_select).count() < LEAST_SELECTS {
        return;
    }
    let (analyses, mut user_counts) = (job.analyses(function), HashMap::new());
    let (mut inputs, mut results) = (HashSet::new(), Vec::new());
    for block in function.blocks().filter(|block| block.incoming().take(2).count() == 1) {
        let chain = sunk_into(block, &analyses, &mut user_counts);
        if chain.iter().copied().filter(is_select).count() >= LEAST_SELECTS {
            let members: HashSet<_> = chain.iter().copied().collect();
            let operands = chain.iter().flat_map(|inst| inst.operands()).filter_map(Value::as_inst);
            inputs.extend(operands.filter(|it| !members.contains(it) && it.ty().int_width() != Some(1)));
            results.extend(last_of(&chain, |inst| opaque::takes(inst.ty())));
        }
    }
    let words = |inst: &Inst| cost::words(inst.ty());
    let saved = inputs.iter().map(words).sum::<u32>().saturating_sub(results.iter().map(words).sum());
    if saved < LEAST_SAVED || Pressures::default().of(function).high + saved <= limit * 3 / 4 {
        return;
    }
    super::TUNED.rewrote_at_no_cost(job, results[0], || {
        format!("selects stay ahead of the branch that uses them, which frees about {saved} registers")
    });
    for result in results {
        opaque::pin(Builder::before(result.block().terminator()).expr(*result));
    }
}

/// The earlier work that only this block needs. Each instruction comes after its users.
fn sunk_into<'m>(block: Block<'m>, analyses: &Analyses, user_counts: &mut HashMap<Inst<'m>, usize>) -> Vec<Inst<'m>> {
    let around = analyses.loop_of(block);
    let may_move = |inst: &Inst| {
        inst.block() != block
            && !matches!(inst.opcode(), Opcode::Phi | Opcode::Load)
            && inst.is_harmless()
            && around.is_none_or(|it| it.contains(inst.block()))
    };
    let mut pending: Vec<_> = block.instructions().filter(|inst| inst.opcode() != Opcode::Phi).collect();
    let (mut chain, mut users_seen) = (Vec::new(), HashMap::<Inst, usize>::new());
    while let Some(user) = pending.pop() {
        let mut distinct = HashSet::new();
        for inst in user.operands().filter_map(Value::as_inst).filter(|it| may_move(it) && distinct.insert(*it)) {
            let seen = users_seen.entry(inst).or_default();
            *seen += 1;
            if seen == user_counts.entry(inst).or_insert_with(|| inst.users().len()) {
                chain.push(inst);
                pending.push(inst);
            }
        }
    }
    chain
}

/// The wanted instructions of a chain that no other wanted one needs.
fn last_of<'m>(chain: &[Inst<'m>], is_wanted: impl Fn(&Inst) -> bool) -> Vec<Inst<'m>> {
    let (mut needed, mut last) = (HashSet::new(), Vec::new());
    for inst in chain {
        let is_needed = needed.contains(&**inst);
        if is_needed || is_wanted(inst) {
            needed.extend(inst.operands());
            last.extend((!is_needed).then_some(*inst));
        }
    }
    last
}

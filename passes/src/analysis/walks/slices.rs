//! What has to be computed to make a load before its trip: its address, and whether the trip makes it at all.

use super::body::Body;
use crate::analysis::cost;
use crate::llvm::{Block, Inst, Opcode, Value};
use std::collections::{HashMap, HashSet};

/// Arithmetic that costs more is not done early.
const MOST_COST: u32 = 48;

/// How many loads the load has to wait for, one after another. `levels` has that number for the loads that are early so far.
/// `None` if it needs any other, or anything that cannot be done early.
pub fn level<'m>(body: &Body<'m>, load: Inst<'m>, levels: &HashMap<Inst<'m>, u32>) -> Option<u32> {
    // Each value comes with whether it is needed of an earlier trip.
    let mut pending: Vec<(Value, bool)> = vec![(load.operand(0), false)];
    pending.extend(conditions(body, load.block(), false)?.into_iter().map(|condition| (condition, false)));
    let (mut seen, mut level, mut spent) = (HashSet::new(), 0, 0);
    while let Some((value, is_earlier)) = pending.pop() {
        let Some(inst) = body.definition(value).filter(|&inst| seen.insert((inst, is_earlier))) else { continue };
        let needs = match inst.opcode() {
            // A loop that follows its own loads can only take them one by one.
            Opcode::Load => {
                level = level.max(levels.get(&inst).filter(|_| !is_earlier)? + 1);
                continue;
            }
            Opcode::Phi if body.carries(inst) => {
                pending.push((inst.input_from(body.latch), true));
                continue;
            }
            Opcode::Phi => inst.operands().chain(conditions(body, inst.block(), true)?).collect(),
            _ if inst.is_harmless() || inst.only_computes() && body.always_runs(inst.block()) => {
                inst.operands().collect::<Vec<_>>()
            }
            _ => return None,
        };
        spent += cost::of(inst);
        (spent <= MOST_COST).then_some(())?;
        pending.extend(needs.into_iter().map(|value| (value, is_earlier)));
    }
    Some(level)
}

/// The conditions that decide whether a block runs, and with `also_way_in` from where. `None` if a `switch` has a part in that.
fn conditions<'m>(body: &Body<'m>, block: Block<'m>, also_way_in: bool) -> Option<Vec<Value<'m>>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = if also_way_in || !body.always_runs(block) { block.predecessors() } else { Vec::new() };
    while let Some(from) = pending.pop() {
        if seen.insert(from) {
            (from.terminator().opcode() == Opcode::Br).then_some(())?;
            found.extend(from.terminator().choice_condition());
            pending.extend(from.incoming().filter(|_| !body.always_runs(from)));
        }
    }
    Some(found)
}

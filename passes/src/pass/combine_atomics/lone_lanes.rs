//! Finds the code that only a lane or two of a warp run, as under `if (lane == 0)`. It has nothing to combine.

use super::warp::FEWEST_LANES;
use crate::analysis::lanes::{LaneStride, Lanes, WARP};
use crate::llvm::{Block, Function, IntPredicate, Opcode, Value};
use std::collections::HashSet;

/// How many `&&`, `||` and masks are looked through.
const DEEPEST: u32 = 4;

/// The blocks that can be reached without passing a test that singles out a lane.
pub fn busy_blocks<'a>(lanes: &Lanes<'a>, function: Function<'a>) -> HashSet<Block<'a>> {
    let (mut busy, mut pending) = (HashSet::new(), Vec::from_iter(function.blocks().next()));
    while let Some(block) = pending.pop() {
        if !busy.insert(block) {
            continue;
        }
        match block.terminator().as_fork() {
            Some((condition, sides)) => {
                let open =
                    sides.into_iter().zip([true, false]).filter(|it| !singles_out(lanes, condition, it.1, DEEPEST));
                pending.extend(open.map(|it| it.0));
            }
            None => pending.extend(block.successors()),
        }
    }
    busy
}

/// Whether few lanes of a warp can get this outcome.
fn singles_out<'a>(lanes: &Lanes<'a>, condition: Value<'a>, outcome: bool, depth: u32) -> bool {
    let Some(inst) = condition.as_inst().filter(|_| depth > 0) else { return false };
    let either = |parts: [u32; 2]| parts.iter().any(|&at| singles_out(lanes, inst.operand(at), outcome, depth - 1));
    let tells_apart = |at| tells_lanes_apart(lanes, inst.operand(at), DEEPEST);
    let is_small = |at| inst.operand(at).as_int().is_some_and(|bound| (0..FEWEST_LANES).contains(&bound));
    match (inst.opcode(), inst.int_predicate(), outcome) {
        (Opcode::And, _, true) | (Opcode::Or, _, false) => either([0, 1]),
        (Opcode::Select, _, true) => inst.operand(2).as_int() == Some(0) && either([0, 1]),
        (Opcode::Select, _, false) => inst.operand(1).as_int() == Some(-1) && either([0, 2]),
        (_, Some(IntPredicate::EQ), true) | (_, Some(IntPredicate::NE), false) => tells_apart(0) || tells_apart(1),
        (_, Some(IntPredicate::ULT), true) | (_, Some(IntPredicate::UGT), false) => is_small(1) && tells_apart(0),
        _ => false,
    }
}

/// Whether few lanes of a warp share any one value of it.
fn tells_lanes_apart<'a>(lanes: &Lanes<'a>, value: Value<'a>, depth: u32) -> bool {
    if !matches!(lanes.stride(value), LaneStride::Constant(0) | LaneStride::Irregular) {
        return true;
    }
    let Some(inst) = value.as_inst().filter(|_| depth > 0) else { return false };
    let inner = |at| tells_lanes_apart(lanes, inst.operand(at), depth - 1);
    let half = WARP / 2;
    match inst.opcode() {
        Opcode::Or => inner(0) || inner(1),
        Opcode::And => inst.operand(1).as_int().is_none_or(|mask| mask & (half - 1) == half - 1) && inner(0),
        Opcode::URem | Opcode::SRem => inst.operand(1).as_int().is_none_or(|period| period >= half) && inner(0),
        _ => false,
    }
}

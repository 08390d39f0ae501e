//! Computes cheap values again after a loop that does not use them, so that they take no registers or predicates through it.
//!
//! A kernel that tests `i + 256 * t < n` for many `t` before a loop and again after it keeps only `i` and `n`.

use crate::emit::opaque;
use crate::job::Job;
use crate::llvm::{Block, Builder, Function, Inst, Loop, Opcode, Value};
use std::collections::{HashMap, HashSet};

/// Fewer values than this are not worth the instructions.
const LEAST_VALUES: usize = 12;
/// How many values each register that is kept instead must stand for.
const LEAST_PER_ROOT: usize = 4;
/// How many of a function's loops are looked at, since each look goes over the whole function.
const MOST_LOOPS: usize = 8;
/// Likewise for the blocks after each.
const MOST_BLOCKS: usize = 8;

/// The uses after one loop of values from before it.
struct Plan<'m> {
    exit: Block<'m>,
    uses: Vec<(Inst<'m>, Inst<'m>)>,
}

pub fn run(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let plans: Vec<_> = analyses.loops().filter(|it| it.parent().is_none()).take(MOST_LOOPS).filter_map(plan).collect();
    let mut originals = Vec::new();
    for Plan { exit, mut uses } in plans {
        // A use may come after several loops.
        uses.retain(|&(user, value)| user.operands().any(|operand| operand == *value));
        if uses.is_empty() {
            continue;
        }
        let start = exit.instructions().find(|inst| inst.opcode() != Opcode::Phi).expect("a block has a terminator");
        super::TUNED.rewrote(job, start, || {
            format!("{} values are computed again after a loop, not kept through it", uses.len())
        });
        let mut roots = HashMap::new();
        for (user, value) in uses {
            user.replace_operand(*value, recompute(value, user, start, &mut roots));
            originals.push(*value);
        }
    }
    originals.into_iter().for_each(Value::erase_if_dead);
}

/// A sum of a value and a constant.
fn as_step(value: Value) -> Option<Inst> {
    value.as_inst().filter(|inst| {
        matches!(inst.opcode(), Opcode::Add | Opcode::Or)
            && inst.operand(1).is_constant()
            && matches!(inst.ty().int_width(), Some(32 | 64))
    })
}

/// What a step, or a comparison or an extension of one, is computed from.
fn root_of(inst: Inst) -> Option<Value> {
    let is_on_step = match inst.opcode() {
        Opcode::ICmp => inst.operand(1).as_inst().is_none(),
        opcode => matches!(opcode, Opcode::SExt | Opcode::ZExt),
    };
    Some(as_step(if is_on_step { inst.operand(0) } else { *inst })?.operand(0))
}

/// The paths of a loop that may be skipped, or that has a remainder, meet a few blocks after its exit.
fn plan(it: Loop) -> Option<Plan> {
    let mut following = Some(it.exits()).filter(|exits| exits.len() == 1)?;
    for at in 0..MOST_BLOCKS {
        let block = *following.get(at)?;
        if let Some(plan) = plan_from(it, block) {
            return Some(plan);
        }
        let unseen: Vec<_> = block.successors().take(2).filter(|next| !following.contains(next)).collect();
        following.extend(unseen);
    }
    None
}

fn plan_from<'a>(it: Loop<'a>, exit: Block<'a>) -> Option<Plan<'a>> {
    let analyses = it.analyses;
    let is_kept = |inst: Inst| {
        !it.contains(inst.block())
            && analyses.dominates(inst.block(), it.header)
            && inst.block() != exit
            && analyses.dominates(inst.block(), exit)
            && !inst.users().into_iter().any(|user| it.defines(user))
    };
    let mut uses = Vec::new();
    for block in analyses.function.blocks().filter(|&block| analyses.dominates(exit, block)) {
        for user in
            block.instructions().filter(|inst| inst.opcode() != Opcode::Phi && analyses.loop_of(block).is_none())
        {
            let operands = user.operands().filter_map(Value::as_inst);
            uses.extend(operands.filter(|&it| root_of(it).is_some() && is_kept(it)).map(|value| (user, value)));
        }
    }
    let values: HashSet<_> = uses.iter().map(|it| it.1).collect();
    let roots: HashSet<_> = values.iter().filter_map(|&value| root_of(value)).collect();
    let is_available = |root: &Value| root.as_inst().is_none_or(|inst| inst.block() != exit);
    (values.len() >= LEAST_VALUES.max(LEAST_PER_ROOT * roots.len()) && roots.iter().all(is_available))
        .then_some(Plan { exit, uses })
}

fn recompute<'m>(
    value: Inst<'m>,
    before: Inst<'m>,
    start: Inst<'m>,
    roots: &mut HashMap<Value<'m>, Value<'m>>,
) -> Inst<'m> {
    // llc would merge a plain copy with the original.
    let root = root_of(value).expect("it was planned");
    let hidden = *roots.entry(root).or_insert_with(|| opaque::copy(Builder::before(start).expr(root)).value);
    let builder = Builder::before(before);
    let step = as_step(*value).or(as_step(value.operand(0))).expect("it has a root");
    let new_step = builder.copy_with(step, |operand| (operand == root).then_some(hidden));
    if step == value { new_step } else { builder.copy_with(value, |operand| (operand == *step).then_some(*new_step)) }
}

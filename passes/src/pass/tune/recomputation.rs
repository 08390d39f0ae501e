//! Computes cheap values again after a loop that does not use them, so that they take no registers or predicates through it.
//!
//! A kernel that tests `i + 256 * t < n` for many `t` before a loop and again after it keeps only `i` and `n`.

use crate::analysis::cost;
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

/// The uses after one loop of values from before it.
struct Plan<'m> {
    exit: Block<'m>,
    uses: Vec<(Inst<'m>, Inst<'m>)>,
}

pub fn run(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let plans: Vec<_> = analyses.loops().filter(|it| it.parent().is_none()).take(MOST_LOOPS).filter_map(plan).collect();
    let mut originals = Vec::new();
    for Plan { exit, uses } in plans {
        let start = exit.instructions().find(|inst| inst.opcode() != Opcode::Phi).expect("a block has a terminator");
        super::rewrote(job, start, || {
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

fn plan(it: Loop) -> Option<Plan> {
    let &[exit] = &it.exits()[..] else { return None };
    let analyses = it.analyses;
    // The exit of a loop that may be skipped leads straight to where both ways meet.
    let exit = Some(exit)
        .filter(|it| it.instructions().filter(|&inst| !cost::is_note(inst)).count() == it.phis().count() + 1)
        .and_then(only_successor)
        .unwrap_or(exit);
    let is_kept = |inst: Inst| {
        !it.contains(inst.block())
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

fn only_successor(block: Block) -> Option<Block> {
    block.successors().next().filter(|_| block.successors().count() == 1)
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

//! Turns detours into branches, several to a branch in a loop.
//!
//! A branch costs the GPU about five instructions even when no thread takes it. So neighbouring detours run on their
//! fast values unchecked, and if any test fails, one cold block computes them and all that depends on them again.

use super::detour::{self, Detour};
use crate::job::Job;
use crate::llvm::{Block, Builder, Expr, Inst, TypeKind, Value};
use std::collections::{HashMap, HashSet};

/// The operands of a group stay in registers until its branch, so groups are kept small.
const MOST_RESULT_BYTES: u64 = 32;
const MOST_INSTRUCTIONS: usize = 400;

pub fn run(job: &mut Job) {
    let detours: Vec<_> = job.module.definitions().filter(|&function| detour::is_detour(function)).collect();
    let callers: HashSet<_> = detours.iter().flat_map(|detour| detour.calls()).map(Inst::function).collect();
    for function in job.module.definitions().filter(|function| callers.contains(function)) {
        let analyses = job.analyses(function);
        let most = |block: Block| if analyses.loop_of(block).is_some() { MOST_RESULT_BYTES } else { 0 };
        let groups: Vec<_> = function.blocks().flat_map(|block| groups(block, most(block))).collect();
        // A branch splits its block, which costs least from the end.
        groups.iter().rev().for_each(|group| expand(group));
        if !super::may_make_calls(function) {
            let calls: Vec<_> =
                function.instructions().filter(|it| it.callee().is_some_and(detour::is_cold_path)).collect();
            calls.into_iter().rev().for_each(|call| _ = call.inline());
        }
    }
    let cold_paths = job.module.definitions().filter(|&function| detour::is_cold_path(function)).collect();
    for function in [detours, cold_paths].concat() {
        job.changed();
        function.erase_if_unused();
    }
}

/// Each group is some detours and what depends on them in between, in order. It starts and ends with a detour.
fn groups(block: Block, most_bytes: u64) -> Vec<Vec<Inst>> {
    let mut groups: Vec<Vec<Inst>> = Vec::new();
    let (mut unchecked, mut between, mut bytes, mut start) = (HashSet::<Value>::new(), Vec::new(), 0, 0);
    for (position, inst) in block.instructions().enumerate() {
        if inst.callee().is_some_and(detour::is_detour) {
            let size = if inst.ty().kind() == TypeKind::Double { 8 } else { 4 };
            if unchecked.is_empty() || bytes + size > most_bytes || position - start > MOST_INSTRUCTIONS {
                (unchecked, between, bytes, start) = (HashSet::new(), Vec::new(), 0, position);
                groups.push(Vec::new());
            }
            groups.last_mut().expect("one is open").extend(between.drain(..).chain([inst]));
            unchecked.insert(*inst);
            bytes += size;
        } else if inst.operands().any(|operand| unchecked.contains(&operand)) {
            if inst.is_harmless() {
                between.push(inst);
                unchecked.insert(*inst);
            } else {
                unchecked.clear();
            }
        }
    }
    groups
}

fn expand<'m>(group: &[Inst<'m>]) {
    let last = group[group.len() - 1];
    let resume = last.next().expect("a call does not end its block");
    let inside: HashSet<_> =
        std::iter::successors(Some(group[0]), |inst| inst.next()).take_while(|&it| it != resume).collect();
    let later_users =
        |inst: Inst<'m>| inst.users().into_iter().filter_map(Value::as_inst).filter(|user| !inside.contains(user));
    let results: Vec<(Inst, Vec<_>)> = group.iter().map(|&inst| (inst, later_users(inst).collect())).collect();
    let results: Vec<_> = results.into_iter().filter(|(_, users)| !users.is_empty()).collect();

    let builder = Builder::after(last);
    // A test is poison at worst after an earlier one has failed, which a select, unlike `and`, leaves unseen.
    let tests = group.iter().filter_map(|&inst| Detour::of(inst)).map(|detour| builder.expr(detour.ordinary));
    let ordinary = tests.reduce(|all, test| all.select(test, 0)).expect("a group has a detour");
    let mut copies = HashMap::new();
    let again = || {
        copies = recompute(builder, group);
        results.iter().map(|(inst, _)| copies[&**inst]).collect::<Vec<_>>()
    };
    let checked = builder.rarely(!ordinary, again, || results.iter().map(|&(inst, _)| builder.expr(inst)).collect());

    for ((inst, users), checked) in results.into_iter().zip(checked) {
        users.into_iter().for_each(|user| user.replace_operand(*inst, checked));
    }
    for &inst in group.iter().rev() {
        if let Some(unused) = copies[&*inst].value.as_inst().filter(|copy| !copy.is_used()) {
            unused.erase();
        }
        if let Some(detour) = Detour::of(inst) {
            inst.replace(detour.fast);
        }
    }
}

/// Copies a group with each detour checked, and maps each instruction to its copy.
fn recompute<'b>(builder: &'b Builder, group: &[Inst<'b>]) -> HashMap<Value<'b>, Expr<'b>> {
    let mut copies = HashMap::new();
    for &inst in group {
        let current = |value: Value| copies.get(&value).copied().unwrap_or(builder.expr(value));
        let copy = match Detour::of(inst) {
            Some(detour) => {
                let cold =
                    || builder.call(detour.cold, &detour.operands.iter().map(|&it| current(it)).collect::<Vec<_>>());
                // A result must not depend on whether a neighbour's test failed. An exact one cannot, and to keep
                // its own test for here would cost the fast path an instruction.
                match group.len() == 1 || detour.is_exact() {
                    true => cold(),
                    false => builder.branch(current(detour.ordinary), || [current(detour.fast)], || [cold()])[0],
                }
            }
            None => builder.expr(builder.copy_with(inst, |operand| copies.get(&operand).map(|it| it.value))),
        };
        copies.insert(*inst, copy);
    }
    copies
}

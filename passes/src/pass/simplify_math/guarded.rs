//! Keeps an operation off its slow path where its result is thrown away.
//!
//! LLVM turns `if (d > 0) t = sqrt(d)` into a root and a select. The operands that the condition kept out, such as a
//! negative root's or a zero divisor, are the very ones that take a slow path.

use super::detour::Detour;
use super::operation::Operation;
use crate::analysis::lanes::Lanes;
use crate::emit::opaque;
use crate::job::{Job, registers};
use crate::llvm::{Block, Builder, Expr, FastMath, Inst, Opcode, Value};
use crate::tables::math::{Math, Precision};
use std::collections::HashMap;

/// The conditions kept for one value, which keeps the work linear.
const MOST_GUARDS: usize = 8;

/// A condition, and the value that it has whenever a result is used.
#[derive(Clone, Copy, PartialEq)]
struct Guard<'m> {
    condition: Value<'m>,
    holds: bool,
}

pub fn run(job: &mut Job) {
    for function in super::candidates(job).collect::<Vec<_>>() {
        let mut found: Vec<_> = function.blocks().map(guarded_operations).filter(|it| !it.is_empty()).collect();
        if !found.is_empty() {
            let analyses = job.analyses(function);
            let lanes = Lanes::of(&analyses);
            // A condition that differs from lane to lane is not about operands that all lanes share.
            let is_about_operands = |&(inst, guard, _): &(Inst, Guard, Inst)| {
                !lanes.is_uniform(inst) || guard.condition.as_inst().is_none_or(|it| lanes.is_uniform(it))
            };
            found.iter_mut().for_each(|guarded| guarded.retain(is_about_operands));
        }
        for guarded in found {
            for &(inst, _, first_user) in &guarded {
                job.rewrote(inst, || "an operation skips its slow path where its result is not used (exact)".into());
                registers::note_change(job, function);
                inst.speculate_before(first_user);
            }
            let (detours, plain): (Vec<_>, Vec<_>) = guarded.into_iter().partition(|it| Detour::of(it.0).is_some());
            detours.into_iter().for_each(|(detour, guard, _)| pass_test_unless(guard, detour));
            for run in plain.chunk_by(|a, b| a.1 == b.1 && a.0.next() == Some(b.0)).rev() {
                branch_around(run[0].1, &run.iter().map(|it| it.0).collect::<Vec<_>>());
            }
        }
    }
}

fn has_slow_path(inst: Inst) -> bool {
    let is_exact = || Precision::of(inst.ty()).is_some() && !inst.fast_math().contains(FastMath::AFN);
    match Operation::of(inst) {
        Some(Operation::Division) => is_exact() && !inst.operand(1).is_constant(),
        Some(Operation::Call(Math::Sqrt)) => is_exact() && !inst.operand(0).is_constant(),
        _ => Detour::of(inst).is_some(),
    }
}

/// Each operation with a slow path and a guard, and its first user, before which the guard is known. In order.
fn guarded_operations(block: Block) -> Vec<(Inst, Guard, Inst)> {
    if !block.instructions().any(has_slow_path) {
        return Vec::new();
    }
    let body: Vec<_> = block.instructions().skip(block.phis().count()).collect();
    let places: HashMap<_, _> = body.iter().enumerate().map(|(place, &inst)| (*inst, place)).collect();
    let (mut guards, mut found) = (HashMap::<Value, Vec<Guard>>::new(), Vec::new());
    for &inst in body.iter().rev().filter(|inst| inst.is_harmless()) {
        let users: Option<Vec<_>> = inst.users().iter().map(|user| places.get(user).copied()).collect();
        let Some(users) = users else { continue };
        let of_use = |&place: &usize| {
            let mut all = guards.get(&*body[place]).cloned().unwrap_or_default();
            arm_of(body[place], *inst).into_iter().for_each(|guard| add_with_parts(guard, &mut all));
            all
        };
        let common = |all: Vec<_>, other: Vec<_>| all.into_iter().filter(|guard| other.contains(guard)).collect();
        let Some(own) = users.iter().map(of_use).reduce(common) else { continue };
        if has_slow_path(inst) {
            let first = *users.iter().min().expect("it has a user");
            let known = own.iter().filter(|guard| places.get(&guard.condition).is_none_or(|&place| place < first));
            // Of a conjunction and its parts, the conjunction comes last.
            found.extend(known.max_by_key(|guard| places.get(&guard.condition)).map(|&it| (inst, it, body[first])));
        }
        guards.insert(*inst, own);
    }
    found.reverse();
    found
}

/// When a select gives `value`, if that is its only use for it.
fn arm_of<'m>(user: Inst<'m>, value: Value<'m>) -> Option<Guard<'m>> {
    let condition = (user.opcode() == Opcode::Select).then(|| user.operand(0))?;
    let (is_first, is_second) = (user.operand(1) == value, user.operand(2) == value);
    let is_scalar = condition.ty() == user.function().module().int(1);
    (is_scalar && condition != value && is_first != is_second).then_some(Guard { condition, holds: is_first })
}

/// Adds a guard and what follows from it: both sides of a true `&&`, or of a false `||`.
fn add_with_parts<'m>(guard: Guard<'m>, all: &mut Vec<Guard<'m>>) {
    if all.len() == MOST_GUARDS || all.contains(&guard) || guard.condition.is_constant() {
        return;
    }
    all.push(guard);
    let Some(inst) = guard.condition.as_inst() else { return };
    let parts = match (inst.opcode(), guard.holds) {
        (Opcode::And, true) | (Opcode::Or, false) => [0, 1],
        (Opcode::Select, true) if inst.operand(2).as_int() == Some(0) => [0, 1],
        (Opcode::Select, false) if inst.operand(1).as_int() == Some(-1) => [0, 2],
        _ => return,
    };
    parts.into_iter().for_each(|part| add_with_parts(Guard { condition: inst.operand(part), ..guard }, all));
}

/// A branch on poison is undefined, where the select was not.
fn is_used<'b>(builder: &'b Builder, guard: Guard) -> Expr<'b> {
    let condition = builder.expr(guard.condition).frozen();
    if guard.holds { condition } else { !condition }
}

fn pass_test_unless(guard: Guard, detour: Inst) {
    let builder = Builder::before(detour);
    detour.set_operand(0, is_used(builder, guard).select(builder.expr(detour.operand(0)), builder.bool(true)));
}

fn branch_around<'m>(guard: Guard<'m>, run: &[Inst<'m>]) {
    let builder = Builder::before(run[0]);
    let compute = || {
        let mut copies = HashMap::new();
        for &inst in run {
            let copy = builder.copy_with(inst, |operand| copies.get(&operand).copied());
            // The back end would run it early again. A divisor stays visible, since its reciprocal may be shared.
            let pinned = u32::from(copy.operand(0).is_constant());
            let before = Builder::before(copy);
            copy.set_operand(pinned, opaque::copy(before.expr(copy.operand(pinned))));
            copies.insert(*inst, *copy);
        }
        run.iter().map(|inst| builder.expr(copies[&**inst])).collect::<Vec<_>>()
    };
    let skip = || run.iter().map(|&inst| builder.expr(inst).like(0.0)).collect();
    let results = builder.branch(is_used(builder, guard), compute, skip);
    run.iter().zip(results).rev().for_each(|(inst, result)| inst.replace(result));
}

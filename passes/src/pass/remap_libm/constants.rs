//! Folds calls on constants, and whatever then becomes constant on the way to the next call.

use super::reshape;
use super::shape::Shape;
use crate::analysis::math::{self, Call};
use crate::emit;
use crate::job::Job;
use crate::llvm::{Function, Inst, Opcode, Value};
use crate::tables::math::Supplier;
use std::collections::HashSet;

/// How often a fold may decide a branch and so lead to more. The limit keeps the time linear.
const ROUNDS: usize = 4;

pub fn fold_calls(job: &mut Job) {
    let calls = math::callees(job.module).into_iter().flat_map(|callee| callee.calls());
    let steps =
        job.module.functions().filter(|&it| emit::math::steps::operation_of(it).is_some()).flat_map(Function::calls);
    let starts = calls.map(|call| call.inst).chain(steps);
    let mut pending: Vec<_> = starts.filter(|inst| job.may_simplify(inst.function())).collect();
    for _ in 0..ROUNDS {
        let decided = propagate(job, pending);
        decided.iter().for_each(|function| function.remove_paths_not_taken());
        pending = decided.into_iter().flat_map(Function::instructions).collect();
    }
}

/// Returns the functions in which a branch has come to depend on a constant.
fn propagate<'m>(job: &mut Job, mut pending: Vec<Inst<'m>>) -> Vec<Function<'m>> {
    // An instruction is erased only when it is taken from the list, so it must not be there twice.
    let mut listed: HashSet<_> = pending.iter().copied().collect();
    let (mut decided, mut seen) = (Vec::new(), HashSet::new());
    while let Some(inst) = pending.pop() {
        listed.remove(&inst);
        if inst.opcode() == Opcode::Br && inst.choice_condition().is_some_and(|it| it.as_int().is_some()) {
            decided.extend(Some(inst.function()).filter(|&function| seen.insert(function)));
        } else if inst.operands().all(Value::is_constant) && !math::is_opaque(inst) {
            let users = inst.users();
            if fold(job, inst) {
                pending.extend(users.into_iter().filter_map(Value::as_inst).filter(|&user| listed.insert(user)));
            }
        }
    }
    decided
}

fn fold(job: &mut Job, inst: Inst) -> bool {
    let constant = match Call::of(inst.into()) {
        Some(call) if call.function.supplier == Supplier::Libdevice => {
            emit::math::fold(call.function, &inst.arguments(), inst.ty(), inst.function())
        }
        // `jn` and `yn` under libdevice's names are what the runtime itself calls.
        Some(call) if call.spelling == math::Spelling::Libdevice && call.function.supplier == Supplier::Runtime => None,
        Some(_) => {
            let shape = inst.callee().and_then(math::Symbol::of).and_then(|symbol| Shape::of_call(symbol, inst));
            return shape.map(|shape| reshape::write_out(job, inst, &shape, &inst.arguments())).is_some();
        }
        None if inst.is_used() && inst.phi_inputs().next().is_none() => {
            inst.fold_with(&inst.operands().collect::<Vec<_>>()).or_else(|| emit::math::steps::fold(inst))
        }
        None => None,
    };
    let Some(constant) = constant else { return false };
    job.rewrote(inst, || format!("folded to {constant}"));
    inst.replace(constant);
    true
}

//! A sine and a cosine of one value in one block share their range reduction.

use crate::analysis::math::{self, Call, Spelling};
use crate::emit;
use crate::job::Job;
use crate::llvm::{Builder, FastMath, Inst};
use crate::tables::math::{Math, Precision};
use std::collections::{HashMap, HashSet};

/// The sine, the cosine, and libdevice's function for both.
const FAMILIES: &[[Math; 3]] = &[[Math::Sin, Math::Cos, Math::Sincos], [Math::Sinpi, Math::Cospi, Math::Sincospi]];

pub fn pair(job: &mut Job) {
    for &[sine, cosine, both] in FAMILIES {
        for (first, second) in find(job, [sine, cosine]) {
            let Some(callee) = emit::math::libdevice_callee(job.module, both.row(), first.precision) else { continue };
            job.rewrote(first.inst, || {
                format!("{} and {} become {}", sine.row().name, cosine.row().name, callee.name())
            });
            let (builder, real) = (Builder::before(first.inst), first.inst.ty());
            let slots = [(); 2].map(|()| builder.stack_slot(real, job.module.align_of(real).unwrap_or(8)));
            let joint = builder.call(callee, &[builder.expr(first.inst.operand(0)), slots[0], slots[1]]);
            // A second run would otherwise take it apart again and leave the slots behind.
            joint.value.as_inst().into_iter().for_each(|inst| inst.add_call_attribute("nobuiltin"));
            let values =
                [first, second].map(|call| (call.inst, slots[usize::from(call.function.id == cosine)].load(real)));
            values.into_iter().for_each(|(inst, value)| inst.replace(value));
        }
    }
}

/// Each pair, in the order of its block.
fn find<'m>(job: &Job<'m>, functions: [Math; 2]) -> Vec<(Call<'m>, Call<'m>)> {
    let mut callees = math::callees(job.module);
    callees.retain(|callee| functions.contains(&callee.function.id) && callee.spelling != Spelling::Libdevice);
    let is_approximate = |call: &Call| {
        call.function.fast && call.precision == Precision::Float && call.inst.fast_math().contains(FastMath::AFN)
    };
    let calls: Vec<_> = callees.iter().flat_map(|callee| callee.calls()).filter(|call| !is_approximate(call)).collect();
    let by_inst: HashMap<Inst, Call> = calls.iter().map(|&call| (call.inst, call)).collect();
    let (mut seen, mut pairs) = (HashSet::new(), Vec::new());
    for block in calls.iter().map(|call| call.inst.block()).filter(|&block| seen.insert(block)) {
        let mut waiting = HashMap::new();
        for &call in block.instructions().filter_map(|inst| by_inst.get(&inst)) {
            let (argument, is_sine) = (call.inst.operand(0), call.function.id == functions[0]);
            match waiting.remove(&(argument, !is_sine)) {
                Some(first) => pairs.push((first, call)),
                None => _ = waiting.entry((argument, is_sine)).or_insert(call),
            }
        }
    }
    pairs
}

//! An operation that a rule might rewrite, with all that is known of it before anything changes.

use super::detour;
use super::operation::Operation;
use crate::analysis::ranges::{Range, Ranges};
use crate::job::Job;
use crate::llvm::{FastMath, Function, Inst, Value};
use crate::tables::float_formats::Format;
use crate::tables::math::Precision;
use crate::target::denormals;
use std::collections::{HashMap, HashSet};

pub struct Site<'m> {
    pub inst: Inst<'m>,
    pub operation: Operation,
    pub format: Format,
    pub flags: FastMath,
    pub flushes_to_zero: bool,
    /// Whether it is in a loop, in a block with another operation whose branch it could share.
    pub has_detouring_neighbour: bool,
    pub operands: Vec<Operand>,
}

pub struct Operand {
    pub constant: Option<f64>,
    pub range: Range,
    pub is_loop_invariant: bool,
    /// How many operations of this kind in the block have it in this position.
    pub sharers: usize,
}

impl<'m> Site<'m> {
    pub fn is_float(&self) -> bool {
        self.format.is_float()
    }

    /// The flags that it has in common with the instructions that compute some of its operands.
    pub fn flags_shared_with(&self, operands: &[u32]) -> FastMath {
        let instructions = operands.iter().filter_map(|&index| self.inst.operand(index).as_inst());
        instructions.fold(self.flags, |shared, inst| shared & inst.fast_math())
    }

    /// False where the flags let lowering pick one of the GPU's approximate instructions, which nothing here beats.
    pub fn is_precise(&self) -> bool {
        !(self.is_float() && self.flags.contains(FastMath::AFN))
    }

    /// The exponent of the least magnitude whose rounding error survives as a number.
    pub fn least_safe_exponent(&self) -> i32 {
        let digits = self.format.digits;
        1 - self.format.max_exponent + if self.flushes_to_zero { 2 * digits + 2 } else { digits + 2 }
    }
}

pub fn operands(inst: Inst) -> Vec<Value> {
    if inst.is_call() { inst.arguments() } else { inst.operands().collect() }
}

/// The scalar float and double operations that `wanted` names, in order. Those on constants alone are left to folding.
pub fn find<'m>(job: &Job, function: Function<'m>, wanted: impl Fn(Operation) -> bool) -> Vec<Site<'m>> {
    let found: Vec<_> = function
        .instructions()
        .filter_map(|inst| Some((inst, Operation::of(inst).filter(|&operation| wanted(operation))?)))
        .filter_map(|(inst, operation)| Some((inst, Precision::of(inst.ty())?, operation)))
        .filter(|&(inst, ..)| !operands(inst).iter().all(|operand| operand.is_constant()))
        .collect();
    if found.is_empty() {
        return Vec::new();
    }

    let mut sharers = HashMap::new();
    for &(inst, _, operation) in &found {
        for place in operands(inst).into_iter().enumerate() {
            *sharers.entry((inst.block(), operation, place)).or_default() += 1;
        }
    }
    let analyses = job.analyses(function);
    let is_invariant = |value, at: Inst| analyses.loop_of(at.block()).is_some_and(|it| !it.defines(value));
    let is_float_division = |&(inst, precision, operation): &(Inst<'m>, _, _)| {
        (precision, operation) == (Precision::Float, Operation::Division) && !is_invariant(inst.operand(1), inst)
    };
    // The GPU tests a float division's operands in one instruction, where we need four. That pays only beside other math.
    let (mut branching, mut with_other_math) = (HashMap::<_, usize>::new(), HashSet::new());
    let detours = function.instructions().filter(|inst| inst.callee().is_some_and(detour::is_detour));
    for (inst, is_other) in detours.map(|it| (it, true)).chain(found.iter().map(|it| (it.0, !is_float_division(it)))) {
        *branching.entry(inst.block()).or_default() += 1;
        with_other_math.extend(is_other.then(|| inst.block()));
    }
    let ranges = Ranges::of(function, &analyses);
    let describe = |(inst, precision, operation): (Inst<'m>, _, _)| {
        let operand = |place @ (_, value): (usize, Value<'m>)| Operand {
            constant: value.as_real().or(value.as_int().map(|whole| whole as f64)),
            range: ranges.at(value, inst),
            is_loop_invariant: is_invariant(value, inst),
            sharers: sharers[&(inst.block(), operation, place)],
        };
        Site {
            inst,
            operation,
            format: Format::of(inst.ty().kind()),
            flags: inst.fast_math(),
            flushes_to_zero: precision == Precision::Float && denormals::arithmetic_flushes(function),
            has_detouring_neighbour: analyses.loop_of(inst.block()).is_some()
                && branching[&inst.block()] > 1
                && with_other_math.contains(&inst.block()),
            operands: operands(inst).into_iter().enumerate().map(operand).collect(),
        }
    };
    found.into_iter().map(describe).collect()
}

//! How values differ between threads: not at all, by a fixed step from lane to lane, or otherwise.
//!
//! LLVM's UniformityInfo spreads divergence, from sources that are chosen here. Its NVPTX target counts every call as one,
//! `blockIdx` too, and so finds almost nothing uniform.

use super::address;
use super::pointers::{self, Space};
use crate::llvm::{Analyses, Form, Formula, Function, Inst, Opcode, Value};
use std::collections::HashSet;

const SPECIAL_REGISTER: &str = "llvm.nvvm.read.ptx.sreg.";

/// The special registers that all threads of a block read alike, without their axis.
const BLOCK_WIDE: [&str; 10] = [
    "ctaid",
    "ntid",
    "nctaid",
    "warpsize",
    "gridid",
    "clusterid",
    "nclusterid",
    "cluster.ctaid",
    "cluster.nctaid",
    "cluster.ctarank",
];

/// How many parts of a formula are looked at.
const BUDGET: u32 = 64;

/// What a value gains from one lane to the next, if no index wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneStride {
    Constant(i64),
    /// One step for all lanes, but known only at run time, such as the length of a row.
    Uniform,
    Irregular,
}

pub const WARP: i64 = 32;
/// The bytes that the caches move at a time. Lanes whose addresses are closer than this share some of those moves.
pub const SECTOR: i64 = 32;
pub const AXES: [&str; 3] = ["x", "y", "z"];

/// The axis along which this is the thread's index in its block, whether or not it has been widened.
pub fn thread_axis(value: Value) -> Option<usize> {
    let inst = value.as_inst()?;
    if matches!(inst.opcode(), Opcode::ZExt | Opcode::SExt) {
        return thread_axis(inst.operand(0));
    }
    let register = special_register(inst)?;
    AXES.iter().position(|&axis| register.strip_prefix("tid.") == Some(axis))
}

/// The attribute that names the axis along which a kernel's lanes are going to run, if that is not x.
pub const LANE_AXIS: &str = "nvptx-lane-axis";

pub fn lane_axis(function: Function) -> usize {
    function.attribute(LANE_AXIS).and_then(|name| AXES.iter().position(|&axis| axis == name)).unwrap_or(0)
}

/// The answers for one function as it was when this was made.
pub struct Lanes<'a> {
    analyses: &'a Analyses<'a>,
    divergent: HashSet<Value<'a>>,
    axis: usize,
}

impl<'a> Lanes<'a> {
    pub fn of(analyses: &'a Analyses<'a>) -> Self {
        Lanes { analyses, divergent: analyses.spread_divergence(differs_by_itself), axis: lane_axis(analyses.function) }
    }

    /// The answers if lanes ran along this axis.
    pub fn along(&self, axis: usize) -> Self {
        Lanes { analyses: self.analyses, divergent: self.divergent.clone(), axis }
    }

    /// Whether the threads of a block that compute it together agree on it. For a branch, whether they stay together.
    pub fn is_uniform(&self, value: impl Into<Value<'a>>) -> bool {
        !self.divergent.contains(&value.into())
    }

    /// For a pointer, it is in bytes.
    pub fn stride(&self, value: Value<'a>) -> LaneStride {
        self.of_value(value, &mut { BUDGET })
    }

    /// A guess at whether neighbouring lanes' pointers lie at least so many bytes apart, as those to rows of their own do.
    pub fn are_apart(&self, pointer: Value<'a>, bytes: i64) -> bool {
        self.analyses
            .formula_of(pointer)
            .and_then(|it| self.distance(it, &mut { BUDGET }))
            .is_some_and(|it| it >= bytes)
    }

    /// That of the term that moves least. `None` if no term moves from lane to lane.
    fn distance(&self, formula: Formula<'a>, budget: &mut u32) -> Option<i64> {
        const FAR: i64 = i64::MAX;
        let Some(left) = budget.checked_sub(1) else { return Some(0) };
        *budget = left;
        match formula.form() {
            Form::Cast(inner) | Form::Affine { start: inner, .. } => self.distance(inner, budget),
            Form::Sum(parts) | Form::Other(parts) => parts.into_iter().filter_map(|it| self.distance(it, budget)).min(),
            Form::Quotient([dividend, _]) => self.distance(dividend, budget).map(|_| 0),
            Form::Product(factors) => {
                let sizes: Vec<_> = factors.into_iter().map(|it| (self.distance(it, budget), it.as_int())).collect();
                let size = |&(distance, number): &(Option<i64>, Option<i64>)| {
                    distance.unwrap_or(number.map_or(FAR, i64::saturating_abs))
                };
                sizes.iter().any(|it| it.0.is_some()).then(|| sizes.iter().map(size).fold(1, i64::saturating_mul))
            }
            Form::Leaf(value) => match (self.of_leaf(value, budget), value.operator()) {
                (LaneStride::Constant(0), _) => None,
                (LaneStride::Constant(step), _) => Some(step.saturating_abs()),
                // A list of where rows start, or a function that is handed one.
                (LaneStride::Uniform, _) | (_, None | Some(Opcode::Load)) => Some(FAR),
                (_, Some(Opcode::Phi)) => {
                    let inputs = value.operands().take(BUDGET as usize).filter_map(|it| self.analyses.formula_of(it));
                    inputs.filter_map(|it| self.distance(it, budget)).min().or(Some(1))
                }
                _ => Some(1),
            },
        }
    }

    fn of_value(&self, value: Value<'a>, budget: &mut u32) -> LaneStride {
        match self.analyses.formula_of(value) {
            _ if self.is_uniform(value) => LaneStride::Constant(0),
            Some(formula) => self.of_formula(formula, budget),
            None => LaneStride::Irregular,
        }
    }

    fn of_formula(&self, formula: Formula<'a>, budget: &mut u32) -> LaneStride {
        use LaneStride::*;
        let Some(left) = budget.checked_sub(1) else { return Irregular };
        *budget = left;
        let mut stride = |part| self.of_formula(part, budget);
        match formula.form() {
            Form::Leaf(value) => self.of_leaf(value, budget),
            Form::Cast(inner) => stride(inner),
            Form::Sum(terms) => terms.into_iter().map(stride).fold(Constant(0), |sum, term| match (sum, term) {
                (Constant(one), Constant(other)) => Constant(one.wrapping_add(other)),
                (Irregular, _) | (_, Irregular) => Irregular,
                _ => Uniform,
            }),
            Form::Product(factors) => {
                let (steady, moving): (Vec<_>, Vec<_>) =
                    factors.into_iter().map(|it| (it, stride(it))).partition(|it| it.1 == Constant(0));
                let scale = steady.iter().try_fold(1, |product, it| it.0.as_int()?.checked_mul(product));
                match (&moving[..], scale) {
                    ([], _) => Constant(0),
                    (&[(_, Constant(step))], Some(scale)) => Constant(step.wrapping_mul(scale)),
                    ([(_, Constant(_) | Uniform)], _) => Uniform,
                    _ => Irregular,
                }
            }
            Form::Affine { start, step, .. } if stride(step) == Constant(0) => stride(start),
            Form::Quotient(parts) if parts.map(&mut stride) == [Constant(0); 2] => Constant(0),
            Form::Other(parts) if parts.iter().all(|&part| stride(part) == Constant(0)) => Constant(0),
            _ => Irregular,
        }
    }

    fn of_leaf(&self, value: Value<'a>, budget: &mut u32) -> LaneStride {
        let Some(inst) = value.as_inst().filter(|_| !self.is_uniform(value)) else {
            return if self.is_uniform(value) { LaneStride::Constant(0) } else { LaneStride::Irregular };
        };
        match (special_register(inst).as_deref(), inst.opcode()) {
            (Some("laneid"), _) => LaneStride::Constant(1),
            (Some("tid.x" | "tid.y" | "tid.z"), _) => {
                LaneStride::Constant((thread_axis(value) == Some(self.axis)).into())
            }
            (_, Opcode::Select) if self.is_length_for_negative_index(inst) => LaneStride::Constant(0),
            (_, Opcode::AddrSpaceCast | Opcode::Freeze) => self.of_value(inst.operand(0), budget),
            (_, Opcode::Load) if !differs_by_itself(value) => match self.of_value(inst.operand(0), budget) {
                LaneStride::Constant(0) => LaneStride::Constant(0),
                _ => LaneStride::Irregular,
            },
            _ => LaneStride::Irregular,
        }
    }

    fn is_length_for_negative_index(&self, choice: Inst<'a>) -> bool {
        address::test_of_negative_index(choice).is_some() && choice.operands().skip(1).all(|it| self.is_uniform(it))
    }
}

pub fn special_register(inst: Inst) -> Option<String> {
    Some(inst.callee()?.intrinsic_name()?.strip_prefix(SPECIAL_REGISTER)?.to_owned())
}

/// Whether threads may get different values from it even with the same operands.
fn differs_by_itself(value: Value) -> bool {
    let Some(inst) = value.as_inst() else { return !value.parameter_of().is_some_and(|it| it.is_kernel()) };
    if let Some(register) = special_register(inst) {
        let axis = [".x", ".y", ".z"].into_iter().find_map(|axis| register.strip_suffix(axis));
        return !BLOCK_WIDE.contains(&axis.unwrap_or(&register));
    }
    match inst.opcode() {
        // One address on the stack is a different place for each thread.
        Opcode::Load => !inst.is_plain_access() || may_be_on_stack(inst.operand(0)),
        Opcode::Call | Opcode::Invoke | Opcode::CallBr => {
            // Assembly and other people's functions may read `%tid` and still claim to be pure.
            !(inst.only_computes()
                && inst.callee().is_some_and(|it| it.is_intrinsic() || super::math::Symbol::of(it).is_some()))
        }
        Opcode::Alloca | Opcode::AtomicRMW | Opcode::AtomicCmpXchg | Opcode::VAArg | Opcode::LandingPad => true,
        _ => false,
    }
}

/// A kernel's copy of a parameter is on its stack only if it is written. Its pointers come from the host.
pub fn may_be_on_stack(pointer: Value) -> bool {
    let is_unwritten_parameter = |root: Value| root.passed_by_value().is_some() && root.is_only_read();
    let is_from_parameter = |root: Value| {
        let load = root.as_inst().filter(|inst| inst.opcode() == Opcode::Load);
        load.is_some_and(|load| is_unwritten_parameter(load.operand(0).pointed_object()))
    };
    let is_private = |root: Value| match Space::of_root(root) {
        Space::Generic => !is_unwritten_parameter(root) && !is_from_parameter(root),
        space => space == Space::Local,
    };
    pointers::roots(pointer).is_none_or(|roots| roots.into_iter().any(is_private))
}

/// The special registers that a value is computed from, by arithmetic alone.
pub fn special_registers_behind(value: Value) -> HashSet<String> {
    let (mut all, mut done) = (Vec::from_iter(value.as_inst()), 0);
    while let Some(&inst) = all.get(done).filter(|_| done < (BUDGET as usize)) {
        done += 1;
        let inputs = inst.operands().take(BUDGET as usize).filter_map(Value::as_inst);
        for input in inputs.filter(|_| inst.opcode() != Opcode::Load) {
            all.extend((!all.contains(&input)).then_some(input));
        }
    }
    all.into_iter().filter_map(special_register).collect()
}

//! A guess at how many different values a warp holds. It says what is worth doing, and proves nothing.

use super::lanes::{LaneStride, Lanes, WARP, may_be_on_stack, special_register};
use crate::llvm::{Inst, Opcode, Value};

/// How many of the values that one is computed from are looked at.
const LONGEST_SEARCH: usize = 96;

/// Fewer different values than this are not a scatter.
pub const MANY: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spread {
    /// Most warps have one value, as of `threadIdx.y` or `i / n`.
    Alike,
    Unclear,
    /// It follows the lane's number, or data that each lane loads for itself.
    Scattered,
}

impl Spread {
    /// That of the most scattered value that it is computed from.
    pub fn of<'a>(lanes: &Lanes<'a>, value: Value<'a>) -> Spread {
        if lanes.stride(value) == LaneStride::Constant(0) {
            return Spread::Alike;
        }
        let (mut widest, mut sources, mut done) = (Spread::Alike, vec![value], 0);
        while let Some(&source) = sources.get(done) {
            done += 1;
            let (own, inputs) = source.as_inst().map_or((Spread::Unclear, 0..0), |inst| rule(lanes, inst));
            widest = widest.max(own);
            for input in source.operands().take(inputs.end).skip(inputs.start) {
                if !lanes.is_uniform(input) && !sources.contains(&input) {
                    sources.push(input);
                }
            }
            if widest == Spread::Scattered || done == LONGEST_SEARCH {
                return widest.max(Spread::Unclear);
            }
        }
        widest
    }
}

/// What an instruction adds by itself, and which of its operands count.
fn rule<'a>(lanes: &Lanes<'a>, inst: Inst<'a>) -> (Spread, std::ops::Range<usize>) {
    use {Opcode::*, Spread::*};
    let is_below = |bound: i64| inst.operand(1).as_int().is_some_and(|it| (0..bound).contains(&it));
    match inst.opcode() {
        _ if inst.ty().int_width() == Some(1) => (Unclear, 0..0),
        Call => match special_register(inst).as_deref() {
            Some("tid.x" | "laneid") => (Scattered, 0..0),
            Some("tid.y" | "tid.z" | "warpid") => (Alike, 0..0),
            None if inst.only_computes() => (Unclear, 0..LONGEST_SEARCH),
            _ => (Unclear, 0..0),
        },
        UDiv | SDiv | LShr | AShr | And if drops_lane(lanes, inst) => (Alike, 1..2),
        And if inst.operand(1).as_int().is_some_and(|mask| 1i128 << mask.count_ones() < MANY.into()) => (Unclear, 0..0),
        URem | SRem if is_below(MANY) => (Unclear, 0..0),
        Select if !lanes.is_uniform(inst.operand(0)) => (Unclear, 1..3),
        Load if may_be_on_stack(inst.operand(0)) => (Unclear, 0..0),
        Alloca | AtomicRMW | AtomicCmpXchg | Invoke | VAArg => (Unclear, 0..0),
        _ => (Alike, 0..LONGEST_SEARCH),
    }
}

/// Whether it rounds a number that rises with the lane so coarsely that a warp is likely to get one result.
fn drops_lane<'a>(lanes: &Lanes<'a>, inst: Inst<'a>) -> bool {
    let LaneStride::Constant(step) = lanes.stride(inst.operand(0)) else { return false };
    let unit = match (inst.opcode(), inst.operand(1).as_int()) {
        (Opcode::And, Some(mask)) => 1 << mask.trailing_zeros(),
        (Opcode::And, None) => return false,
        (Opcode::LShr | Opcode::AShr, Some(count)) => 1 << count.clamp(0, 64),
        (_, Some(divisor)) => i128::from(divisor).abs(),
        (_, None) => return step.unsigned_abs() <= 1,
    };
    unit >= i128::from(step).abs() * i128::from(WARP)
}

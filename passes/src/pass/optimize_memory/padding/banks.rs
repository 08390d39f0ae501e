//! Estimates bank conflicts, by working out the addresses of a block's first warp.

use super::arrays::{Access, Shape};
use crate::analysis::lanes::{self, Lanes, WARP};
use crate::llvm::{Analyses, Opcode, Value};
use std::collections::HashMap;

pub const WORD: i64 = 4;
/// The bytes of all banks together.
pub const LINE: i64 = 128;
const DEEPEST: u32 = 16;

pub struct Warp<'a> {
    analyses: &'a Analyses<'a>,
    lanes: Lanes<'a>,
    /// The threads along each axis.
    extent: Shape,
    known: HashMap<(Value<'a>, i64), Option<Value<'a>>>,
}

impl<'a> Warp<'a> {
    pub fn new(analyses: &'a Analyses<'a>, extent: Shape) -> Self {
        Warp { analyses, lanes: Lanes::of(analyses), extent, known: HashMap::new() }
    }

    /// Each lane's offset in the array. `None` if it depends on data.
    pub fn offsets(&mut self, access: &Access<'a>) -> Option<Vec<i64>> {
        let offset = |lane| {
            access.indices.iter().try_fold(access.offset, |sum, &(index, _, scale)| {
                Some(sum.wrapping_add(self.value(index, lane, DEEPEST)?.as_int()?.wrapping_mul(scale)))
            })
        };
        (0..WARP).map(offset).collect()
    }

    /// A lane's value in the first trip of each loop. What all lanes agree on moves them all alike, and is taken as zero.
    fn value(&mut self, value: Value<'a>, lane: i64, depth: u32) -> Option<Value<'a>> {
        if let Some(axis) = lanes::thread_axis(value) {
            return Some(value.ty().int(lane / self.extent[..axis].iter().product::<i64>() % self.extent[axis]));
        }
        let inst = match value.as_inst() {
            _ if value.is_constant() => return Some(value),
            Some(inst) if inst.calls("llvm.nvvm.read.ptx.sreg.ntid.x") => return Some(value.ty().int(self.extent[0])),
            Some(inst) if !self.lanes.is_uniform(inst) => inst,
            _ => return value.ty().int_width().map(|_| value.ty().zero()),
        };
        if let Some(&known) = self.known.get(&(value, lane)) {
            return known;
        }
        let depth = depth.checked_sub(1).filter(|_| inst.only_computes())?;
        let result = if inst.opcode() == Opcode::Phi {
            let start = inst.phi_inputs().find(|&(_, from)| !self.analyses.dominates(inst.block(), from));
            start.and_then(|(start, _)| self.value(start, lane, depth))
        } else {
            let operands: Option<Vec<_>> = inst.operands().map(|operand| self.value(operand, lane, depth)).collect();
            operands.and_then(|operands| inst.fold_with(&operands))
        };
        self.known.insert((value, lane), result);
        result
    }
}

/// The cycles that an access takes, as its share of the wider one that it becomes part of. Each bank gives one word a cycle,
/// and wide accesses are served a half or a quarter of the warp at a time.
pub fn cycles(access: &Access, offsets: &[i64]) -> f64 {
    let width = access.width.max(WORD);
    let of_lanes = |offsets: &[i64]| {
        let mut pieces: Vec<_> = offsets.iter().map(|offset| offset / width).collect();
        pieces.sort_unstable();
        pieces.dedup();
        let mut in_bank = [0u32; (LINE / WORD) as usize];
        pieces.into_iter().for_each(|piece| in_bank[(piece % (LINE / width)) as usize] += 1);
        in_bank.into_iter().max().unwrap_or(0)
    };
    let cycles: u32 = offsets.chunks((LINE / width) as usize).map(of_lanes).sum();
    f64::from(cycles) * access.bytes as f64 / access.width as f64
}

//! The blocks of an innermost loop, in the order of a trip.

use crate::llvm::{Block, Inst, Loop, Opcode, Value};
use std::collections::HashSet;

/// A larger loop is not looked at.
const MOST_INSTRUCTIONS: usize = 400;

/// It stays true while other loops are rewritten.
#[derive(Clone)]
pub struct Body<'m> {
    pub header: Block<'m>,
    pub latch: Block<'m>,
    /// Where the latch leads after the last trip.
    pub exit: Block<'m>,
    /// Each comes after all that lead to it within a trip.
    pub blocks: Vec<Block<'m>>,
    /// Whether a trip may leave before the latch.
    pub has_early_exit: bool,
    on_every_path: HashSet<Block<'m>>,
}

impl<'m> Body<'m> {
    /// `None` unless the loop is innermost, has a preheader, and may end at its one latch.
    pub fn of(it: Loop<'m>) -> Option<Self> {
        it.instructions().nth(MOST_INSTRUCTIONS).is_none().then_some(())?;
        let (latch, blocks) = (it.preheader().and(it.latch())?, it.blocks());
        let exit = latch.terminator().as_fork()?.1.into_iter().find(|next| !blocks.contains(next))?;
        let goes_forwards = |(at, block): (usize, &Block)| {
            matches!(block.terminator().opcode(), Opcode::Br | Opcode::Switch)
                && block.successors().all(|next| next == it.header || !blocks[..=at].contains(&next))
        };
        blocks.iter().enumerate().all(goes_forwards).then_some(())?;
        let leaves = |block: &Block| *block != latch && block.successors().any(|next| !blocks.contains(&next));
        let has_early_exit = blocks.iter().any(leaves);
        let on_every_path = blocks.iter().copied().filter(|&block| it.analyses.dominates(block, latch)).collect();
        Some(Body { header: it.header, latch, exit, blocks, has_early_exit, on_every_path })
    }

    pub fn instructions(&self) -> impl Iterator<Item = Inst<'m>> + '_ {
        self.blocks.iter().flat_map(|block| block.instructions())
    }

    /// The instruction that computes a value, if that is inside.
    pub fn definition(&self, value: Value<'m>) -> Option<Inst<'m>> {
        value.as_inst().filter(|inst| self.blocks.contains(&inst.block()))
    }

    /// Whether every trip that comes to the latch runs this block.
    pub fn always_runs(&self, block: Block) -> bool {
        self.on_every_path.contains(&block)
    }

    /// Whether it is a `phi` of the header.
    pub fn carries(&self, inst: Inst) -> bool {
        inst.opcode() == Opcode::Phi && inst.block() == self.header
    }

    /// The block from which the loop is entered.
    pub fn entry(&self) -> Block<'m> {
        self.header.incoming().find(|&block| block != self.latch).expect("it has a preheader")
    }

    /// What a `phi` of the header starts as.
    pub fn first_value(&self, phi: Inst<'m>) -> Value<'m> {
        phi.phi_inputs().find(|&(_, from)| from != self.latch).expect("it has a preheader").0
    }

    /// Whether a `phi` of the header only has something fixed added to it in each trip.
    pub fn is_induction(&self, phi: Inst<'m>) -> bool {
        self.additions(phi).any(|value| value == *phi)
    }

    /// The operands of the instructions that advance the inductions.
    pub fn increments(&self) -> impl Iterator<Item = Value<'m>> {
        let inductions = self.header.phis().filter(|&phi| self.is_induction(phi));
        inductions.flat_map(|phi| self.additions(phi).take_while(move |&it| it != *phi)).flat_map(Value::operands)
    }

    /// A `phi`'s next value, and from there back each value to which something fixed was added.
    fn additions(&self, phi: Inst<'m>) -> impl Iterator<Item = Value<'m>> {
        let is_fixed = |value| self.definition(value).is_none();
        let earlier = move |value: &Value<'m>| {
            let inst = self.definition(*value)?;
            match inst.opcode() {
                Opcode::Add | Opcode::Sub | Opcode::GetElementPtr if inst.operands().skip(1).all(is_fixed) => {
                    Some(inst.operand(0))
                }
                Opcode::Add if is_fixed(inst.operand(0)) => Some(inst.operand(1)),
                _ => None,
            }
        };
        std::iter::successors(Some(phi.input_from(self.latch)), earlier)
    }
}

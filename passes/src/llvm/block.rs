//! Blocks, and the branches and `phi`s that join them.

use super::scope::{self, Scoped};
use super::sys::{core::*, prelude::*};
use super::{Function, Inst, Opcode, Value, walk};
use std::marker::PhantomData;

// SAFETY: blocks are deleted only in `transforms`. Indices come from LLVM's own counts, and opcodes are tested first.
unsafe extern "C" {
    fn np_copy_blocks(blocks: *mut LLVMBasicBlockRef, count: usize);
    fn np_speculate(inst: LLVMValueRef, before: LLVMValueRef);
    fn np_drop_promises(inst: LLVMValueRef);
    fn np_drop_inputs(block: LLVMBasicBlockRef, from: LLVMBasicBlockRef);
    fn np_case_value(switch: LLVMValueRef, successor: u32) -> LLVMValueRef;
    fn np_invert_branch(branch: LLVMValueRef);
    fn np_successor_for(terminator: LLVMValueRef, condition: LLVMValueRef) -> LLVMBasicBlockRef;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block<'m>(pub(super) LLVMBasicBlockRef, Scoped<'m>);

impl Block<'_> {
    pub(super) fn wrap(raw: LLVMBasicBlockRef) -> Self {
        Self(raw, PhantomData)
    }
}

impl<'m> Block<'m> {
    pub fn instructions(self) -> impl Iterator<Item = Inst<'m>> {
        walk(unsafe { LLVMGetFirstInstruction(self.0) }, LLVMGetNextInstruction).map(Inst::wrap)
    }

    pub fn function(self) -> Function<'m> {
        Function::wrap(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    pub fn terminator(self) -> Inst<'m> {
        Inst(Value::present(unsafe { LLVMGetBasicBlockTerminator(self.0) }).expect("a block ends in a terminator"))
    }

    /// The `blockaddress` constant, if there is one.
    pub fn address(self) -> Option<Value<'m>> {
        Value::wrap(unsafe { LLVMBasicBlockAsValue(self.0) }).users().into_iter().find(|user| user.is_constant())
    }

    /// Adds copies of these blocks, which use one another's values and jump to one another as the originals do.
    pub fn copy_all(blocks: &[Block<'m>]) -> Vec<Block<'m>> {
        let mut raw: Vec<_> = blocks.iter().map(|block| block.0).collect();
        scope::note_edit();
        unsafe { np_copy_blocks(raw.as_mut_ptr(), raw.len()) };
        raw.into_iter().map(Block::wrap).collect()
    }

    /// Once for each edge.
    pub fn predecessors(self) -> Vec<Block<'m>> {
        self.incoming().collect()
    }

    /// The same, for a search that may stop early.
    pub fn incoming(self) -> impl Iterator<Item = Block<'m>> {
        let uses = walk(unsafe { LLVMGetFirstUse(LLVMBasicBlockAsValue(self.0)) }, LLVMGetNextUse);
        uses.filter_map(|used| Value::wrap(unsafe { LLVMGetUser(used) }).as_inst()).map(Inst::block)
    }

    pub fn move_after(self, other: Block) {
        unsafe { LLVMMoveBasicBlockAfter(self.0, other.0) }
    }

    pub fn successors(self) -> impl Iterator<Item = Block<'m>> {
        let last = self.terminator().raw();
        (0..unsafe { LLVMGetNumSuccessors(last) }).map(move |at| Block::wrap(unsafe { LLVMGetSuccessor(last, at) }))
    }

    pub fn phis(self) -> impl Iterator<Item = Inst<'m>> {
        self.instructions().take_while(|inst| inst.opcode() == Opcode::Phi)
    }

    /// Makes its `phi`s forget a predecessor whose edge is about to go.
    pub fn drop_inputs_from(self, from: Block) {
        assert!(from.successors().any(|to| to.0 == self.0));
        scope::note_edit();
        unsafe { np_drop_inputs(self.0, from.0) }
    }
}

impl<'m> Inst<'m> {
    /// A `phi`'s values, each with the block that it comes from.
    pub fn phi_inputs(self) -> impl Iterator<Item = (Value<'m>, Block<'m>)> {
        let count = if self.is(LLVMIsAPHINode) { unsafe { LLVMCountIncoming(self.raw()) } } else { 0 };
        (0..count).map(move |at| unsafe {
            (Value::wrap(LLVMGetIncomingValue(self.raw(), at)), Block::wrap(LLVMGetIncomingBlock(self.raw(), at)))
        })
    }

    /// What a conditional branch, a `switch` or a `select` chooses by. It is operand 0.
    pub fn choice_condition(self) -> Option<Value<'m>> {
        match self.opcode() {
            Opcode::Switch | Opcode::Select => Some(self.operand(0)),
            Opcode::Br if unsafe { LLVMIsConditional(self.raw()) } != 0 => Some(self.operand(0)),
            _ => None,
        }
    }

    /// Where a conditional branch or a `switch` goes when its condition is `constant`.
    pub fn successor_for(self, constant: Value) -> Option<Block<'m>> {
        assert!(self.opcode() != Opcode::Select && self.choice_condition().is_some_and(|it| it.ty() == constant.ty()));
        let block = unsafe { np_successor_for(self.raw(), constant.0) };
        (!block.is_null()).then_some(Block::wrap(block))
    }

    /// What a `phi` takes from one of its predecessors.
    pub fn input_from(self, from: Block) -> Value<'m> {
        self.phi_inputs().find(|&(_, block)| block == from).expect("a phi has an input for each predecessor").0
    }

    /// Makes a `phi` take `value` from a block, whether or not it had an input from there.
    pub fn set_input(self, value: Value, from: Block) {
        match self.phi_inputs().position(|(_, block)| block == from) {
            Some(index) => self.set_operand(index as u32, value),
            None => self.add_input(value, from),
        }
    }

    /// A conditional branch's condition, and where it goes if that is true and if it is false.
    pub fn as_fork(self) -> Option<(Value<'m>, [Block<'m>; 2])> {
        let condition = self.choice_condition().filter(|_| self.opcode() == Opcode::Br)?;
        Some((condition, [0, 1].map(|at| Block::wrap(unsafe { LLVMGetSuccessor(self.raw(), at) }))))
    }

    /// The values of a `switch`, each with where it leads.
    pub fn cases(self) -> impl Iterator<Item = (Value<'m>, Block<'m>)> {
        let successors = self.block().successors().zip(0..).skip(1).filter(move |_| self.opcode() == Opcode::Switch);
        successors.map(move |(to, index)| (Value::wrap(unsafe { np_case_value(self.raw(), index) }), to))
    }

    /// Makes a terminator go to `new` wherever it went to `old`. The `phi`s are the caller's to adjust.
    pub fn retarget(self, old: Block, new: Block) {
        assert!(self == self.block().terminator());
        scope::note_edit();
        for (_, index) in self.block().successors().zip(0..).filter(|&(to, _)| to == old) {
            unsafe { LLVMSetSuccessor(self.raw(), index, new.0) }
        }
    }

    /// Negates a conditional branch's condition, and swaps its successors.
    pub fn invert_branch(self) {
        assert!(self.as_fork().is_some());
        scope::note_edit();
        unsafe { np_invert_branch(self.raw()) }
    }

    /// Moves a harmless instruction to where it runs on more paths.
    pub fn speculate_before(self, other: Inst) {
        assert!(self.is_harmless() && other.opcode() != Opcode::Phi);
        scope::note_edit();
        unsafe { np_speculate(self.raw(), other.raw()) }
    }

    /// Drops the promises, such as `nsw` and `inbounds`, that other operands might break.
    pub fn drop_promises(self) {
        scope::note_edit();
        unsafe { np_drop_promises(self.raw()) }
    }

    /// Adds an input to a `phi`.
    pub fn add_input(self, value: Value, mut from: Block) {
        assert!(self.opcode() == Opcode::Phi && self.ty() == value.ty());
        scope::note_edit();
        unsafe { LLVMAddIncoming(self.raw(), &mut value.raw(), &mut from.0, 1) }
    }
}

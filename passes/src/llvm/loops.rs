//! A function's loops, and the hints on them.

use super::sys::prelude::*;
use super::{Analyses, Block, Inst, Value, c_string};
use std::collections::HashSet;
use std::ffi::{c_char, c_void};

/// The pipeline that brings loops into the form in which they can be copied.
pub const CLOSE_LOOPS: &str = "loop-simplify,lcssa";

const NO_UNROLLING: &str = "llvm.loop.unroll.disable";

// SAFETY: `Loop::raw` looks the loop up afresh for each call, so LLVM's object is never outdated.
unsafe extern "C" {
    fn np_loop_of(manager: *mut c_void, block: LLVMBasicBlockRef) -> *mut c_void;
    fn np_loop_header(of: *mut c_void) -> LLVMBasicBlockRef;
    fn np_loop_preheader(of: *mut c_void) -> LLVMBasicBlockRef;
    fn np_loop_parent(of: *mut c_void) -> *mut c_void;
    fn np_loop_blocks(of: *mut c_void, count: &mut usize) -> *const LLVMBasicBlockRef;
    fn np_loop_contains(of: *mut c_void, block: LLVMBasicBlockRef) -> bool;
    fn np_loop_is_innermost(of: *mut c_void) -> bool;
    fn np_loop_is_simplified(of: *mut c_void) -> bool;
    fn np_loop_can_be_copied(of: *mut c_void) -> bool;
    fn np_loop_is_closed(manager: *mut c_void, of: *mut c_void) -> bool;
    fn np_loop_has_unroll_hint(of: *mut c_void) -> bool;
    fn np_loop_has_hint(of: *mut c_void, name: *const c_char) -> bool;
    fn np_loop_set_hint(of: *mut c_void, name: *const c_char, number: u32);
}

/// A loop, known by its header.
#[derive(Clone, Copy)]
pub struct Loop<'a> {
    pub analyses: &'a Analyses<'a>,
    pub header: Block<'a>,
}

impl<'a> Analyses<'a> {
    /// The smallest loop that holds the block.
    pub fn loop_of(&'a self, block: Block) -> Option<Loop<'a>> {
        assert!(block.function() == self.function);
        self.wrap_loop(unsafe { np_loop_of(self.manager(), block.0) })
    }

    /// All loops, in the order of their headers.
    pub fn loops(&'a self) -> impl Iterator<Item = Loop<'a>> {
        self.function.blocks().filter_map(|block| self.loop_of(block).filter(|it| it.header == block))
    }

    pub(super) fn wrap_loop(&'a self, raw: *mut c_void) -> Option<Loop<'a>> {
        (!raw.is_null()).then(|| Loop { analyses: self, header: Block::wrap(unsafe { np_loop_header(raw) }) })
    }
}

impl<'a> Loop<'a> {
    pub(super) fn raw(self) -> *mut c_void {
        let raw = unsafe { np_loop_of(self.analyses.manager(), self.header.0) };
        assert!(!raw.is_null() && unsafe { np_loop_header(raw) } == self.header.0, "the loop is gone");
        raw
    }

    pub fn parent(self) -> Option<Loop<'a>> {
        self.analyses.wrap_loop(unsafe { np_loop_parent(self.raw()) })
    }

    /// 1 for a loop that no other holds.
    pub fn depth(self) -> usize {
        std::iter::successors(Some(self), |it| it.parent()).count()
    }

    /// The one block outside that leads to the header, if it leads nowhere else.
    pub fn preheader(self) -> Option<Block<'a>> {
        Some(unsafe { np_loop_preheader(self.raw()) }).filter(|raw| !raw.is_null()).map(Block::wrap)
    }

    /// Its blocks and those of the loops in it, the header first.
    pub fn blocks(self) -> Vec<Block<'a>> {
        let mut count = 0;
        let start = unsafe { np_loop_blocks(self.raw(), &mut count) };
        unsafe { std::slice::from_raw_parts(start, count) }.iter().copied().map(Block::wrap).collect()
    }

    pub fn instructions(self) -> impl Iterator<Item = Inst<'a>> {
        self.blocks().into_iter().flat_map(Block::instructions)
    }

    pub fn contains(self, block: Block) -> bool {
        unsafe { np_loop_contains(self.raw(), block.0) }
    }

    /// Whether the value is computed inside.
    pub fn defines(self, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self.contains(inst.block()))
    }

    pub fn is_innermost(self) -> bool {
        unsafe { np_loop_is_innermost(self.raw()) }
    }

    /// Whether it has a preheader, one way back, and exits that nothing else leads to.
    pub fn is_simplified(self) -> bool {
        unsafe { np_loop_is_simplified(self.raw()) }
    }

    /// Whether it is simplified, may be duplicated, and has its values used outside only by the phis of its exits.
    /// [`CLOSE_LOOPS`] brings a loop into that form.
    pub fn can_be_copied(self) -> bool {
        self.is_simplified()
            && unsafe { np_loop_can_be_copied(self.raw()) && np_loop_is_closed(self.analyses.manager(), self.raw()) }
    }

    /// The one block inside that leads back to the header.
    pub fn latch(self) -> Option<Block<'a>> {
        let mut latches = self.blocks().into_iter().filter(|block| block.successors().any(|next| next == self.header));
        latches.next().filter(|_| latches.next().is_none())
    }

    /// Where a remark on it points: its way back has the line of the `for`.
    pub fn place(self) -> Inst<'a> {
        self.latch().unwrap_or(self.header).terminator()
    }

    /// The blocks outside that it leads to, each once.
    pub fn exits(self) -> Vec<Block<'a>> {
        let mut seen = HashSet::new();
        let next = self.blocks().into_iter().flat_map(Block::successors);
        next.filter(|&block| !self.contains(block) && seen.insert(block)).collect()
    }

    /// Whether a pragma or a pass has said how to unroll it.
    pub fn has_unroll_hint(self) -> bool {
        unsafe { np_loop_has_unroll_hint(self.raw()) }
    }

    /// Whether a hint such as `llvm.loop.isvectorized` is on.
    pub fn has_hint(self, name: &str) -> bool {
        unsafe { np_loop_has_hint(self.raw(), c_string(name).as_ptr()) }
    }

    /// Whether neither LLVM nor ptxas may unroll it.
    pub fn forbids_unrolling(self) -> bool {
        self.has_hint(NO_UNROLLING)
    }

    pub fn forbid_unrolling(self) {
        self.set_hint(NO_UNROLLING, 1);
    }

    pub fn set_hint(self, name: &str, number: u32) {
        unsafe { np_loop_set_hint(self.raw(), c_string(name).as_ptr(), number) }
    }
}

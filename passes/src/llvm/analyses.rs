//! What LLVM can work out about one function, from an analysis manager that keeps it until code changes.

use super::scope::{self, Scoped};
use super::sys::prelude::*;
use super::{Block, Function, Inst, Module, Optimizer, Signedness, Value};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::NonNull;

// SAFETY: `Analyses::manager` has dropped whatever an edit outdated, and each wrapper asserts the kinds of its handles.
unsafe extern "C" {
    fn np_outdate(manager: *mut c_void, function: LLVMValueRef);
    fn np_is_harmless(inst: LLVMValueRef) -> bool;
    fn np_is_reachable(manager: *mut c_void, block: LLVMBasicBlockRef) -> bool;
    fn np_dominates(manager: *mut c_void, first: LLVMBasicBlockRef, second: LLVMBasicBlockRef) -> bool;
    fn np_assume_holds_at(manager: *mut c_void, assume: LLVMValueRef, at: LLVMValueRef) -> bool;
    fn np_integer_range(
        manager: *mut c_void,
        value: LLVMValueRef,
        signed: bool,
        at: LLVMValueRef,
        low: &mut f64,
        high: &mut f64,
    );
    fn np_may_write_to(manager: *mut c_void, writer: LLVMValueRef, access: LLVMValueRef) -> bool;
    fn np_spread_divergence(
        manager: *mut c_void,
        function: LLVMValueRef,
        values: *const Value,
        varies: *mut bool,
        count: usize,
    );
}

/// `llvm::FunctionAnalysisManager`.
#[derive(Clone, Copy)]
pub struct AnalysisManager<'a>(NonNull<c_void>, Scoped<'a>);

impl AnalysisManager<'_> {
    /// It must outlive the result, and hold nothing that is outdated.
    pub(super) unsafe fn from_raw(raw: NonNull<c_void>) -> Self {
        AnalysisManager(raw, PhantomData)
    }
}

/// The host's analysis manager, or else one of our own, and which of its results are still true.
pub struct AnalysisCache<'m> {
    host: Option<AnalysisManager<'m>>,
    own: OnceCell<Optimizer>,
    edits_at_start: u64,
    /// The count of edits when each function's results were last dropped.
    edits_seen: RefCell<HashMap<LLVMValueRef, u64>>,
}

impl<'m> AnalysisCache<'m> {
    /// Make it before the first edit: the host's results are taken for true until then.
    pub fn new(_: Module<'m>, host: Option<AnalysisManager<'m>>) -> Self {
        AnalysisCache { host, own: OnceCell::new(), edits_at_start: scope::edits(), edits_seen: RefCell::default() }
    }

    /// Our own optimiser, which is made when it is first needed.
    pub fn optimizer(&self, make: impl FnOnce() -> Optimizer) -> &Optimizer {
        self.own.get_or_init(make)
    }

    pub fn of<'a>(&'a self, function: Function<'a>, make: impl FnOnce() -> Optimizer) -> Analyses<'a> {
        assert!(!function.is_declaration());
        let manager = self.host.unwrap_or_else(|| self.optimizer(make).analyses());
        Analyses { cache: self, manager, function, edits_seen: Cell::new(None) }
    }
}

/// It borrows the module, whose functions its own results refer to.
impl Drop for AnalysisCache<'_> {
    fn drop(&mut self) {
        self.own.take();
    }
}

/// Its answers are about the function as it is now. The first question after any edit makes LLVM start again, so ask all
/// questions first.
pub struct Analyses<'a> {
    cache: &'a AnalysisCache<'a>,
    manager: AnalysisManager<'a>,
    pub function: Function<'a>,
    edits_seen: Cell<Option<u64>>,
}

impl<'a> Analyses<'a> {
    pub(super) fn manager(&self) -> *mut c_void {
        let (edits, Analyses { cache, manager, .. }) = (scope::edits(), self);
        if self.edits_seen.replace(Some(edits)) != Some(edits)
            && cache.edits_seen.borrow_mut().insert(self.function.raw(), edits).unwrap_or(cache.edits_at_start) != edits
        {
            assert!(!self.function.is_declaration());
            unsafe { np_outdate(manager.0.as_ptr(), self.function.raw()) };
        }
        manager.0.as_ptr()
    }

    fn own(&self, inst: Inst) -> LLVMValueRef {
        assert!(inst.function() == self.function);
        inst.raw()
    }

    /// In a block that is not, a value may be computed from itself.
    pub fn is_reachable(&self, block: Block) -> bool {
        assert!(block.function() == self.function);
        unsafe { np_is_reachable(self.manager(), block.0) }
    }

    /// Whether every way to `second` leads through `first`.
    pub fn dominates(&self, first: Block, second: Block) -> bool {
        assert!(first.function() == self.function && second.function() == self.function);
        unsafe { np_dominates(self.manager(), first.0, second.0) }
    }

    pub fn assume_holds_at(&self, assume: Inst, at: Inst) -> bool {
        unsafe { np_assume_holds_at(self.manager(), self.own(assume), self.own(at)) }
    }

    /// The least and the greatest that a scalar integer can be at an instruction, each rounded to a double.
    pub fn integer_range(&self, value: Value, sign: Signedness, at: Inst) -> (f64, f64) {
        assert!(value.ty().int_width().is_some());
        let (mut low, mut high) = (0.0, 0.0);
        unsafe { np_integer_range(self.manager(), value.raw(), sign.is_signed(), self.own(at), &mut low, &mut high) };
        (low, high)
    }

    /// Whether `writer` may change what a load, a store or an atomic accesses, in any trip of any loop.
    pub fn may_write_to(&self, writer: Inst, access: Inst) -> bool {
        assert!(access.accessed_pointer().is_some());
        unsafe { np_may_write_to(self.manager(), self.own(writer), self.own(access)) }
    }

    /// The parameters and instructions that differ between threads, given those that do so by themselves. A terminator is
    /// among them if threads may part there.
    pub fn spread_divergence(&self, is_source: impl Fn(Value) -> bool) -> HashSet<Value<'a>> {
        let function = self.function;
        let values: Vec<_> =
            function.parameters().into_iter().chain(function.instructions().map(Value::from)).collect();
        let mut varies: Vec<_> = values.iter().map(|&value| is_source(value)).collect();
        unsafe {
            np_spread_divergence(self.manager(), function.raw(), values.as_ptr(), varies.as_mut_ptr(), values.len())
        };
        values.into_iter().zip(varies).filter_map(|(value, varies)| varies.then_some(value)).collect()
    }
}

impl Inst<'_> {
    /// Whether it only computes a value, and may run on any operands.
    pub fn is_harmless(self) -> bool {
        unsafe { np_is_harmless(self.raw()) }
    }
}

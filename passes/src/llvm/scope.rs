//! How long handles live, and what happens to the things that are erased meanwhile.
//!
//! A handle is `Copy`, so erasing through one leaves its copies behind. What is erased is therefore only taken out of
//! the module, and is freed when no handle can be left: as the last scope of the thread closes.

use super::sys::prelude::LLVMValueRef;
use super::{Builder, Module, Value};
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

unsafe extern "C" {
    fn np_detach(value: LLVMValueRef);
    fn np_is_detached(value: LLVMValueRef) -> bool;
    fn np_free_detached(value: LLVMValueRef);
}

/// What makes a handle borrow its [`Scope`].
pub(super) type Scoped<'m> = PhantomData<&'m ()>;

thread_local! {
    static OPEN_SCOPES: Cell<usize> = const { Cell::new(0) };
    static EDITS: Cell<u64> = const { Cell::new(0) };
    static ERASED: RefCell<Vec<LLVMValueRef>> = const { RefCell::new(Vec::new()) };
    static BUILDERS: RefCell<Vec<Rc<Builder>>> = const { RefCell::new(Vec::new()) };
}

/// The source of all handles into a module. None outlives it, and it does not outlive the module. Scopes that are open
/// at once must be on modules of one context.
pub struct Scope<'a, 'context>(&'a inkwell::module::Module<'context>);

impl<'a, 'context> Scope<'a, 'context> {
    pub fn open(module: &'a inkwell::module::Module<'context>) -> Self {
        OPEN_SCOPES.set(OPEN_SCOPES.get() + 1);
        Scope(module)
    }

    pub fn module(&self) -> Module<'_> {
        Module::wrap(self.0.as_mut_ptr())
    }
}

impl Drop for Scope<'_, '_> {
    fn drop(&mut self) {
        OPEN_SCOPES.set(OPEN_SCOPES.get() - 1);
        if OPEN_SCOPES.get() == 0 {
            BUILDERS.take();
            // SAFETY: each was detached once, no handle is left, and our module keeps their context alive.
            ERASED.take().into_iter().for_each(|value| unsafe { np_free_detached(value) });
        }
    }
}

/// Keeps a builder for as long as handles live, so that an expression lives as long as any other handle.
pub(super) fn keep<'m>(builder: Builder, _: Value<'m>) -> &'m Builder {
    let builder = Rc::new(builder);
    let address = Rc::as_ptr(&builder);
    BUILDERS.with_borrow_mut(|all| all.push(builder));
    // SAFETY: the handle shows that a scope is open for `'m`, and builders are dropped only when none is.
    unsafe { &*address }
}

/// Counts a change to some function's code, after which analyses are made again.
pub(super) fn note_edit() {
    EDITS.set(EDITS.get() + 1);
}

pub(super) fn edits() -> u64 {
    EDITS.get()
}

impl Value<'_> {
    /// The pointer, for anything that looks past the value's own fields. Using what was erased is an internal error.
    pub(super) fn raw(self) -> LLVMValueRef {
        assert!(!self.is_erased(), "a handle is used after it was erased");
        self.0
    }

    pub(super) fn is_erased(self) -> bool {
        // SAFETY: an erased value is not freed while this handle lives.
        unsafe { np_is_detached(self.0) }
    }

    /// Takes an instruction or a symbol that nothing uses out of its module.
    pub(super) fn detach(self) {
        assert!(!self.is_used() && (self.as_inst().is_some() || self.as_global().is_some()));
        note_edit();
        // SAFETY: `raw` has checked that it is still attached.
        unsafe { np_detach(self.raw()) };
        ERASED.with_borrow_mut(|all| all.push(self.0));
    }
}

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
        self.detach_for_good();
        ERASED.with_borrow_mut(|all| all.push(self.0));
    }

    /// The same, but it is never freed, so nothing else gets its address.
    pub(super) fn detach_for_good(self) {
        assert!(!self.is_used() && (self.as_inst().is_some() || self.as_global().is_some()));
        note_edit();
        // SAFETY: `raw` has checked that it is still attached.
        unsafe { np_detach(self.raw()) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::llvm::{AnalysisCache, Function, Inst, Optimizer};
    use inkwell::context::Context;
    use inkwell::memory_buffer::MemoryBuffer;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    #[link(name = "LLVM")]
    unsafe extern "C" {}

    const SOURCE: &str = "define i32 @f(i32 %x) {
                            %unused = add i32 %x, 1
                            %twice = add i32 %x, %x
                            ret i32 %twice
                          }\0";

    /// Runs a test on that function and its instructions, and gives the module's text afterwards.
    fn with_function(test: impl for<'m> FnOnce(Function<'m>, [Inst<'m>; 3])) -> String {
        let context = Context::create();
        let module =
            context.create_module_from_ir(MemoryBuffer::create_from_memory_range_copy(SOURCE.as_bytes(), "")).unwrap();
        let scope = Scope::open(&module);
        let function = scope.module().function("f").unwrap();
        test(function, function.instructions().collect::<Vec<_>>().try_into().unwrap());
        drop(scope);
        module.verify().unwrap();
        module.to_string()
    }

    fn is_refused<T>(action: impl FnOnce() -> T) -> bool {
        catch_unwind(AssertUnwindSafe(action)).is_err()
    }

    #[test]
    fn erasing_ends_every_copy_of_a_handle() {
        let text = with_function(|function, [unused, twice, last]| {
            let (copy, builder) = (unused, Builder::before(unused));
            unused.erase();
            assert!(is_refused(|| copy.block()) && is_refused(|| copy.operand(0)) && is_refused(|| copy.erase()));
            assert!(is_refused(|| last.set_operand(0, copy)) && is_refused(|| twice.replace_uses(copy)));
            assert!(is_refused(|| Builder::before(last).expr(copy)) && is_refused(|| builder.expr(twice) + 1));
            assert!(is_refused(|| twice.erase()), "it is still used");
            assert_eq!(function.instructions().collect::<Vec<_>>(), [twice, last]);
        });
        assert!(text.contains("ret i32 %twice") && !text.contains("unused"), "{text}");
    }

    #[test]
    fn an_erased_function_gives_up_its_name_at_once() {
        let text = with_function(|function, _| {
            let (module, ty) = (function.module(), function.value_type());
            assert!(function.erase_if_unused() && is_refused(|| function.module()));
            assert_eq!(module.add_function("f", ty).name(), "f");
        });
        assert!(text.contains("declare i32 @f(i32)"), "{text}");
    }

    #[test]
    fn an_instruction_of_the_wrong_types_is_never_built() {
        with_function(|function, [_, twice, last]| {
            let (integer, float) = (Builder::before(last).expr(twice), function.module().float());
            assert!(is_refused(|| integer.binary(crate::llvm::Binary::FAdd, integer)));
            assert!(is_refused(|| integer.cast(crate::llvm::Cast::FPExt, float)));
            assert!(is_refused(|| integer.load(float)) && is_refused(|| integer.part(0)));
            assert!(is_refused(|| integer.select(integer, 0)));
            assert_eq!(function.instructions().count(), 3);
        });
    }

    #[test]
    fn analyses_follow_an_edit_and_formulas_end_with_it() {
        with_function(|function, [_, twice, last]| {
            let cache = AnalysisCache::new(function.module(), None);
            let analyses = cache.of(function, || Optimizer::new(function.module(), ""));
            let formula = analyses.formula_of(*twice).unwrap();
            assert_eq!(analyses.loops().count(), 0);
            let builder = Builder::before(last);
            builder.repeat_while([builder.i32(0)], |[trip]| trip.slt(5), |[trip]| [trip + 1]);
            assert_eq!(analyses.loops().map(|it| it.exact_trips()).collect::<Vec<_>>(), [Some(6)]);
            assert!(is_refused(|| formula.form()));
        });
    }
}

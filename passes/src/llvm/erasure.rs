//! Erases instructions and symbols. That ends every copy of their handles; `scope` says how.

use super::sys::{core::*, prelude::*};
use super::{Global, Inst, Module, Opcode, Value};

// SAFETY: each call below is given a handle of the kind that it takes, which `raw` has found to be in its module.
unsafe extern "C" {
    fn np_bypass_invoke(invoke: LLVMValueRef);
    fn np_is_trivially_dead(inst: LLVMValueRef) -> bool;
    fn np_salvage_debug_information(inst: LLVMValueRef);
    fn np_remove_dead_constant_users(global: LLVMValueRef);
}

impl<'m> Inst<'m> {
    /// Erases an instruction that nothing uses. An invoke leaves a branch to its normal destination.
    pub fn erase(self) {
        if self.opcode() == Opcode::Invoke {
            unsafe { np_bypass_invoke(self.raw()) };
        }
        self.detach();
    }

    /// Erases the instruction and gives its uses to `value`.
    pub fn replace(self, value: impl Into<Value<'m>>) {
        if self.is_used() {
            self.replace_uses(value);
        }
        self.erase();
    }
}

impl Value<'_> {
    /// Erases an unused instruction that has no effect, and then its operands likewise. It may have gone that way.
    pub fn erase_if_dead(self) {
        let mut pending = vec![self];
        while let Some(value) = pending.pop() {
            let inst = value.as_inst().filter(|inst| !inst.is_erased());
            if let Some(dead) = inst.filter(|inst| unsafe { np_is_trivially_dead(inst.raw()) }) {
                unsafe { np_salvage_debug_information(dead.raw()) };
                pending.extend(dead.operands());
                dead.erase();
            }
        }
    }
}

impl Global<'_> {
    /// Erases a symbol that only dead constants use.
    pub fn erase(self) {
        unsafe { np_remove_dead_constant_users(self.raw()) };
        self.detach();
    }

    /// Erases what `move_to_signature` leaves. An old back end remembers annotations by address, and would take the
    /// next function that is allocated there for a kernel.
    pub fn erase_moved(self) {
        unsafe { np_remove_dead_constant_users(self.raw()) };
        if super::READS_LATE_LAUNCH_PROPERTIES { self.detach() } else { self.detach_for_good() }
    }

    /// Erases a function or a variable if nothing uses it, and says whether it did.
    pub fn erase_if_unused(self) -> bool {
        unsafe { np_remove_dead_constant_users(self.raw()) };
        let is_unused = !self.is_used() && (self.is(LLVMIsAFunction) || self.is(LLVMIsAGlobalVariable));
        if is_unused {
            self.detach();
        }
        is_unused
    }
}

impl Module<'_> {
    /// Erases symbols that only use one another.
    pub fn erase_together(self, symbols: &[Global]) {
        for symbol in symbols {
            unsafe { np_remove_dead_constant_users(symbol.raw()) };
            symbol.replace_uses(symbol.ty().poison());
            symbol.erase();
        }
    }

    /// Erases every function, variable and alias.
    pub fn discard_contents(self) {
        self.erase_together(&self.symbols().collect::<Vec<_>>());
    }
}

//! A pass builder and analysis managers of our own, for when the host's are not to be had.

use super::sys::prelude::*;
use super::{AnalysisManager, Module, PassBuilder, c_string, scope};
use inkwell::targets::{InitializationConfig, Target};
use std::ffi::{c_char, c_void};
use std::ptr::NonNull;
use std::sync::Once;

// SAFETY: an `Optimizer` owns the one that the shim made, and what it hands out borrows it.
unsafe extern "C" {
    fn np_optimizer_new(module: LLVMModuleRef, cpu: *const c_char) -> NonNull<c_void>;
    fn np_optimizer_free(optimizer: *mut c_void);
    fn np_optimizer_builder(optimizer: *mut c_void) -> NonNull<c_void>;
    fn np_optimizer_analyses(optimizer: *mut c_void) -> NonNull<c_void>;
    fn np_run_default_pipeline(optimizer: *mut c_void, module: LLVMModuleRef);
}

pub struct Optimizer(NonNull<c_void>);

impl Optimizer {
    /// `cpu` is LLVM's name for the architecture, or empty.
    pub fn new(module: Module, cpu: &str) -> Self {
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| Target::initialize_nvptx(&InitializationConfig::default()));
        Optimizer(unsafe { np_optimizer_new(module.0, c_string(cpu).as_ptr()) })
    }

    pub(super) fn raw(&self) -> *mut c_void {
        self.0.as_ptr()
    }

    pub(super) fn analyses(&self) -> AnalysisManager<'_> {
        unsafe { AnalysisManager::from_raw(np_optimizer_analyses(self.raw())) }
    }

    /// Runs `default<O3>`, with whatever `extend` adds to it. It ends all handles but the module's.
    pub fn run_default_pipeline<'p>(self, module: Module, extend: impl FnOnce(&PassBuilder<'p>)) {
        // SAFETY: what `extend` registers is dropped with `self`, within this call and so within `'p`.
        extend(&unsafe { PassBuilder::from_raw(np_optimizer_builder(self.raw())) });
        scope::note_edit();
        unsafe { np_run_default_pipeline(self.raw(), module.0) }
    }
}

impl Drop for Optimizer {
    fn drop(&mut self) {
        unsafe { np_optimizer_free(self.raw()) }
    }
}

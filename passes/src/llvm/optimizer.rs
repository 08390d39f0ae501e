//! Runs LLVM's own passes.

use super::sys::{error::LLVMErrorRef, prelude::*};
use super::{Function, Module, c_string, take_error};
use inkwell::targets::{InitializationConfig, Target};
use std::ffi::{c_char, c_void};
use std::sync::Once;

/// A place in LLVM's default pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Point {
    /// Before any optimisation.
    Start,
    /// After inlining and simplification; before vectorisation, unrolling and the last clean-up.
    Middle,
    /// Just before code generation.
    Last,
}

/// A call from one of LLVM's default pipelines.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Hook {
    pub point: Point,
    /// False at `-O0`.
    pub optimize: bool,
    /// Whether an LTO link is still to come.
    pub before_link: bool,
    /// Whether this is ThinLTO, before the link or after it, when the module is still one of several.
    pub thin: bool,
}

type RawCallback = unsafe extern "C" fn(*mut c_void, Hook) -> bool;

unsafe extern "C" {
    fn np_declare_libm(name: *const c_char, device_name: *const c_char);
    fn np_optimize(module: LLVMModuleRef, cpu: *const c_char, feeds_libm: bool, run: RawCallback, state: *mut c_void);
    fn np_run_function_passes(
        functions: *const LLVMValueRef,
        count: usize,
        cpu: *const c_char,
        pipeline: *const c_char,
    ) -> LLVMErrorRef;
}

/// Sets which C functions TargetLibraryInfo is fed, and their names on the device. Only the first call counts.
pub fn declare_libm(names: impl Iterator<Item = (String, String)>) {
    static DECLARED: Once = Once::new();
    DECLARED.call_once(|| {
        for (name, device_name) in names {
            unsafe { np_declare_libm(c_string(&name).as_ptr(), c_string(&device_name).as_ptr()) }
        }
    });
}

fn register_nvptx() {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| Target::initialize_nvptx(&InitializationConfig::default()));
}

impl Module {
    /// Runs `default<O3>` for a processor. `at_hook` returns whether it changed the module, and must not panic.
    pub fn optimize<F: FnMut(Hook) -> bool>(self, cpu: &str, feeds_libm: bool, mut at_hook: F) {
        unsafe extern "C" fn call<F: FnMut(Hook) -> bool>(state: *mut c_void, hook: Hook) -> bool {
            unsafe { (*state.cast::<F>())(hook) }
        }
        register_nvptx();
        unsafe { np_optimize(self.0, c_string(cpu).as_ptr(), feeds_libm, call::<F>, (&raw mut at_hook).cast()) }
    }

    /// Runs a function pipeline such as `sroa,simplifycfg` on some of this module's definitions, `optnone` ones aside.
    pub fn run_function_passes(self, functions: &[Function], cpu: &str, pipeline: &str) {
        assert!(functions.iter().all(|function| !function.is_declaration() && function.module() == self));
        if functions.is_empty() {
            return;
        }
        register_nvptx();
        let raw: Vec<_> = functions.iter().map(|function| function.raw()).collect();
        let (cpu, pipeline) = (c_string(cpu), c_string(pipeline));
        unsafe { take_error(np_run_function_passes(raw.as_ptr(), raw.len(), cpu.as_ptr(), pipeline.as_ptr())) }
            .expect("our pipelines name only LLVM's passes");
    }
}

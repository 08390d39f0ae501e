//! The plugin's entry point, and the C side of the calls that `register.cpp` makes.
#![allow(unsafe_code)]

use nvptx_passes::inkwell::{llvm_sys::prelude::LLVMModuleRef, module::Module};
use nvptx_passes::{Hook, LLVM_VERSION, Pass};
use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::sync::LazyLock;

type Text = *const c_char;

#[repr(C)]
struct Callbacks {
    is_ours: unsafe extern "C" fn(Text) -> bool,
    feeds_libm: unsafe extern "C" fn(Text, Text) -> bool,
    run_element: unsafe extern "C" fn(LLVMModuleRef, Text, Text) -> bool,
    run_hook: unsafe extern "C" fn(LLVMModuleRef, Text, Hook) -> bool,
    run_for_machine: unsafe extern "C" fn(LLVMModuleRef, Text, Text, Text, bool) -> bool,
}

static CALLBACKS: Callbacks = Callbacks { is_ours, feeds_libm, run_element, run_hook, run_for_machine };

/// `llvm::PassPluginLibraryInfo`.
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: Text,
    version: Text,
    register: unsafe extern "C" fn(*mut c_void),
    #[cfg(feature = "llvm22")]
    before_code_generation: unsafe extern "C" fn(LLVMModuleRef, *mut c_void, c_int, *mut c_void) -> bool,
}

unsafe extern "C" {
    fn np_register(pass_builder: *mut c_void, callbacks: &'static Callbacks);
    fn np_before_code_generation(module: LLVMModuleRef, machine: *mut c_void, callbacks: &'static Callbacks) -> bool;
}

// In Rust because a cdylib exports only Rust's symbols.
#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    // The caller's idea of this struct differs too, so there is no safe way back.
    if !np_check_llvm_version() {
        std::process::exit(1);
    }
    PluginInfo {
        api_version: if LLVM_VERSION >= 22 { 2 } else { 1 },
        name: c"nvptx-passes".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register,
        #[cfg(feature = "llvm22")]
        before_code_generation,
    }
}

/// Says once what is wrong, as the library is loaded: the host may stop at our options before it asks for the plugin.
#[unsafe(no_mangle)]
extern "C" fn np_check_llvm_version() -> bool {
    static IS_RIGHT: LazyLock<bool> =
        LazyLock::new(|| nvptx_passes::check_llvm_version().inspect_err(|fault| eprintln!("{fault}")).is_ok());
    *IS_RIGHT
}

unsafe extern "C" fn register(pass_builder: *mut c_void) {
    unsafe { np_register(pass_builder, &CALLBACKS) }
}

#[cfg_attr(not(feature = "llvm22"), expect(dead_code, reason = "older hosts have no such callback"))]
unsafe extern "C" fn before_code_generation(
    module: LLVMModuleRef,
    machine: *mut c_void,
    _: c_int,
    _: *mut c_void,
) -> bool {
    unsafe { np_before_code_generation(module, machine, &CALLBACKS) }
}

unsafe fn text<'a>(text: Text) -> Cow<'a, str> {
    unsafe { CStr::from_ptr(text) }.to_string_lossy()
}

/// The host keeps its module.
unsafe fn borrow<'a>(module: LLVMModuleRef) -> ManuallyDrop<Module<'a>> {
    ManuallyDrop::new(unsafe { Module::new(module) })
}

unsafe extern "C" fn is_ours(element: Text) -> bool {
    Pass::with_parameters(&unsafe { text(element) }).is_some()
}

unsafe extern "C" fn feeds_libm(flags: Text, element: Text) -> bool {
    unsafe { crate::feeds_libm(&text(flags), &text(element)) }
}

unsafe extern "C" fn run_element(module: LLVMModuleRef, flags: Text, element: Text) -> bool {
    unsafe { crate::run_element(&borrow(module), &text(flags), &text(element)) }
}

unsafe extern "C" fn run_hook(module: LLVMModuleRef, flags: Text, hook: Hook) -> bool {
    unsafe { crate::run_hook(&borrow(module), &text(flags), hook) }
}

unsafe extern "C" fn run_for_machine(
    module: LLVMModuleRef,
    flags: Text,
    cpu: Text,
    features: Text,
    optimize: bool,
) -> bool {
    unsafe { crate::run_for_machine(&borrow(module), &text(flags), &text(cpu), &text(features), optimize) }
}

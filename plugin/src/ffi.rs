//! The plugin's entry point, and the calls to and from `host.cpp`.
#![allow(unsafe_code)]

use crate::Machine;
use nvptx_passes::inkwell::llvm_sys::{core::LLVMDisposeMessage, prelude::LLVMModuleRef};
use nvptx_passes::inkwell::module::Module;
use nvptx_passes::{LLVM_VERSION, PassBuilder};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::LazyLock;

type Text = *const c_char;

/// `llvm::PassPluginLibraryInfo`.
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: Text,
    version: Text,
    register: unsafe extern "C" fn(NonNull<c_void>),
    #[cfg(feature = "llvm22")]
    before_code_generation: unsafe extern "C" fn(LLVMModuleRef, *mut c_void, c_int, *mut c_void) -> bool,
}

// SAFETY: the host passes its own live objects, and each string is a new message that `take` disposes of.
unsafe extern "C" {
    fn np_flags() -> *mut c_char;
    fn np_machine_triple(machine: *mut c_void) -> *mut c_char;
    fn np_machine_cpu(machine: *mut c_void) -> *mut c_char;
    fn np_machine_features(machine: *mut c_void) -> *mut c_char;
    fn np_machine_optimizes(machine: *mut c_void) -> bool;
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

unsafe extern "C" fn register(pass_builder: NonNull<c_void>) {
    crate::register(&unsafe { PassBuilder::from_raw(pass_builder) });
}

#[cfg_attr(not(feature = "llvm22"), expect(dead_code, reason = "older hosts have no such callback"))]
unsafe extern "C" fn before_code_generation(module: LLVMModuleRef, raw: *mut c_void, _: c_int, _: *mut c_void) -> bool {
    let [triple, cpu, features] =
        unsafe { [np_machine_triple(raw), np_machine_cpu(raw), np_machine_features(raw)].map(|it| take(it)) };
    let machine = Machine { triple, cpu, features, optimize: unsafe { np_machine_optimizes(raw) } };
    // The host keeps its module.
    crate::before_code_generation(&ManuallyDrop::new(unsafe { Module::new(module) }), &machine)
}

/// The text of the host's `-nvptx-passes=` options.
pub fn flags() -> String {
    unsafe { take(np_flags()) }
}

unsafe fn take(message: *mut c_char) -> String {
    let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
    unsafe { LLVMDisposeMessage(message) };
    text
}

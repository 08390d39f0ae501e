//! The functions that `include/nvptx_passes.h` declares and documents.
#![allow(unsafe_code)]

mod callback;
mod pipeline;

use callback::Callback;
use nvptx_passes::inkwell::{llvm_sys::prelude::LLVMModuleRef, module::Module};
use nvptx_passes::{Diagnostic, LLVM_VERSION, Report};
use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;

#[repr(C)]
enum Status {
    Unchanged = 0,
    Changed = 1,
    Failed = -1,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvptx_passes_run(
    module: LLVMModuleRef,
    pipeline: *const c_char,
    callback: Option<Callback>,
    user_data: *mut c_void,
) -> Status {
    // These faults leave no context that can be reached.
    let refuse = |fault: Diagnostic| {
        match callback {
            Some(callback) => unsafe { callback::deliver(&fault.into(), callback, user_data) },
            None => eprintln!("{fault}"),
        }
        Status::Failed
    };
    if let Err(fault) = nvptx_passes::check_llvm_version() {
        return refuse(*fault);
    }
    if module.is_null() || pipeline.is_null() {
        return refuse(Diagnostic::error("nvptx_passes_run was given a null pointer", "pass a module and a pipeline"));
    }
    // The caller keeps its module.
    let module = ManuallyDrop::new(unsafe { Module::new(module) });
    let mut changed = false;
    for report in pipeline::run(&module, &unsafe { CStr::from_ptr(pipeline) }.to_string_lossy()) {
        match callback {
            Some(callback) => unsafe { callback::deliver(&report, callback, user_data) },
            None => Report::emit(&report, &module),
        }
        if report.has_errors() {
            return Status::Failed;
        }
        changed |= report.changed;
    }
    if changed { Status::Changed } else { Status::Unchanged }
}

#[unsafe(no_mangle)]
extern "C" fn nvptx_passes_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
extern "C" fn nvptx_passes_llvm_version() -> u32 {
    LLVM_VERSION
}

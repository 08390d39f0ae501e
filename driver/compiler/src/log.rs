//! The diagnostics of the compilation on this thread. LLVM's own handler would print them, and exit at an error.

use crate::{Context, Diagnostic, Refusal, Severity};
use nvptx_passes::inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use nvptx_passes::inkwell::llvm_sys::{LLVMDiagnosticSeverity, core};
use std::cell::RefCell;
use std::ffi::{CStr, c_void};

thread_local! {
    static LOG: RefCell<Vec<Diagnostic>> = const { RefCell::new(Vec::new()) };
}

pub fn record(diagnostic: Diagnostic) {
    LOG.with_borrow_mut(|log| log.push(diagnostic));
}

/// Records an error, and gives the refusal for it.
pub fn refuse(refusal: Refusal) -> impl Fn(Box<Diagnostic>) -> Refusal {
    move |error| {
        record(*error);
        refusal
    }
}

pub fn has_errors() -> bool {
    LOG.with_borrow(|log| log.iter().any(|diagnostic| diagnostic.severity == Severity::Error))
}

pub fn take() -> Vec<Diagnostic> {
    LOG.take()
}

/// Records LLVM's errors and warnings from now on.
pub fn listen_to(context: &Context) {
    // SAFETY: the context is live, and the handler reads no state through its pointer.
    unsafe { core::LLVMContextSetDiagnosticHandler(context.raw(), Some(on_diagnostic), std::ptr::null_mut()) }
}

extern "C" fn on_diagnostic(info: LLVMDiagnosticInfoRef, _: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic.
    let severity = match unsafe { core::LLVMGetDiagInfoSeverity(info) } {
        LLVMDiagnosticSeverity::LLVMDSError => Severity::Error,
        LLVMDiagnosticSeverity::LLVMDSWarning => Severity::Warning,
        _ => return,
    };
    // SAFETY: the description is a C string that is ours to free, and it is copied first.
    let message = unsafe {
        let description = core::LLVMGetDiagInfoDescription(info);
        let message = CStr::from_ptr(description).to_string_lossy().trim_end().to_owned();
        core::LLVMDisposeMessage(description);
        message
    };
    let mut diagnostic = from_llvm(&message);
    diagnostic.severity = severity;
    record(diagnostic);
}

/// An error in LLVM's own words.
pub fn from_llvm(message: &str) -> Diagnostic {
    Diagnostic::error(message.trim_end(), "this message is LLVM's; `nvptx-verify-sm` explains what a target lacks")
}

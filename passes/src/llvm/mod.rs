//! The one place that touches LLVM's raw API.
//!
//! inkwell's typed values panic on IR they do not model, and a pass meets any IR. These handles accept all of it and
//! answer with `Option`. Every `unsafe` block rests on three things, and on what its file adds:
//!
//! - A handle points to a live object. It borrows a [`Scope`], and what is erased is not freed before that closes. The
//!   utilities in `transforms` are the one exception, and say which handles they end.
//! - A handle has the kind that its type names, and a wrapper asserts whatever else LLVM takes for granted.
//! - `Value` and `Type` are transparent, so a slice of them is an array of LLVM's pointers.
#![allow(unsafe_code)]

mod analyses;
mod annotations;
mod atomics;
mod attributes;
mod block;
mod builder;
mod constants;
mod control_flow;
mod debug;
mod erasure;
mod evolution;
mod expr;
mod function;
mod global;
mod host;
mod inst;
mod loops;
mod memory;
mod metadata;
mod module;
mod opcodes;
mod optimizer;
mod pass_builder;
mod scope;
mod symbols;
mod sys;
mod transforms;
mod types;
mod value;
mod version;
mod version_gaps;

pub use analyses::{Analyses, AnalysisCache, AnalysisManager};
pub use atomics::{Ordering, Synchronisation, Update};
pub use attributes::Indirect;
pub use block::Block;
pub use builder::Builder;
pub use debug::{Frame, Location, demangle};
pub use evolution::{Form, Formula};
pub use expr::{Expr, Operand};
pub use function::Function;
pub use global::Global;
pub use host::Message;
pub use inkwell::module::Linkage;
pub use inkwell::values::InstructionOpcode as Opcode;
pub use inkwell::{FloatPredicate, IntPredicate};
pub use inst::{FastMath, Inst};
pub use loops::{CLOSE_LOOPS, Loop};
pub use memory::alignment_at;
pub use module::Module;
pub use opcodes::{Binary, Cast, Extreme, Signedness};
pub use optimizer::Optimizer;
pub use pass_builder::{Extension, ExtensionPoint, LtoPhase, PassBuilder, declare_libm};
pub use scope::Scope;
pub use transforms::{Remainder, Unrolling};
pub use types::{Type, TypeKind};
pub use value::Value;
pub use version::{LLVM_VERSION, running_version};
pub use version_gaps::{
    EXCHANGES_KEEP_SCOPE, JUMP_TABLES_HEED_PTX, NAMES_LTO_PHASES, NARROWS_PAIRS, PASSES_BYTE_PAIRS,
    PASSES_UNEVEN_VECTORS, PASSES_VARIADICS_IN_A_BUFFER, READS_LATE_LAUNCH_PROPERTIES, SUBTRACTS_SHORT_PAIRS, StandIn,
    UPDATES_VECTORS,
};

use std::ffi::{CStr, CString, c_char};

/// The name of a value that needs none.
const UNNAMED: *const c_char = c"".as_ptr();

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

// SAFETY: each function below is given what LLVM has just returned, and a list is walked with its own accessor.

/// Copies bytes that LLVM owns.
unsafe fn copy_bytes(start: *const c_char, length: usize) -> Vec<u8> {
    if start.is_null() { Vec::new() } else { unsafe { std::slice::from_raw_parts(start.cast(), length) }.to_vec() }
}

/// Copies text that LLVM owns.
unsafe fn copy_text(start: *const c_char, length: usize) -> String {
    let bytes = unsafe { copy_bytes(start, length) };
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Text that lives as long as LLVM does.
unsafe fn literal(text: *const c_char) -> &'static str {
    unsafe { CStr::from_ptr(text) }.to_str().unwrap_or_default()
}

/// Takes over a string that LLVM allocated.
unsafe fn take_message(message: *mut c_char) -> String {
    let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
    unsafe { sys::core::LLVMDisposeMessage(message) };
    text
}

unsafe fn take_error(error: sys::error::LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    unsafe {
        let message = sys::error::LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        sys::error::LLVMDisposeErrorMessage(message);
        Err(text)
    }
}

/// Walks one of LLVM's linked lists. The successor is read first, so the current item may be erased.
fn walk<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> impl Iterator<Item = *mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), move |&item| present(unsafe { next(item) }))
}

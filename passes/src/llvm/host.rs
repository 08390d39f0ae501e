//! Messages to the compiler that loaded us.

use super::sys::prelude::*;
use super::{Function, Inst, Location, Module, c_string};
use std::ffi::{CStr, c_char};

#[repr(C)]
struct RawMessage {
    body: *const c_char,
    with_location: *const c_char,
    file: *const c_char,
    directory: *const c_char,
    line: u32,
    column: u32,
    function: LLVMValueRef,
    is_error: bool,
    as_inline_assembly: bool,
}

// SAFETY: a message's strings outlive the call, and a remark's pass name is static, since LLVM keeps it.
unsafe extern "C" {
    fn np_diagnose(module: LLVMModuleRef, message: *const RawMessage, more_follow: bool);
    fn np_host_has_errors(module: LLVMModuleRef) -> bool;
    fn np_wants_remarks(module: LLVMModuleRef, pass: *const c_char) -> bool;
    fn np_remark(at: LLVMValueRef, pass: *const c_char, missed: bool, depth: usize, text: *const c_char);
}

pub struct Message<'a> {
    pub is_error: bool,
    pub body: &'a str,
    pub location: Option<&'a Location>,
    pub function: Option<Function<'a>>,
}

impl Module<'_> {
    /// Reports through the context's handler. A host without one exits at an error, unless `more_follow`.
    pub fn diagnose(self, message: &Message, more_follow: bool) {
        let Message { is_error, body, location, function } = *message;
        let with_location = c_string(&location.map_or(body.to_owned(), |at| format!("{at}: {body}")));
        let (body, file) = (c_string(body), c_string(location.map_or("", |at| &at.file)));
        let directory = c_string(location.map_or("", |at| &at.directory));
        let raw = RawMessage {
            body: body.as_ptr(),
            with_location: with_location.as_ptr(),
            file: file.as_ptr(),
            directory: directory.as_ptr(),
            line: location.map_or(0, |at| at.line),
            column: location.map_or(0, |at| at.column),
            function: function.map_or(std::ptr::null_mut(), |function| function.raw()),
            is_error,
            // rustc drops kinds that it does not know, and takes every DiagnosticInfoUnsupported for an error.
            as_inline_assembly: self.producers().any(|producer| producer.starts_with("rustc ")),
        };
        unsafe { np_diagnose(self.0, &raw, more_follow) }
    }

    pub fn host_has_errors(self) -> bool {
        unsafe { np_host_has_errors(self.0) }
    }

    pub fn wants_remarks(self, pass: &CStr) -> bool {
        unsafe { np_wants_remarks(self.0, pass.as_ptr()) }
    }
}

impl Inst<'_> {
    /// `depth` picks the one of its `frames` that the remark points at.
    pub fn remark(self, pass: &'static CStr, missed: bool, depth: usize, text: &str) {
        unsafe { np_remark(self.raw(), pass.as_ptr(), missed, depth, c_string(text).as_ptr()) }
    }
}

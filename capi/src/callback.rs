//! Hands a report to the caller's function.

use nvptx_passes::{Diagnostic, Report, Severity};
use std::ffi::{CString, c_char, c_void};

pub type Callback = unsafe extern "C" fn(*const RawDiagnostic, *mut c_void);

#[repr(C)]
enum Kind {
    Error,
    Warning,
    Output,
}

/// `nvptx_passes_diagnostic`.
#[repr(C)]
pub struct RawDiagnostic {
    kind: Kind,
    text: *const c_char,
    message: *const c_char,
    help: *const c_char,
    function: *const c_char,
    call_chain: *const c_char,
    file: *const c_char,
    line: u32,
    column: u32,
}

pub unsafe fn deliver(report: &Report, callback: Callback, user_data: *mut c_void) {
    let send = |kind, text: &str, details: &Diagnostic| {
        let (file, line, column) = details.location.as_ref().map_or(("", 0, 0), |at| (&at.file, at.line, at.column));
        let [function, call_chain] = [&details.function, &details.call_chain].map(|it| it.as_deref().unwrap_or(""));
        let owned = [text, &details.message, &details.help, function, call_chain, file]
            .map(|text| CString::new(text.replace('\0', "\\0")).unwrap_or_default());
        let [text, message, help, function, call_chain, file] = owned.each_ref().map(|text| text.as_ptr());
        let raw = RawDiagnostic { kind, text, message, help, function, call_chain, file, line, column };
        unsafe { callback(&raw, user_data) }
    };
    if !report.printed.is_empty() {
        send(Kind::Output, &report.printed, &Diagnostic::error("", ""));
    }
    for diagnostic in &report.diagnostics {
        let kind = if diagnostic.severity == Severity::Error { Kind::Error } else { Kind::Warning };
        send(kind, &diagnostic.to_string(), diagnostic);
    }
}

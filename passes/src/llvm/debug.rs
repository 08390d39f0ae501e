//! Source locations and readable names.

use super::sys::{core::*, debuginfo::*, prelude::*};
use super::{Function, Global, Inst, Module, Value, copy_text, take_message, walk};
use std::ffi::c_char;
use std::fmt;

// SAFETY: metadata belongs to the context, and text is copied before anything else is called.
unsafe extern "C" {
    fn np_drop_embedded_sources(module: LLVMModuleRef) -> bool;
    fn np_merge_debug_units(module: LLVMModuleRef) -> bool;
    fn np_drop_locations_with_constants(function: LLVMValueRef) -> bool;
    fn np_demangle(name: *const c_char, length: usize) -> *mut c_char;
    fn np_scope_function_name(scope: LLVMMetadataRef, length: *mut usize) -> *const c_char;
}

/// A place in the user's source. A line or a column that is not known is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: String,
    /// What a relative `file` is relative to.
    pub directory: String,
    pub line: u32,
    pub column: u32,
}

/// A function of the source, and a place in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The mangled name.
    pub function: String,
    pub location: Option<Location>,
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.file)?;
        [self.line, self.column]
            .iter()
            .take_while(|&&number| number != 0)
            .try_for_each(|number| write!(out, ":{number}"))
    }
}

/// Demangles a C++, Rust or D name; any other is returned as it is.
pub fn demangle(name: &str) -> String {
    unsafe { take_message(np_demangle(name.as_ptr().cast(), name.len())) }
}

impl Module<'_> {
    /// Removes the text of source files from its debug information, and says whether there was any.
    pub fn drop_embedded_sources(self) -> bool {
        unsafe { np_drop_embedded_sources(self.0) }
    }

    /// Makes one compile unit of all, if any has full debug information. Says whether there were several.
    pub fn merge_debug_units(self) -> bool {
        unsafe { np_merge_debug_units(self.0) }
    }

    /// Whether its debug information asks for DWARF's tables of names. The C API tells this only in print.
    pub fn has_debug_name_tables(self) -> bool {
        let mut texts = self.named_metadata(c"llvm.dbg.cu").map(|unit| unit.to_string());
        texts.any(|text| text.contains("emissionKind: FullDebug") && !text.contains("nameTableKind: None"))
    }
}

impl Function<'_> {
    /// Makes a variable show as optimised out where working out its value may take a signed constant. Says whether
    /// any did.
    pub fn drop_locations_with_constants(self) -> bool {
        unsafe { np_drop_locations_with_constants(self.raw()) }
    }
}

impl Inst<'_> {
    /// The functions that were inlined to put this instruction here, innermost first, and last the one that holds it.
    pub fn frames(self) -> Vec<Frame> {
        let locations = walk(unsafe { LLVMInstructionGetDebugLoc(self.raw()) }, LLVMDILocationGetInlinedAt);
        let mut frames: Vec<_> = locations.map(|location| unsafe { frame_at(location) }).collect();
        let location = frames.pop().and_then(|outermost| outermost.location);
        frames.push(Frame { function: self.function().name(), location });
        frames
    }
}

unsafe fn frame_at(location: LLVMMetadataRef) -> Frame {
    unsafe {
        let scope = LLVMDILocationGetScope(location);
        let (file, line) = (LLVMDIScopeGetFile(scope), LLVMDILocationGetLine(location));
        let (mut name_length, mut length) = (0, 0);
        Frame {
            function: copy_text(np_scope_function_name(scope, &mut name_length), name_length),
            location: (line != 0 && !file.is_null()).then(|| Location {
                file: copy_text(LLVMDIFileGetFilename(file, &mut length), length as usize),
                directory: copy_text(LLVMDIFileGetDirectory(file, &mut length), length as usize),
                line,
                column: LLVMDILocationGetColumn(location),
            }),
        }
    }
}

impl Global<'_> {
    /// Where a function or a variable is declared.
    pub fn location(self) -> Option<Location> {
        if !self.is(LLVMIsAFunction) && !self.is(LLVMIsAGlobalVariable) {
            return None;
        }
        let (line, mut length) = (unsafe { LLVMGetDebugLocLine(self.raw()) }, 0);
        let file = unsafe { copy_text(LLVMGetDebugLocFilename(self.raw(), &mut length), length as usize) };
        let directory = unsafe { copy_text(LLVMGetDebugLocDirectory(self.raw(), &mut length), length as usize) };
        (line != 0).then_some(Location { file, directory, line, column: 0 })
    }
}

impl Value<'_> {
    pub fn demangled_name(self) -> String {
        demangle(&self.name())
    }
}

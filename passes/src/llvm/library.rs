//! Modules that a pass loads or makes for itself, and links in.

use super::sys::{core::*, prelude::*, target::*};
use super::{Module, UNNAMED, take_error};
use std::ffi::{CString, c_char};
use std::path::Path;

unsafe extern "C" {
    fn np_load_lazily(
        context: LLVMContextRef,
        path: *const c_char,
        loaded: *mut LLVMModuleRef,
    ) -> super::sys::error::LLVMErrorRef;
    fn np_link_needed(into: LLVMModuleRef, from: LLVMModuleRef) -> bool;
}

/// A module that a pass made for itself.
pub struct OwnedModule(Module);

impl Module {
    /// An empty module for the same target.
    pub fn scratch(self) -> OwnedModule {
        self.adopt(unsafe { LLVMModuleCreateWithNameInContext(UNNAMED, self.context()) })
    }

    /// Opens a bitcode library for the same target. Function bodies are read only when they are linked.
    pub fn load_library(self, path: &Path) -> Result<OwnedModule, String> {
        let path = CString::new(path.as_os_str().as_encoded_bytes()).map_err(|error| error.to_string())?;
        let mut loaded = std::ptr::null_mut();
        unsafe { take_error(np_load_lazily(self.context(), path.as_ptr(), &mut loaded)) }?;
        Ok(self.adopt(loaded))
    }

    fn adopt(self, other: LLVMModuleRef) -> OwnedModule {
        unsafe {
            LLVMSetTarget(other, LLVMGetTarget(self.0));
            LLVMSetModuleDataLayout(other, LLVMGetModuleDataLayout(self.0));
        }
        OwnedModule(Module(other))
    }

    /// Links in what this module declares and `library` defines. Handles to those declarations end here.
    #[must_use]
    pub fn link_needed(self, library: OwnedModule) -> bool {
        unsafe { np_link_needed(self.0, std::mem::ManuallyDrop::new(library).0.0) }
    }
}

impl std::ops::Deref for OwnedModule {
    type Target = Module;
    fn deref(&self) -> &Module {
        &self.0
    }
}

impl Drop for OwnedModule {
    fn drop(&mut self) {
        unsafe { LLVMDisposeModule(self.0.0) }
    }
}

//! Modules: their symbols, types and data layout, and loading and linking them.

use super::sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use super::sys::{LLVMUnnamedAddr, core::*, prelude::*, target::*};
use super::{Function, Global, Linkage, Type, UNNAMED, Value, c_string, take_error, walk};
use std::ffi::{CStr, CString, c_char};
use std::path::Path;

unsafe extern "C" {
    fn np_load_lazily(
        context: LLVMContextRef,
        path: *const c_char,
        loaded: *mut LLVMModuleRef,
    ) -> super::sys::error::LLVMErrorRef;
    fn np_link_needed(into: LLVMModuleRef, from: LLVMModuleRef) -> bool;
    fn np_erase_named_metadata(module: LLVMModuleRef);
    fn np_discard_contents(module: LLVMModuleRef);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Module(pub(super) LLVMModuleRef);

/// A module that a pass made for itself.
pub struct OwnedModule(Module);

impl From<&inkwell::module::Module<'_>> for Module {
    fn from(module: &inkwell::module::Module) -> Module {
        Module(module.as_mut_ptr())
    }
}

impl Module {
    /// Whether LLVM's verifier accepts it.
    pub fn is_valid(self) -> bool {
        unsafe {
            LLVMVerifyModule(self.0, LLVMVerifierFailureAction::LLVMReturnStatusAction, std::ptr::null_mut()) == 0
        }
    }

    pub(super) fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetModuleContext(self.0) }
    }

    pub fn triple(self) -> String {
        unsafe { CStr::from_ptr(LLVMGetTarget(self.0)) }.to_string_lossy().into_owned()
    }

    pub fn set_triple(self, triple: &str) {
        unsafe { LLVMSetTarget(self.0, c_string(triple).as_ptr()) }
    }

    /// The value of an integer module flag.
    pub fn flag(self, key: &str) -> Option<i64> {
        let flag = unsafe { LLVMGetModuleFlag(self.0, key.as_ptr().cast(), key.len()) };
        let wrapped = Value::present(flag.cast()).map(|_| unsafe { LLVMMetadataAsValue(self.context(), flag) })?;
        Value(wrapped).is(LLVMIsAValueAsMetadata).then(|| Value(unsafe { LLVMGetOperand(wrapped, 0) }))?.as_int()
    }

    pub fn functions(self) -> impl Iterator<Item = Function> {
        walk(unsafe { LLVMGetFirstFunction(self.0) }, LLVMGetNextFunction).map(Function::wrap)
    }

    pub fn definitions(self) -> impl Iterator<Item = Function> {
        self.functions().filter(|function| !function.is_declaration())
    }

    pub fn variables(self) -> impl Iterator<Item = Global> {
        walk(unsafe { LLVMGetFirstGlobal(self.0) }, LLVMGetNextGlobal).map(|raw| Global(Value(raw)))
    }

    pub fn aliases(self) -> impl Iterator<Item = Global> {
        walk(unsafe { LLVMGetFirstGlobalAlias(self.0) }, LLVMGetNextGlobalAlias).map(|raw| Global(Value(raw)))
    }

    pub fn function(self, name: &str) -> Option<Function> {
        Value::present(unsafe { LLVMGetNamedFunction(self.0, c_string(name).as_ptr()) })?.as_function()
    }

    pub fn variable(self, name: &str) -> Option<Global> {
        Value::present(unsafe { LLVMGetNamedGlobal(self.0, c_string(name).as_ptr()) }).map(Global)
    }

    /// Adds an external declaration. LLVM adds a number if the name is taken.
    pub fn add_function(self, name: &str, ty: Type) -> Function {
        Function::wrap(unsafe { LLVMAddFunction(self.0, c_string(name).as_ptr(), ty.0) })
    }

    /// The function of this name and type, declared if need be. `None` if the name stands for something else.
    pub fn declare(self, name: &str, ty: Type) -> Option<Function> {
        let function = self.function(name).unwrap_or_else(|| self.add_function(name, ty));
        if function.name() != name {
            function.erase_if_unused();
            return None;
        }
        (function.value_type() == ty).then_some(function)
    }

    /// Declares an intrinsic by its base name and overloaded types. `None` if this LLVM lacks it.
    pub fn intrinsic(self, name: &str, overloads: &[Type]) -> Option<Function> {
        let name = super::older::spelling(name);
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        (id != 0).then(|| unsafe {
            let count = if LLVMIntrinsicIsOverloaded(id) == 0 { 0 } else { overloads.len() };
            Function::wrap(LLVMGetIntrinsicDeclaration(self.0, id, overloads.as_ptr().cast_mut().cast(), count))
        })
    }

    /// Adds a private constant in an address space.
    pub fn add_constant(self, name: &str, contents: Value, address_space: u32) -> Global {
        unsafe {
            let raw = LLVMAddGlobalInAddressSpace(self.0, contents.ty().0, c_string(name).as_ptr(), address_space);
            LLVMSetInitializer(raw, contents.0);
            LLVMSetGlobalConstant(raw, 1);
            LLVMSetLinkage(raw, Linkage::LLVMPrivateLinkage);
            LLVMSetUnnamedAddress(raw, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
            Global(Value(raw))
        }
    }

    pub fn void(self) -> Type {
        Type(unsafe { LLVMVoidTypeInContext(self.context()) })
    }

    pub fn int(self, width: u32) -> Type {
        Type(unsafe { LLVMIntTypeInContext(self.context(), width) })
    }

    pub fn half(self) -> Type {
        Type(unsafe { LLVMHalfTypeInContext(self.context()) })
    }

    pub fn bfloat(self) -> Type {
        Type(unsafe { LLVMBFloatTypeInContext(self.context()) })
    }

    pub fn float(self) -> Type {
        Type(unsafe { LLVMFloatTypeInContext(self.context()) })
    }

    pub fn double(self) -> Type {
        Type(unsafe { LLVMDoubleTypeInContext(self.context()) })
    }

    pub fn pointer(self, address_space: u32) -> Type {
        Type(unsafe { LLVMPointerTypeInContext(self.context(), address_space) })
    }

    pub fn structure(self, fields: &[Type]) -> Type {
        Type(unsafe {
            LLVMStructTypeInContext(self.context(), fields.as_ptr().cast_mut().cast(), fields.len() as _, 0)
        })
    }

    /// The bytes that a value of a sized type takes in an array.
    pub fn size_of(self, ty: Type) -> Option<u64> {
        unsafe {
            (LLVMTypeIsSized(ty.0) != 0 && !ty.is_scalable())
                .then(|| LLVMABISizeOfType(LLVMGetModuleDataLayout(self.0), ty.0))
        }
    }

    pub fn align_of(self, ty: Type) -> Option<u32> {
        unsafe { (LLVMTypeIsSized(ty.0) != 0).then(|| LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(self.0), ty.0)) }
    }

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

    /// Erases every function, variable and alias.
    pub fn discard_contents(self) {
        unsafe { np_discard_contents(self.0) }
    }

    pub fn erase_named_metadata(self) {
        unsafe { np_erase_named_metadata(self.0) }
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

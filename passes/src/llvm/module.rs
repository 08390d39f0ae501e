//! Modules and the symbols in them.

use super::scope::Scoped;
use super::sys::analysis::{LLVMVerifierFailureAction::LLVMReturnStatusAction, LLVMVerifyModule};
use super::sys::{LLVMUnnamedAddr, core::*, prelude::*};
use super::{Function, Global, Linkage, Type, Value, c_string, copy_text, walk};
use std::marker::PhantomData;

// SAFETY: the scope borrows the module, and names are C strings that outlive the call.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Module<'m>(pub(super) LLVMModuleRef, Scoped<'m>);

impl Module<'_> {
    pub(super) fn wrap(raw: LLVMModuleRef) -> Self {
        Self(raw, PhantomData)
    }
}

impl<'m> Module<'m> {
    pub(super) fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetModuleContext(self.0) }
    }

    /// Asks LLVM's verifier.
    pub fn is_valid(self) -> bool {
        unsafe { LLVMVerifyModule(self.0, LLVMReturnStatusAction, std::ptr::null_mut()) == 0 }
    }

    pub fn is_for_opencl_driver(self) -> bool {
        unsafe { std::ffi::CStr::from_ptr(LLVMGetTarget(self.0)) }.to_bytes().ends_with(b"nvcl")
    }

    /// True of a module that a front end has just made, and not of one that was read from a file.
    pub fn is_named_after_source(self) -> bool {
        let (mut own, mut source) = (0, 0);
        unsafe {
            copy_text(LLVMGetModuleIdentifier(self.0, &mut own), own)
                == copy_text(LLVMGetSourceFileName(self.0, &mut source), source)
        }
    }

    pub fn functions(self) -> impl Iterator<Item = Function<'m>> {
        walk(unsafe { LLVMGetFirstFunction(self.0) }, LLVMGetNextFunction).map(Function::wrap)
    }

    pub fn definitions(self) -> impl Iterator<Item = Function<'m>> {
        self.functions().filter(|function| !function.is_declaration())
    }

    pub fn variables(self) -> impl Iterator<Item = Global<'m>> {
        walk(unsafe { LLVMGetFirstGlobal(self.0) }, LLVMGetNextGlobal).map(|raw| Global(Value::wrap(raw)))
    }

    pub fn aliases(self) -> impl Iterator<Item = Global<'m>> {
        walk(unsafe { LLVMGetFirstGlobalAlias(self.0) }, LLVMGetNextGlobalAlias).map(|raw| Global(Value::wrap(raw)))
    }

    pub fn function(self, name: &str) -> Option<Function<'m>> {
        Value::present(unsafe { LLVMGetNamedFunction(self.0, c_string(name).as_ptr()) })?.as_function()
    }

    pub fn variable(self, name: &str) -> Option<Global<'m>> {
        Value::present(unsafe { LLVMGetNamedGlobal(self.0, c_string(name).as_ptr()) }).map(Global)
    }

    /// Adds an external declaration. LLVM adds a number if the name is taken.
    pub fn add_function(self, name: &str, ty: Type) -> Function<'m> {
        Function::wrap(unsafe { LLVMAddFunction(self.0, c_string(name).as_ptr(), ty.0) })
    }

    /// The function of this name and type, declared if need be. `None` if the name stands for something else.
    pub fn declare(self, name: &str, ty: Type) -> Option<Function<'m>> {
        let function = self.function(name).unwrap_or_else(|| self.add_function(name, ty));
        if function.name() != name {
            function.erase_if_unused();
            return None;
        }
        (function.value_type() == ty).then_some(function)
    }

    /// Declares an intrinsic by its base name and overloaded types. `None` if this LLVM lacks it.
    pub fn intrinsic(self, name: &str, overloads: &[Type]) -> Option<Function<'m>> {
        let name = super::version_gaps::spelling(name);
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        (id != 0).then(|| unsafe {
            let count = if LLVMIntrinsicIsOverloaded(id) == 0 { 0 } else { overloads.len() };
            Function::wrap(LLVMGetIntrinsicDeclaration(self.0, id, overloads.as_ptr().cast_mut().cast(), count))
        })
    }

    /// Declares an array of bytes of no stated length. LLVM adds a number if the name is taken.
    pub fn add_open_array(self, name: &str, address_space: u32) -> Global<'m> {
        let (ty, name) = (self.int(8).array(0), c_string(name));
        Global(Value::wrap(unsafe { LLVMAddGlobalInAddressSpace(self.0, ty.0, name.as_ptr(), address_space) }))
    }

    /// Adds a private constant in an address space.
    pub fn add_constant(self, name: &str, contents: Value, address_space: u32) -> Global<'m> {
        unsafe {
            let raw = LLVMAddGlobalInAddressSpace(self.0, contents.ty().0, c_string(name).as_ptr(), address_space);
            LLVMSetInitializer(raw, contents.0);
            LLVMSetGlobalConstant(raw, 1);
            // Unstated, the optimiser would assume more than the back end gives.
            LLVMSetAlignment(raw, self.align_of(contents.ty()).unwrap_or(1));
            LLVMSetLinkage(raw, Linkage::Private.into());
            LLVMSetUnnamedAddress(raw, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
            Global(Value::wrap(raw))
        }
    }

    pub fn ifuncs(self) -> impl Iterator<Item = Global<'m>> {
        walk(unsafe { LLVMGetFirstGlobalIFunc(self.0) }, LLVMGetNextGlobalIFunc).map(|raw| Global(Value::wrap(raw)))
    }

    /// All functions, variables, aliases and ifuncs.
    pub fn symbols(self) -> impl Iterator<Item = Global<'m>> {
        self.functions().map(|function| *function).chain(self.variables()).chain(self.aliases()).chain(self.ifuncs())
    }

    pub fn top_level_assembly(self) -> String {
        let mut length = 0;
        unsafe { copy_text(LLVMGetModuleInlineAsm(self.0, &mut length), length) }
    }

    pub fn is_name_taken(self, name: &str) -> bool {
        let alias = unsafe { LLVMGetNamedGlobalAlias(self.0, name.as_ptr().cast(), name.len()) };
        self.function(name).is_some() || self.variable(name).is_some() || !alias.is_null()
    }
}

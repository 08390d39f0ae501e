//! Modules and the symbols in them.

use super::sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use super::sys::{LLVMUnnamedAddr, core::*, prelude::*};
use super::{Function, Global, Linkage, Type, Value, c_string, copy_text, walk};
use std::ffi::CStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Module(pub(super) LLVMModuleRef);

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

    pub(super) fn is_named_after_source(self) -> bool {
        let (mut own, mut source) = (0, 0);
        unsafe {
            copy_text(LLVMGetModuleIdentifier(self.0, &mut own), own)
                == copy_text(LLVMGetSourceFileName(self.0, &mut source), source)
        }
    }

    pub fn set_triple(self, triple: &str) {
        unsafe { LLVMSetTarget(self.0, c_string(triple).as_ptr()) }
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
        let name = super::version_gaps::spelling(name);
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
            // Unstated, the optimiser would assume more than the back end gives.
            LLVMSetAlignment(raw, self.align_of(contents.ty()).unwrap_or(1));
            LLVMSetLinkage(raw, Linkage::LLVMPrivateLinkage);
            LLVMSetUnnamedAddress(raw, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
            Global(Value(raw))
        }
    }

    pub fn ifuncs(self) -> impl Iterator<Item = Global> {
        walk(unsafe { LLVMGetFirstGlobalIFunc(self.0) }, LLVMGetNextGlobalIFunc).map(|raw| Global(Value(raw)))
    }

    /// All functions, variables, aliases and ifuncs.
    pub fn symbols(self) -> impl Iterator<Item = Global> {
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

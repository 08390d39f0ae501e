//! Variadic calls, which say in attributes what a prototype would, and the data that they pass.

use super::function::attribute_kind;
use super::sys::{LLVMAttributeFunctionIndex, core::*};
use super::{Inst, Module, Type, TypeKind, Value};
use std::ffi::CStr;

impl Type {
    /// The type of a function that returns this type and takes anything after `parameters`.
    pub fn variadic_function(self, parameters: &[Type]) -> Type {
        Type(unsafe { LLVMFunctionType(self.0, parameters.as_ptr().cast_mut().cast(), parameters.len() as u32, 1) })
    }

    /// The name of a struct type that has one.
    pub fn struct_name(self) -> Option<String> {
        let name = (self.kind() == TypeKind::Struct).then(|| unsafe { LLVMGetStructName(self.0) })?;
        (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
    }
}

impl Module {
    /// An array of these bytes and a NUL.
    pub fn terminated_text(self, text: &[u8]) -> Value {
        Value(unsafe { LLVMConstStringInContext2(self.context(), text.as_ptr().cast(), text.len(), 0) })
    }
}

impl Inst {
    /// Whether a call gives an argument a built-in attribute such as `zeroext`.
    pub fn argument_is(self, index: usize, attribute: &str) -> bool {
        assert!(self.is_call());
        !unsafe { LLVMGetCallSiteEnumAttribute(self.raw(), index as u32 + 1, attribute_kind(attribute)) }.is_null()
    }

    /// Leaves a string attribute on a call, for a later run to find.
    pub fn tag(self, tag: &str) {
        assert!(self.is_call());
        let (context, length) = (self.function().module().context(), tag.len() as u32);
        unsafe {
            let attribute = LLVMCreateStringAttribute(context, tag.as_ptr().cast(), length, c"".as_ptr(), 0);
            LLVMAddCallSiteAttribute(self.raw(), LLVMAttributeFunctionIndex, attribute);
        }
    }

    pub fn has_tag(self, tag: &str) -> bool {
        let (index, length) = (LLVMAttributeFunctionIndex, tag.len() as u32);
        self.is_call()
            && !unsafe { LLVMGetCallSiteStringAttribute(self.raw(), index, tag.as_ptr().cast(), length) }.is_null()
    }
}

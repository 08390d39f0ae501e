//! Attributes of functions, calls and their parameters.

use super::sys::{LLVMAttributeFunctionIndex, core::*, prelude::*};
use super::{Function, Inst, Type, Value, copy_text};
use std::ffi::c_uint;

// SAFETY: an attribute belongs to the context, and a wrapper for calls asserts that it has a call.
unsafe extern "C" {
    fn np_mark_as_output(call: LLVMValueRef, reads_only_arguments: bool);
    fn np_is_only_read(parameter: LLVMValueRef) -> bool;
    fn np_by_value_type(parameter: LLVMValueRef, alignment: *mut c_uint) -> LLVMTypeRef;
}

/// What a `byval` or an `sret` pointer points to.
pub struct Indirect<'m> {
    pub ty: Type<'m>,
    pub alignment: Option<u32>,
    pub is_result: bool,
}

impl<'m> Function<'m> {
    /// Whether it has a built-in attribute such as `optnone`.
    pub fn has_attribute(self, name: &str) -> bool {
        !unsafe { LLVMGetEnumAttributeAtIndex(self.raw(), LLVMAttributeFunctionIndex, attribute_kind(name)) }.is_null()
    }

    /// Adds a built-in attribute. `memory` means `memory(none)`.
    pub fn add_attribute(self, name: &str) {
        unsafe {
            let attribute = LLVMCreateEnumAttribute(self.module().context(), attribute_kind(name), 0);
            LLVMAddAttributeAtIndex(self.raw(), LLVMAttributeFunctionIndex, attribute);
        }
    }

    /// Removes a built-in or a string attribute.
    pub fn remove_attribute(self, name: &str) {
        let (function, index) = (self.raw(), LLVMAttributeFunctionIndex);
        match attribute_kind(name) {
            0 => unsafe { LLVMRemoveStringAttributeAtIndex(function, index, name.as_ptr().cast(), name.len() as u32) },
            kind => unsafe { LLVMRemoveEnumAttributeAtIndex(function, index, kind) },
        }
    }

    /// The value of a string attribute such as `target-cpu`.
    pub fn attribute(self, key: &str) -> Option<String> {
        let (index, mut length) = (LLVMAttributeFunctionIndex, 0);
        unsafe {
            let found = LLVMGetStringAttributeAtIndex(self.raw(), index, key.as_ptr().cast(), key.len() as u32);
            (!found.is_null()).then(|| copy_text(LLVMGetStringAttributeValue(found, &mut length), length as usize))
        }
    }

    pub fn set_attribute(self, key: &str, value: &str) {
        unsafe {
            let attribute = LLVMCreateStringAttribute(
                self.module().context(),
                key.as_ptr().cast(),
                key.len() as u32,
                value.as_ptr().cast(),
                value.len() as u32,
            );
            LLVMAddAttributeAtIndex(self.raw(), LLVMAttributeFunctionIndex, attribute);
        }
    }

    /// Lets LLVM hoist, merge and delete calls to it.
    pub fn mark_pure(self) {
        for attribute in ["memory", "nofree", "nosync", "nounwind", "speculatable", "willreturn"] {
            self.add_attribute(attribute);
        }
        self.remove_attribute("convergent");
    }

    /// Removes the string attributes, of the function and of its parameters, whose keys start with `prefix`.
    pub fn remove_attributes_under(self, prefix: &str) {
        for index in (1..=self.parameters().len() as u32).chain([super::sys::LLVMAttributeFunctionIndex]) {
            unsafe {
                let mut all = vec![std::ptr::null_mut(); LLVMGetAttributeCountAtIndex(self.raw(), index) as usize];
                LLVMGetAttributesAtIndex(self.raw(), index, all.as_mut_ptr());
                for attribute in all.into_iter().filter(|&attribute| LLVMIsStringAttribute(attribute) != 0) {
                    let mut length = 0;
                    let key = LLVMGetStringAttributeKind(attribute, &mut length);
                    if super::copy_text(key, length as usize).starts_with(prefix) {
                        LLVMRemoveStringAttributeAtIndex(self.raw(), index, key, length);
                    }
                }
            }
        }
    }

    /// Whether a parameter has a built-in attribute such as `noalias`.
    pub fn parameter_is(self, index: u32, attribute: &str) -> bool {
        !unsafe { LLVMGetEnumAttributeAtIndex(self.raw(), index + 1, attribute_kind(attribute)) }.is_null()
    }

    pub fn mark_parameter(self, index: u32, attribute: &str) {
        assert!(index < unsafe { LLVMCountParams(self.raw()) });
        unsafe {
            let attribute = LLVMCreateEnumAttribute(self.module().context(), attribute_kind(attribute), 0);
            LLVMAddAttributeAtIndex(self.raw(), index + 1, attribute);
        }
    }

    pub fn unmark_parameter(self, index: u32, attribute: &str) {
        unsafe { LLVMRemoveEnumAttributeAtIndex(self.raw(), index + 1, attribute_kind(attribute)) }
    }

    pub fn indirect_parameter(self, index: u32) -> Option<Indirect<'m>> {
        indirect(|kind| present(unsafe { LLVMGetEnumAttributeAtIndex(self.raw(), index + 1, kind) }))
    }
}

impl<'m> Inst<'m> {
    /// Whether the call itself has a built-in function attribute such as `nobuiltin`.
    pub fn has_call_attribute(self, name: &str) -> bool {
        let (index, kind) = (LLVMAttributeFunctionIndex, attribute_kind(name));
        self.is_call() && !unsafe { LLVMGetCallSiteEnumAttribute(self.raw(), index, kind) }.is_null()
    }

    pub fn add_call_attribute(self, name: &str) {
        assert!(self.is_call());
        unsafe {
            let attribute = LLVMCreateEnumAttribute(self.function().module().context(), attribute_kind(name), 0);
            LLVMAddCallSiteAttribute(self.raw(), LLVMAttributeFunctionIndex, attribute);
        }
    }

    pub fn remove_call_attribute(self, name: &str) {
        assert!(self.is_call());
        unsafe { LLVMRemoveCallSiteEnumAttribute(self.raw(), LLVMAttributeFunctionIndex, attribute_kind(name)) }
    }

    /// Whether a call gives an argument a built-in attribute such as `zeroext`.
    pub fn argument_is(self, index: usize, attribute: &str) -> bool {
        assert!(self.is_call());
        !unsafe { LLVMGetCallSiteEnumAttribute(self.raw(), index as u32 + 1, attribute_kind(attribute)) }.is_null()
    }

    /// The alignment that a call states for a pointer; 1 if it states none.
    pub fn argument_alignment(self, index: u32) -> u32 {
        assert!(self.is_call());
        let stated = present(unsafe { LLVMGetCallSiteEnumAttribute(self.raw(), index + 1, attribute_kind("align")) });
        stated.map_or(1, |alignment| unsafe { LLVMGetEnumAttributeValue(alignment) }.min(1 << 31) as u32)
    }

    pub fn align_argument(self, index: u32, alignment: u32) {
        assert!(self.is_call() && alignment.is_power_of_two());
        unsafe { LLVMSetInstrParamAlignment(self.raw(), index + 1, alignment) }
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

    /// Tells LLVM that a call throws nothing, writes nothing that the program can read, and keeps no copy of its first
    /// argument, a pointer.
    pub fn mark_as_output(self, reads_only_arguments: bool) {
        assert!(self.arguments().first().is_some_and(|first| first.ty().address_space().is_some()));
        unsafe { np_mark_as_output(self.raw(), reads_only_arguments) }
    }

    /// As the call states it, or else as its callee does.
    pub fn indirect_argument(self, index: u32) -> Option<Indirect<'m>> {
        assert!(self.is_call());
        let callee = || self.callee().filter(|callee| callee.value_type() == self.call_type());
        indirect(|kind| present(unsafe { LLVMGetCallSiteEnumAttribute(self.raw(), index + 1, kind) }))
            .or_else(|| callee()?.indirect_parameter(index))
    }
}

impl<'m> Value<'m> {
    /// Tells LLVM that a function or a call involves other threads.
    pub fn mark_convergent(self) {
        self.as_function().inspect(|function| function.add_attribute("convergent"));
        self.as_inst().inspect(|call| call.add_call_attribute("convergent"));
    }

    /// Whether this is a parameter that is marked as never written through.
    pub fn is_only_read(self) -> bool {
        self.parameter_of().is_some() && unsafe { np_is_only_read(self.0) }
    }

    /// For a `byval` parameter, the type that it points to and its stated alignment.
    pub fn passed_by_value(self) -> Option<(Type<'m>, u32)> {
        self.parameter_of()?;
        let mut alignment = 1;
        let ty = unsafe { np_by_value_type(self.0, &mut alignment) };
        (!ty.is_null()).then_some((Type::wrap(ty), alignment))
    }
}

fn attribute_kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

fn indirect<'m>(attribute: impl Fn(u32) -> Option<LLVMAttributeRef>) -> Option<Indirect<'m>> {
    let result = attribute(attribute_kind("sret"));
    let typed = result.or_else(|| attribute(attribute_kind("byval")))?;
    Some(Indirect {
        ty: Type::wrap(unsafe { LLVMGetTypeAttributeValue(typed) }),
        alignment: attribute(attribute_kind("align")).map(|align| unsafe { LLVMGetEnumAttributeValue(align) } as u32),
        is_result: result.is_some(),
    })
}

fn present(attribute: LLVMAttributeRef) -> Option<LLVMAttributeRef> {
    (!attribute.is_null()).then_some(attribute)
}

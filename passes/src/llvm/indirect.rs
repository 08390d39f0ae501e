//! Values that a function takes or returns through memory.

use super::function::attribute_kind;
use super::sys::{core::*, prelude::*};
use super::{Function, Inst, Type};

/// What a `byval` or an `sret` pointer points to.
pub struct Indirect {
    pub ty: Type,
    pub alignment: Option<u32>,
    pub is_result: bool,
}

fn indirect(attribute: impl Fn(u32) -> Option<LLVMAttributeRef>) -> Option<Indirect> {
    let result = attribute(attribute_kind("sret"));
    let typed = result.or_else(|| attribute(attribute_kind("byval")))?;
    Some(Indirect {
        ty: Type(unsafe { LLVMGetTypeAttributeValue(typed) }),
        alignment: attribute(attribute_kind("align")).map(|align| unsafe { LLVMGetEnumAttributeValue(align) } as u32),
        is_result: result.is_some(),
    })
}

fn present(attribute: LLVMAttributeRef) -> Option<LLVMAttributeRef> {
    (!attribute.is_null()).then_some(attribute)
}

impl Function {
    pub fn indirect_parameter(self, index: u32) -> Option<Indirect> {
        indirect(|kind| present(unsafe { LLVMGetEnumAttributeAtIndex(self.raw(), index + 1, kind) }))
    }

    /// A declaration's debug information is not valid on a definition.
    pub fn clear_metadata(self) {
        unsafe { LLVMGlobalClearMetadata(self.raw()) }
    }
}

impl Inst {
    /// As the call states it, or else as its callee does.
    pub fn indirect_argument(self, index: u32) -> Option<Indirect> {
        assert!(self.is_call());
        let callee = || self.callee().filter(|callee| callee.value_type() == self.call_type());
        indirect(|kind| present(unsafe { LLVMGetCallSiteEnumAttribute(self.raw(), index + 1, kind) }))
            .or_else(|| callee()?.indirect_parameter(index))
    }
}

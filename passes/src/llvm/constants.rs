//! Constants as bytes and as addresses.

use super::sys::{core::*, prelude::*};
use super::{Global, Module, Type, Value};

// SAFETY: buffers are passed with their own lengths, and a wrapper that needs a constant asserts that it has one.
unsafe extern "C" {
    fn np_constant_with_operands(whole: LLVMValueRef, operands: *const Value) -> LLVMValueRef;
    fn np_constant_to_bytes(module: LLVMModuleRef, number: LLVMValueRef, bytes: *mut u8, length: usize) -> bool;
    fn np_constant_from_bytes(module: LLVMModuleRef, ty: LLVMTypeRef, bytes: *const u8, length: usize) -> LLVMValueRef;
}

impl<'m> Module<'m> {
    /// What a store of a scalar or vector constant writes. `None` if it holds an address.
    pub fn bytes_of(self, number: Value) -> Option<Vec<u8>> {
        assert!(number.is_constant());
        let mut bytes = vec![0; self.bits_of(number.ty()).div_ceil(8) as usize];
        unsafe { np_constant_to_bytes(self.0, number.0, bytes.as_mut_ptr(), bytes.len()) }.then_some(bytes)
    }

    /// What a load from these bytes gives.
    pub fn constant_from_bytes(self, ty: Type, bytes: &[u8]) -> Option<Value<'m>> {
        Value::present(unsafe { np_constant_from_bytes(self.0, ty.0, bytes.as_ptr(), bytes.len()) })
    }

    pub fn byte_array(self, bytes: &[u8]) -> Value<'m> {
        Value::wrap(unsafe { LLVMConstStringInContext2(self.context(), bytes.as_ptr().cast(), bytes.len(), 1) })
    }

    /// A constant struct with no padding.
    pub fn packed(self, fields: &[Value]) -> Value<'m> {
        let (start, count) = (fields.as_ptr().cast_mut().cast(), fields.len() as u32);
        Value::wrap(unsafe { LLVMConstStructInContext(self.context(), start, count, 1) })
    }

    /// The symbol that a constant pointer points into, and how far.
    pub fn symbol_and_offset(self, pointer: Value<'m>) -> Option<(Global<'m>, i64)> {
        pointer.ty().address_space()?;
        let (base, offset) = pointer.strip_constant_offsets(self);
        Some((base.as_global()?, offset))
    }

    /// A constant pointer moved by a number of bytes.
    pub fn constant_offset(self, pointer: Value, bytes: i64) -> Value<'m> {
        assert!(pointer.is_constant() && pointer.ty().address_space().is_some());
        Value::wrap(unsafe { LLVMConstGEP2(self.int(8).0, pointer.0, &mut self.int(64).int(bytes).0, 1) })
    }

    /// An array of these bytes and a NUL.
    pub fn terminated_text(self, text: &[u8]) -> Value<'m> {
        Value::wrap(unsafe { LLVMConstStringInContext2(self.context(), text.as_ptr().cast(), text.len(), 0) })
    }
}

impl<'m> Value<'m> {
    /// A field, an element or a lane of a constant.
    pub fn element(self, index: u32) -> Option<Value<'m>> {
        self.is_constant().then(|| Value::present(unsafe { LLVMGetAggregateElement(self.0, index) }))?
    }

    /// A constant expression or aggregate with other operands of the same types. Any other constant stays as it is.
    pub fn with_operands(self, operands: &[Value]) -> Value<'m> {
        assert!(self.is_constant() && operands.iter().all(|operand| operand.is_constant()));
        assert!(self.operands().map(Value::ty).eq(operands.iter().map(|operand| operand.ty())));
        Value::wrap(unsafe { np_constant_with_operands(self.0, operands.as_ptr()) })
    }

    /// A constant pointer converted to another address space.
    pub fn address_in(self, pointer: Type) -> Value<'m> {
        assert!(self.is_constant() && self.ty().address_space().is_some() && pointer.address_space().is_some());
        Value::wrap(unsafe { LLVMConstPointerCast(self.0, pointer.0) })
    }

    /// A constant integer as a constant pointer.
    pub fn as_address(self, pointer: Type) -> Value<'m> {
        assert!(self.is_constant() && self.ty().int_width().is_some() && pointer.address_space().is_some());
        Value::wrap(unsafe { LLVMConstIntToPtr(self.0, pointer.0) })
    }

    /// A constant pointer as a constant integer.
    pub fn address_as(self, integer: Type) -> Value<'m> {
        assert!(self.is_constant() && self.ty().address_space().is_some());
        Value::wrap(unsafe { LLVMConstPtrToInt(self.0, integer.0) })
    }
}

impl<'m> Type<'m> {
    /// A constant array of this type's values.
    pub fn array_of(self, elements: &[Value]) -> Value<'m> {
        assert!(elements.iter().all(|element| element.is_constant() && element.ty() == self));
        Value::wrap(unsafe { LLVMConstArray2(self.0, elements.as_ptr().cast_mut().cast(), elements.len() as u64) })
    }
}

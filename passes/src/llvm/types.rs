//! Types, their layout and their constants.

use super::scope::Scoped;
use super::sys::{core::*, prelude::*, target::*};
use super::{Module, Value, take_message};
use std::collections::HashSet;
use std::ffi::CStr;
use std::fmt;
use std::marker::PhantomData;

// SAFETY: types and plain constants belong to the context. A wrapper tests or asserts the kind that LLVM casts to.
unsafe extern "C" {
    fn np_size_in_bits(module: LLVMModuleRef, ty: LLVMTypeRef) -> u64;
    fn np_is_scalable(ty: LLVMTypeRef) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'m>(pub(super) LLVMTypeRef, Scoped<'m>);

impl Type<'_> {
    pub(super) fn wrap(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    /// `fp128`, `x86_fp80` or `ppc_fp128`.
    LongDouble,
    Pointer {
        address_space: u32,
    },
    Vector {
        lanes: u32,
    },
    Array {
        length: u64,
    },
    Struct,
    Function,
    Other,
}

impl<'m> Type<'m> {
    pub fn kind(self) -> TypeKind {
        use super::sys::LLVMTypeKind::*;
        unsafe {
            match LLVMGetTypeKind(self.0) {
                LLVMVoidTypeKind => TypeKind::Void,
                LLVMIntegerTypeKind => TypeKind::Int(LLVMGetIntTypeWidth(self.0)),
                LLVMHalfTypeKind => TypeKind::Half,
                LLVMBFloatTypeKind => TypeKind::BFloat,
                LLVMFloatTypeKind => TypeKind::Float,
                LLVMDoubleTypeKind => TypeKind::Double,
                LLVMFP128TypeKind | LLVMX86_FP80TypeKind | LLVMPPC_FP128TypeKind => TypeKind::LongDouble,
                LLVMPointerTypeKind => TypeKind::Pointer { address_space: LLVMGetPointerAddressSpace(self.0) },
                LLVMVectorTypeKind => TypeKind::Vector { lanes: LLVMGetVectorSize(self.0) },
                LLVMArrayTypeKind => TypeKind::Array { length: LLVMGetArrayLength2(self.0) },
                LLVMStructTypeKind => TypeKind::Struct,
                LLVMFunctionTypeKind => TypeKind::Function,
                _ => TypeKind::Other,
            }
        }
    }

    /// Whether this is a scalar floating-point type.
    pub fn is_real(self) -> bool {
        use TypeKind::*;
        matches!(self.kind(), Half | BFloat | Float | Double | LongDouble)
    }

    pub fn int_width(self) -> Option<u32> {
        if let TypeKind::Int(width) = self.kind() { Some(width) } else { None }
    }

    pub fn address_space(self) -> Option<u32> {
        if let TypeKind::Pointer { address_space } = self.kind() { Some(address_space) } else { None }
    }

    pub fn lanes(self) -> Option<u32> {
        if let TypeKind::Vector { lanes } = self.kind() { Some(lanes) } else { None }
    }

    /// The element of a vector; any other type is its own scalar.
    pub fn scalar(self) -> Type<'m> {
        if self.lanes().is_some() { Type::wrap(unsafe { LLVMGetElementType(self.0) }) } else { self }
    }

    /// `scalar`, or a vector of it when this type is a vector.
    pub fn with_scalar(self, scalar: Type<'m>) -> Type<'m> {
        self.lanes().map_or(scalar, |lanes| scalar.vector(lanes))
    }

    /// A struct's fields, the element of an array or a vector, or a function's result and parameters.
    pub fn subtypes(self) -> Vec<Type<'m>> {
        let mut subtypes = vec![self; unsafe { LLVMGetNumContainedTypes(self.0) } as usize];
        unsafe { LLVMGetSubtypes(self.0, subtypes.as_mut_ptr().cast()) };
        subtypes
    }

    /// The type of a lane, an element or a field.
    pub fn part(self, index: u32) -> Option<Type<'m>> {
        match self.kind() {
            TypeKind::Vector { lanes } => (index < lanes).then(|| self.scalar()),
            TypeKind::Array { length } => (u64::from(index) < length).then(|| self.subtypes()[0]),
            TypeKind::Struct if index < unsafe { LLVMCountStructElementTypes(self.0) } => {
                Some(Type::wrap(unsafe { LLVMStructGetTypeAtIndex(self.0, index) }))
            }
            _ => None,
        }
    }

    pub fn vector(self, lanes: u32) -> Type<'m> {
        Type::wrap(unsafe { LLVMVectorType(self.0, lanes) })
    }

    pub fn array(self, length: u64) -> Type<'m> {
        Type::wrap(unsafe { LLVMArrayType2(self.0, length) })
    }

    /// The type of a function that returns this type.
    pub fn function(self, parameters: &[Type]) -> Type<'m> {
        self.returned_by(parameters, false)
    }

    fn returned_by(self, parameters: &[Type], is_variadic: bool) -> Type<'m> {
        let (start, count) = (parameters.as_ptr().cast_mut().cast(), parameters.len() as u32);
        Type::wrap(unsafe { LLVMFunctionType(self.0, start, count, is_variadic.into()) })
    }

    /// What a function type returns.
    pub fn result(self) -> Type<'m> {
        assert_eq!(self.kind(), TypeKind::Function);
        Type::wrap(unsafe { LLVMGetReturnType(self.0) })
    }

    pub fn parameters(self) -> Vec<Type<'m>> {
        assert_eq!(self.kind(), TypeKind::Function);
        self.subtypes().split_off(1)
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == TypeKind::Function && unsafe { LLVMIsFunctionVarArg(self.0) != 0 }
    }

    /// An integer or floating-point constant, in every lane of a vector. Integers wrap.
    pub fn int(self, value: i64) -> Value<'m> {
        let Some(width) = self.scalar().int_width() else { return self.real(value as f64) };
        let bits = if width < 64 { value as u64 & ((1 << width) - 1) } else { value as u64 };
        self.splat(Value::wrap(unsafe { LLVMConstInt(self.scalar().0, bits, (width >= 64).into()) }))
    }

    /// A floating-point constant, rounded to this type, in every lane of a vector.
    pub fn real(self, value: f64) -> Value<'m> {
        assert!(self.scalar().is_real(), "{self} has no floating-point constants");
        self.splat(Value::wrap(unsafe { LLVMConstReal(self.scalar().0, value) }))
    }

    fn splat(self, scalar: Value<'m>) -> Value<'m> {
        let Some(lanes) = self.lanes() else { return scalar };
        Value::wrap(unsafe { LLVMConstVector(vec![scalar.0; lanes as usize].as_mut_ptr(), lanes) })
    }

    pub fn zero(self) -> Value<'m> {
        Value::wrap(unsafe { LLVMConstNull(self.0) })
    }

    pub fn poison(self) -> Value<'m> {
        Value::wrap(unsafe { LLVMGetPoison(self.0) })
    }

    /// Whether this is, or holds, a vector whose length is known only at run time.
    pub fn is_scalable(self) -> bool {
        unsafe { np_is_scalable(self.0) }
    }

    /// The type of a function that returns this type and takes anything after `parameters`.
    pub fn variadic_function(self, parameters: &[Type]) -> Type<'m> {
        self.returned_by(parameters, true)
    }

    /// The name of a struct type that has one.
    pub fn struct_name(self) -> Option<String> {
        let name = (self.kind() == TypeKind::Struct).then(|| unsafe { LLVMGetStructName(self.0) })?;
        (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
    }

    /// This function type with another result and other parameters.
    pub fn with_signature(self, result: Type<'m>, parameters: &[Type<'m>]) -> Type<'m> {
        result.returned_by(parameters, self.is_variadic())
    }

    pub fn undefined(self) -> Value<'m> {
        Value::wrap(unsafe { LLVMGetUndef(self.0) })
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Array { .. } | TypeKind::Struct)
    }

    /// Whether it passes a test or, being an array or a struct, has a member at any depth that does.
    pub fn holds(self, test: impl Fn(Type) -> bool) -> bool {
        if !self.is_aggregate() {
            return test(self);
        }
        let (mut pending, mut seen) = (vec![self], HashSet::new());
        while let Some(ty) = pending.pop() {
            if ty.is_aggregate() {
                pending.extend(ty.subtypes().into_iter().filter(|&member| seen.insert(member)));
            } else if test(ty) {
                return true;
            }
        }
        false
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.0)) })
    }
}

impl<'m> Module<'m> {
    /// The offset of a field in a struct type.
    pub fn field_offset(self, structure: Type, field: u32) -> u64 {
        assert!(structure.kind() == TypeKind::Struct && (field as usize) < structure.subtypes().len());
        unsafe { LLVMOffsetOfElement(LLVMGetModuleDataLayout(self.0), structure.0, field) }
    }

    /// The bits of a sized type, without padding.
    pub fn bits_of(self, ty: Type) -> u32 {
        assert!(self.size_of(ty).is_some());
        unsafe { np_size_in_bits(self.0, ty.0) as u32 }
    }

    pub fn void(self) -> Type<'m> {
        Type::wrap(unsafe { LLVMVoidTypeInContext(self.context()) })
    }

    pub fn int(self, width: u32) -> Type<'m> {
        Type::wrap(unsafe { LLVMIntTypeInContext(self.context(), width) })
    }

    pub fn half(self) -> Type<'m> {
        Type::wrap(unsafe { LLVMHalfTypeInContext(self.context()) })
    }

    pub fn bfloat(self) -> Type<'m> {
        Type::wrap(unsafe { LLVMBFloatTypeInContext(self.context()) })
    }

    pub fn float(self) -> Type<'m> {
        Type::wrap(unsafe { LLVMFloatTypeInContext(self.context()) })
    }

    pub fn double(self) -> Type<'m> {
        Type::wrap(unsafe { LLVMDoubleTypeInContext(self.context()) })
    }

    pub fn pointer(self, address_space: u32) -> Type<'m> {
        Type::wrap(unsafe { LLVMPointerTypeInContext(self.context(), address_space) })
    }

    pub fn structure(self, fields: &[Type]) -> Type<'m> {
        Type::wrap(unsafe {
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

    /// The bytes that a store of a sized type writes.
    pub fn stored_size_of(self, ty: Type) -> Option<u64> {
        self.size_of(ty).map(|_| unsafe { LLVMStoreSizeOfType(LLVMGetModuleDataLayout(self.0), ty.0) })
    }

    pub fn align_of(self, ty: Type) -> Option<u32> {
        unsafe { (LLVMTypeIsSized(ty.0) != 0).then(|| LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(self.0), ty.0)) }
    }

    /// The width of a generic pointer, and so of C's `long` and `size_t`.
    pub fn word_bits(self) -> u32 {
        self.bits_of(self.pointer(0))
    }
}

//! Types and their constants.

use super::sys::{core::*, prelude::*};
use super::{Value, take_message};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type(pub(super) LLVMTypeRef);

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

impl Type {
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
    pub fn scalar(self) -> Type {
        if self.lanes().is_some() { Type(unsafe { LLVMGetElementType(self.0) }) } else { self }
    }

    /// `scalar`, or a vector of it when this type is a vector.
    pub fn with_scalar(self, scalar: Type) -> Type {
        self.lanes().map_or(scalar, |lanes| scalar.vector(lanes))
    }

    /// A struct's fields, the element of an array or a vector, or a function's result and parameters.
    pub fn subtypes(self) -> Vec<Type> {
        let mut subtypes = vec![self; unsafe { LLVMGetNumContainedTypes(self.0) } as usize];
        unsafe { LLVMGetSubtypes(self.0, subtypes.as_mut_ptr().cast()) };
        subtypes
    }

    /// Whether a value of this type has more scalars than the back end can split one into.
    pub fn has_too_many_parts(self) -> bool {
        const MOST_PARTS: u64 = 65_535;
        if !matches!(self.kind(), TypeKind::Array { .. } | TypeKind::Struct) {
            return self.lanes().is_some_and(|lanes| u64::from(lanes) > MOST_PARTS);
        }
        let (mut pending, mut parts) = (vec![(self, 1u64)], 0u64);
        while let Some((ty, copies)) = pending.pop().filter(|_| parts <= MOST_PARTS) {
            match (ty.kind(), &ty.subtypes()[..]) {
                (TypeKind::Array { length: length @ 1.. }, &[element]) => {
                    pending.push((element, copies.saturating_mul(length)))
                }
                (TypeKind::Struct, fields @ [_, ..]) => pending.extend(fields.iter().map(|&field| (field, copies))),
                _ => parts = parts.saturating_add(copies.saturating_mul(ty.lanes().unwrap_or(1).into())),
            }
        }
        parts > MOST_PARTS
    }

    pub fn vector(self, lanes: u32) -> Type {
        Type(unsafe { LLVMVectorType(self.0, lanes) })
    }

    pub fn array(self, length: u64) -> Type {
        Type(unsafe { LLVMArrayType2(self.0, length) })
    }

    /// The type of a function that returns this type.
    pub fn function(self, parameters: &[Type]) -> Type {
        Type(unsafe { LLVMFunctionType(self.0, parameters.as_ptr().cast_mut().cast(), parameters.len() as u32, 0) })
    }

    /// What a function type returns.
    pub fn result(self) -> Type {
        assert_eq!(self.kind(), TypeKind::Function);
        Type(unsafe { LLVMGetReturnType(self.0) })
    }

    pub fn parameters(self) -> Vec<Type> {
        assert_eq!(self.kind(), TypeKind::Function);
        self.subtypes().split_off(1)
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == TypeKind::Function && unsafe { LLVMIsFunctionVarArg(self.0) != 0 }
    }

    /// An integer or floating-point constant, in every lane of a vector. Integers wrap.
    pub fn int(self, value: i64) -> Value {
        let Some(width) = self.scalar().int_width() else { return self.real(value as f64) };
        let bits = if width < 64 { value as u64 & ((1 << width) - 1) } else { value as u64 };
        self.splat(Value(unsafe { LLVMConstInt(self.scalar().0, bits, (width >= 64).into()) }))
    }

    /// A floating-point constant, rounded to this type, in every lane of a vector.
    pub fn real(self, value: f64) -> Value {
        assert!(self.scalar().is_real(), "{self} has no floating-point constants");
        self.splat(Value(unsafe { LLVMConstReal(self.scalar().0, value) }))
    }

    fn splat(self, scalar: Value) -> Value {
        let Some(lanes) = self.lanes() else { return scalar };
        Value(unsafe { LLVMConstVector(vec![scalar.0; lanes as usize].as_mut_ptr(), lanes) })
    }

    pub fn zero(self) -> Value {
        Value(unsafe { LLVMConstNull(self.0) })
    }

    pub fn poison(self) -> Value {
        Value(unsafe { LLVMGetPoison(self.0) })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.0)) })
    }
}

//! The opcodes that can be built, by the kind of instruction that takes them.

use super::sys::LLVMOpcode;
use super::{Inst, Opcode};

macro_rules! opcodes {
    ($(#[$attribute:meta])* $kind:ident: $($name:ident)*) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(C)]
        pub enum $kind { $($name),* }

        impl $kind {
            pub fn of(opcode: Opcode) -> Option<$kind> {
                match opcode { $(Opcode::$name => Some($kind::$name),)* _ => None }
            }

            pub(super) fn raw(self) -> LLVMOpcode {
                match self { $($kind::$name => Opcode::$name.into()),* }
            }
        }
    };
}

opcodes! {
    /// An operation on two values of one type.
    Binary: Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr And Or Xor FAdd FSub FMul FDiv FRem
}

opcodes! {
    /// Mirrors the list in the shim's `np_is_valid_cast`.
    #[expect(clippy::enum_variant_names, reason = "they are LLVM's")]
    Cast: Trunc ZExt SExt FPToUI FPToSI UIToFP SIToFP FPTrunc FPExt PtrToInt IntToPtr BitCast AddrSpaceCast
}

impl Binary {
    pub(super) fn is_for_reals(self) -> bool {
        matches!(self, Binary::FAdd | Binary::FSub | Binary::FMul | Binary::FDiv | Binary::FRem)
    }
}

impl Inst<'_> {
    pub fn binary_operation(self) -> Option<Binary> {
        Binary::of(self.opcode())
    }
}

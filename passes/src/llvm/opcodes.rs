//! The opcodes that can be built, by the kind of instruction that takes them, and the choices that pick among them.

use super::sys::LLVMOpcode;
use super::{Inst, Opcode};
use std::fmt;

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

/// How the top bit of an integer is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signed,
    Unsigned,
}

impl Signedness {
    pub fn signed_if(condition: bool) -> Signedness {
        if condition { Signedness::Signed } else { Signedness::Unsigned }
    }

    pub fn is_signed(self) -> bool {
        self == Signedness::Signed
    }

    /// As LLVM, PTX and CUDA write it in names.
    pub fn letter(self) -> &'static str {
        if self.is_signed() { "s" } else { "u" }
    }

    /// The same, for names in which only the unsigned form is marked.
    pub fn prefix(self) -> &'static str {
        if self.is_signed() { "" } else { "u" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Min,
    Max,
}

impl Extreme {
    pub const BOTH: [Extreme; 2] = [Extreme::Min, Extreme::Max];

    pub fn choose<T>(self, for_min: T, for_max: T) -> T {
        match self {
            Extreme::Min => for_min,
            Extreme::Max => for_max,
        }
    }
}

impl fmt::Display for Extreme {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.choose("min", "max"))
    }
}

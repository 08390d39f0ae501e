//! The sets of C types over which builtins are overloaded.

use crate::llvm::Signedness::{self, Signed, Unsigned};

pub const SINGLES: &[&str] = &["__half", "__nv_bfloat16"];
pub const PAIRS: &[&str] = &["__half2", "__nv_bfloat162"];
pub const ATOMIC_INTEGERS: &[&str] = &["int", "unsigned", "long long", "unsigned long long"];
pub const NUMBERS: &[&str] =
    &["int", "unsigned", "long", "unsigned long", "long long", "unsigned long long", "float", "double"];

/// An integer type that has conversions.
#[derive(Clone, Copy)]
pub struct Integer {
    pub name: &'static str,
    /// Its word in CUDA's names.
    pub word: &'static str,
    pub sign: Signedness,
    pub bits: u32,
}

const fn integer(name: &'static str, word: &'static str, sign: Signedness, bits: u32) -> Integer {
    Integer { name, word, sign, bits }
}

pub const CHARS: [Integer; 2] =
    [integer("signed char", "char", Signed, 8), integer("unsigned char", "uchar", Unsigned, 8)];
pub const SHORTS: [Integer; 2] =
    [integer("short", "short", Signed, 16), integer("unsigned short", "ushort", Unsigned, 16)];
pub const INTS: [Integer; 2] = [integer("int", "int", Signed, 32), integer("unsigned", "uint", Unsigned, 32)];
pub const LONG_LONGS: [Integer; 2] =
    [integer("long long", "ll", Signed, 64), integer("unsigned long long", "ull", Unsigned, 64)];

impl Integer {
    /// The word in LLVM's names for an integer at least as wide.
    pub fn llvm_word(self) -> String {
        format!("{}{}", self.sign.prefix(), if self.bits == 64 { "ll" } else { "i" })
    }
}

//! C types, as the table and LLVM's demangler spell them.

use crate::llvm::{Module, Signedness, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Void,
    Bool,
    Signed(u32),
    Unsigned(u32),
    Half,
    BFloat,
    Float,
    Double,
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Scalar::Void => 0,
            Scalar::Bool => 1,
            Scalar::Signed(bits) | Scalar::Unsigned(bits) => bits,
            Scalar::Half | Scalar::BFloat => 16,
            Scalar::Float => 32,
            Scalar::Double => 64,
        }
    }
}

/// Spellings with the same layout and meaning are equal: `long` and `long long`, or `__half` and `_Float16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CType {
    pub scalar: Scalar,
    pub lanes: u32,
    /// The other fields then describe what it points to.
    pub is_pointer: bool,
}

fn is_qualifier(word: &str) -> bool {
    matches!(word, "const" | "volatile" | "restrict") || word.starts_with("AS") || word.starts_with("CL")
}

fn scalar_named(name: &str, long_bits: u32) -> Option<Scalar> {
    use Scalar::*;
    Some(match name {
        "void" => Void,
        "bool" => Bool,
        "char" | "signed char" => Signed(8),
        "unsigned char" | "uchar" => Unsigned(8),
        "short" => Signed(16),
        "unsigned short" | "ushort" => Unsigned(16),
        "int" | "memory_scope" => Signed(32),
        "unsigned" | "unsigned int" | "uint" => Unsigned(32),
        "long" => Signed(long_bits),
        "unsigned long" => Unsigned(long_bits),
        "long long" | "longlong" => Signed(64),
        "unsigned long long" | "ulonglong" => Unsigned(64),
        "__half" | "__nv_half" | "half" | "_Float16" => Half,
        "__nv_bfloat16" | "nv_bfloat16" | "__bf16" | "std::bfloat16_t" => BFloat,
        "float" => Float,
        "double" => Double,
        _ => return None,
    })
}

impl CType {
    pub fn parse(text: &str, module: Module) -> Option<CType> {
        let long_bits = module.word_bits();
        let (pointee, is_pointer) = text.strip_suffix('*').map_or((text, false), |pointee| (pointee, true));
        let name = pointee.split(' ').filter(|word| !is_qualifier(word)).collect::<Vec<_>>().join(" ");
        let (scalar, lanes) = scalar_named(&name, long_bits).map(|scalar| (scalar, 1)).or_else(|| {
            let vector = name.strip_suffix(']').and_then(|name| name.split_once(" vector["));
            let (element, lanes) = vector.or_else(|| name.split_at_checked(name.len().checked_sub(1)?))?;
            Some((scalar_named(element, long_bits)?, lanes.parse().ok()?))
        })?;
        Some(CType { scalar, lanes, is_pointer })
    }

    pub fn signedness(self) -> Signedness {
        Signedness::signed_if(matches!(self.scalar, Scalar::Signed(_)))
    }

    /// Whether CUDA makes it a struct, which front ends spell in many ways.
    pub fn is_struct(self) -> bool {
        !self.is_pointer && (self.lanes > 1 || matches!(self.scalar, Scalar::Half | Scalar::BFloat))
    }

    /// The type in which lowerings see it: a struct is a number or a vector.
    pub fn ir(self, module: Module) -> Type {
        let scalar = match self.scalar {
            _ if self.is_pointer => return module.pointer(0),
            Scalar::Void => module.void(),
            Scalar::Bool => module.int(1),
            Scalar::Signed(bits) | Scalar::Unsigned(bits) => module.int(bits),
            Scalar::Half => module.half(),
            Scalar::BFloat => module.bfloat(),
            Scalar::Float => module.float(),
            Scalar::Double => module.double(),
        };
        if self.lanes > 1 { scalar.vector(self.lanes) } else { scalar }
    }
}

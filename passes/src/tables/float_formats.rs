//! The floating-point formats.

use crate::llvm::TypeKind;

#[derive(Clone, Copy)]
pub struct Format {
    pub width: u32,
    /// The significand's bits, the hidden one included.
    pub digits: i32,
    /// The exponent of the largest power of two.
    pub max_exponent: i32,
}

impl Format {
    pub fn of(real: TypeKind) -> Format {
        let (width, digits, max_exponent) = match real {
            TypeKind::Half => (16, 11, 15),
            TypeKind::BFloat => (16, 8, 127),
            TypeKind::Float => (32, 24, 127),
            _ => (64, 53, 1023),
        };
        Format { width, digits, max_exponent }
    }

    pub fn least_normal(self) -> f64 {
        two_to(1 - self.max_exponent)
    }

    pub fn greatest(self) -> f64 {
        (2.0 - two_to(1 - self.digits)) * two_to(self.max_exponent)
    }
}

pub fn two_to(exponent: i32) -> f64 {
    libm::scalbn(1.0, exponent)
}

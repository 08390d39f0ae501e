//! The floating-point formats.

use super::polynomials::Constants;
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
            TypeKind::Double => (64, 53, 1023),
            other => unreachable!("the device has no arithmetic on {other:?}"),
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

/// What only float and double need.
impl Format {
    pub fn is_float(self) -> bool {
        self.width == 32
    }

    pub fn round(self, value: f64) -> f64 {
        if self.is_float() { f64::from(value as f32) } else { value }
    }

    /// The top 32 bits of a number.
    pub fn word(self, value: f64) -> i64 {
        if self.is_float() { (value as f32).to_bits().into() } else { value.to_bits() as i64 >> 32 }
    }

    /// Where the exponent starts in the top word.
    pub fn exponent_shift(self) -> i64 {
        i64::from(self.digits - 1) - i64::from(self.width - 32)
    }

    /// The top 32 bits, read as a float.
    pub fn coarse(self, value: f64) -> f64 {
        f32::from_bits(self.word(value) as u32).into()
    }

    pub fn pick(self, constants: &Constants) -> &'static [f64] {
        if self.is_float() { constants.float } else { constants.double }
    }
}

pub fn two_to(exponent: i32) -> f64 {
    libm::scalbn(1.0, exponent)
}

/// An 8-bit float.
#[derive(Clone, Copy)]
pub struct ByteFormat {
    pub fraction_bits: i64,
    pub bias: i64,
    pub largest: f64,
}

pub const E4M3: ByteFormat = ByteFormat { fraction_bits: 3, bias: 7, largest: 448.0 };
pub const E5M2: ByteFormat = ByteFormat { fraction_bits: 2, bias: 15, largest: 57344.0 };

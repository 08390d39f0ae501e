//! Floating-point formats. A number travels as its bits, or as the double that equals it.

use rustc_apfloat::ieee::{self, IeeeFloat, Semantics};
use rustc_apfloat::{Float, FloatConvert};

pub use rustc_apfloat::Round;

use crate::types::ones;

pub const NEAREST: Round = Round::NearestTiesToEven;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    E4M3,
    E5M2,
    Half,
    BFloat,
    TensorFloat,
    Single,
    Double,
}

/// A register holds one in its upper 19 bits.
struct TensorFloat;

impl Semantics for TensorFloat {
    const BITS: usize = 19;
    const EXP_BITS: usize = 8;
}

/// Evaluates an expression in which `$soft` is the software type of a format.
macro_rules! in_software {
    ($format:expr, $soft:ident => $body:expr) => {
        in_software!($format, $soft => $body;
            E4M3 ieee::Float8E4M3FN, E5M2 ieee::Float8E5M2, Half ieee::Half, BFloat ieee::BFloat,
            TensorFloat IeeeFloat<TensorFloat>, Single ieee::Single, Double ieee::Double)
    };
    ($format:expr, $soft:ident => $body:expr; $($name:ident $ty:ty),*) => {
        match $format {
            $(Format::$name => {
                type $soft = $ty;
                $body
            })*
        }
    };
}

/// What IEEE 754 defines the result of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    MultiplyAdd,
    Divide,
    Reciprocal,
    SquareRoot,
}

impl Format {
    /// Its bits in a register, and how many of them follow the exponent.
    #[inline]
    fn shape(self) -> (u32, u32) {
        match self {
            Format::E4M3 => (8, 3),
            Format::E5M2 => (8, 2),
            Format::Half => (16, 10),
            Format::BFloat => (16, 7),
            Format::TensorFloat | Format::Single => (32, 23),
            Format::Double => (64, 52),
        }
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.shape().0
    }

    /// The low bits of a register that it leaves unused.
    fn padding(self) -> u32 {
        if self == Format::TensorFloat { 13 } else { 0 }
    }

    #[inline]
    pub fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    #[inline]
    pub fn magnitude(self, number: u64) -> u64 {
        number & (self.sign() - 1)
    }

    #[inline]
    fn exponent_mask(self) -> u64 {
        self.sign() - (1 << self.shape().1)
    }

    pub fn one(self) -> u64 {
        self.exponent_mask() >> 1 & self.exponent_mask()
    }

    pub fn largest(self) -> u64 {
        if self == Format::E4M3 { 0x7E } else { self.exponent_mask() - (1 << self.padding()) }
    }

    /// The NaN that a card's arithmetic gives.
    #[inline]
    pub fn nan(self) -> u64 {
        if self == Format::Double { 0xFFF8 << 48 } else { ones(self.bits() - 1) & !ones(self.padding()) }
    }

    #[inline]
    pub fn is_nan(self, number: u64) -> bool {
        self.magnitude(number) > if self == Format::E4M3 { self.largest() } else { self.exponent_mask() }
    }

    #[inline]
    pub fn is_subnormal(self, number: u64) -> bool {
        number & self.exponent_mask() == 0 && self.magnitude(number) != 0
    }

    /// What `.ftz` does to an operand or a result.
    #[inline]
    pub fn flush(self, number: u64) -> u64 {
        if number & self.exponent_mask() == 0 { number & self.sign() } else { number }
    }

    /// Only doubles keep a NaN's payload through arithmetic.
    #[inline]
    pub fn canonical(self, number: u64) -> u64 {
        if self != Format::Double && self.is_nan(number) { self.nan() } else { number }
    }

    #[inline]
    pub fn widen(self, number: u64) -> f64 {
        match self {
            Format::Double => f64::from_bits(number),
            Format::Single | Format::TensorFloat => f32::from_bits(number as u32).into(),
            _ => self.widen_in_software(number),
        }
    }

    fn widen_in_software(self, number: u64) -> f64 {
        let number = (number & ones(self.bits())).into();
        let wide: ieee::Double = in_software!(self, Soft => Soft::from_bits(number).convert(&mut false).value);
        f64::from_bits(wide.to_bits() as u64)
    }

    #[inline]
    pub fn narrow(self, value: f64, round: Round) -> u64 {
        match (self, round) {
            (Format::Double, _) => value.to_bits(),
            (Format::Single, NEAREST) => (value as f32).to_bits().into(),
            _ => self.narrow_in_software(value, round),
        }
    }

    fn narrow_in_software(self, value: f64, round: Round) -> u64 {
        let wide = ieee::Double::from_bits(value.to_bits().into());
        let bits = in_software!(self, Soft => FloatConvert::<Soft>::convert_r(wide, round, &mut false).value.to_bits());
        (bits as u64) << self.padding()
    }

    #[inline]
    pub fn round_integer(self, value: i128, round: Round) -> u64 {
        match i32::try_from(value) {
            Ok(small) => self.narrow(small.into(), round),
            Err(_) => in_software!(self, Soft => Soft::from_i128_r(value, round).value.to_bits() as u64),
        }
    }

    /// Rounds once, in any direction.
    pub fn compute(self, operation: Operation, operands: &[u64], round: Round) -> u64 {
        let result = in_software!(self, Soft => {
            let operand = |at: usize| Soft::from_bits(operands[at].into());
            let result = match operation {
                Operation::Add => operand(0).add_r(operand(1), round),
                Operation::Subtract => operand(0).sub_r(operand(1), round),
                Operation::Multiply => operand(0).mul_r(operand(1), round),
                Operation::MultiplyAdd => operand(0).mul_add_r(operand(1), operand(2), round),
                Operation::Divide => operand(0).div_r(operand(1), round),
                Operation::Reciprocal => Soft::from_bits(self.one().into()).div_r(operand(0), round),
                Operation::SquareRoot => return self.canonical(self.square_root(operands[0], round)),
            };
            result.value.to_bits() as u64
        });
        self.canonical(result)
    }

    /// The nearest root, moved by one place if its exact square shows it to be on the wrong side.
    fn square_root(self, number: u64, round: Round) -> u64 {
        let quad = |number: u64| -> ieee::Quad {
            ieee::Double::from_bits(self.widen(number).to_bits().into()).convert(&mut false).value
        };
        let root = self.narrow(self.widen(number).sqrt(), NEAREST);
        let square = (quad(root) * quad(root)).value;
        match round {
            Round::TowardPositive if square < quad(number) => root + 1,
            Round::TowardNegative | Round::TowardZero if square > quad(number) => root - 1,
            _ => root,
        }
    }
}

//! The types that instructions and variables name.

use crate::real::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Predicate,
    /// `.b32` as well as `.u32`.
    Unsigned,
    Signed,
    Real(Format),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    /// Of one element.
    pub bits: u32,
    /// Two elements in one register, as in `.f16x2`.
    pub is_pair: bool,
}

impl Type {
    pub const PREDICATE: Type = Type::scalar(Kind::Predicate, 1);
    pub const U32: Type = Type::scalar(Kind::Unsigned, 32);
    pub const U64: Type = Type::scalar(Kind::Unsigned, 64);

    pub const fn scalar(kind: Kind, bits: u32) -> Type {
        Type { kind, bits, is_pair: false }
    }

    pub fn named(name: &str) -> Option<Type> {
        let (element, is_pair) = name.strip_suffix("x2").map_or((name, false), |element| (element, true));
        let real = |format: Format| (Kind::Real(format), format.bits());
        let (kind, bits) = match element {
            "pred" => (Kind::Predicate, 1),
            "b8" | "b16" | "b32" | "b64" | "b128" | "u8" | "u16" | "u32" | "u64" => {
                (Kind::Unsigned, element[1..].parse().ok()?)
            }
            "s8" | "s16" | "s32" | "s64" => (Kind::Signed, element[1..].parse().ok()?),
            "e4m3" => real(Format::E4M3),
            "e5m2" => real(Format::E5M2),
            "f16" => real(Format::Half),
            "bf16" => real(Format::BFloat),
            "tf32" => real(Format::TensorFloat),
            "f32" => real(Format::Single),
            "f64" => real(Format::Double),
            _ => return None,
        };
        Some(Type { kind, bits, is_pair })
    }

    pub fn format(self) -> Option<Format> {
        if let Kind::Real(format) = self.kind { Some(format) } else { None }
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        matches!(self.kind, Kind::Signed)
    }

    pub fn bytes(self) -> usize {
        (self.bits as usize / 8) << usize::from(self.is_pair)
    }

    /// The value of an element in the low bits of a register. The other bits of a register may hold anything.
    #[inline]
    pub fn extend(self, word: u64) -> u64 {
        let sign = u64::from(self.is_signed()) << (self.bits - 1);
        ((word & ones(self.bits)) ^ sign).wrapping_sub(sign)
    }

    /// The same, as a number.
    #[inline]
    pub fn value(self, word: u64) -> i128 {
        if self.is_signed() { (self.extend(word) as i64).into() } else { self.extend(word).into() }
    }

    /// The nearest integer that the type holds.
    #[inline]
    pub fn saturate(self, value: i128) -> u64 {
        let most = i128::from(ones(self.bits) >> u32::from(self.is_signed()));
        value.clamp(if self.is_signed() { !most } else { 0 }, most) as u64
    }

    /// Applies `operation` to each element. It gets no bits but the element's own.
    #[inline]
    pub fn each<const N: usize>(self, words: [u64; N], operation: impl Fn([u64; N]) -> u64) -> u64 {
        let mask = ones(self.bits);
        let element = |at: u32| (operation(words.map(|word| word >> at & mask)) & mask) << at;
        if self.is_pair { element(0) | element(self.bits) } else { element(0) }
    }
}

/// The low `count` bits, up to all 64.
#[inline]
pub fn ones(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

//! OpenCL's element types, and values of them as bits.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Integer { bits: u32, is_signed: bool },
    Real { bits: u32, fraction: u32 },
}

/// The element and the width of a type such as `uchar4`, or of what `const __global half *` points to.
pub fn parse(ty: &str) -> Option<(Element, usize)> {
    let word = ty.trim_end_matches([' ', '*']).rsplit(' ').next()?;
    let name = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let integer = |bits| Element::Integer { bits, is_signed: !name.starts_with('u') && !ty.contains("unsigned") };
    let element = match name.trim_start_matches('u') {
        "char" => integer(8),
        "short" => integer(16),
        "int" => integer(32),
        "long" => integer(64),
        "half" => Element::Real { bits: 16, fraction: 10 },
        "float" => Element::Real { bits: 32, fraction: 23 },
        "double" => Element::Real { bits: 64, fraction: 52 },
        _ => return None,
    };
    Some((element, word[name.len()..].parse().unwrap_or(1)))
}

impl Element {
    pub fn bits(self) -> u32 {
        let (Element::Integer { bits, .. } | Element::Real { bits, .. }) = self;
        bits
    }

    pub fn size(self) -> usize {
        self.bits() as usize / 8
    }

    pub fn is_real(self) -> bool {
        matches!(self, Element::Real { .. })
    }

    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub fn integer(self, word: u64) -> i128 {
        let is_negative = matches!(self, Element::Integer { is_signed: true, .. }) && word > self.mask() / 2;
        i128::from(word) - (i128::from(is_negative) << self.bits())
    }

    pub fn value(self, word: u64) -> f64 {
        match self {
            Element::Integer { .. } => self.integer(word) as f64,
            Element::Real { bits: 64, .. } => f64::from_bits(word),
            Element::Real { bits: 32, .. } => f32::from_bits(word as u32).into(),
            Element::Real { .. } => {
                let (exponent, fraction) = ((word >> 10 & 31) as i32, (word & 1023) as f64);
                let magnitude = match exponent {
                    0 => fraction * 2f64.powi(-24),
                    31 if fraction == 0.0 => f64::INFINITY,
                    31 => f64::NAN,
                    _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
                };
                if word >> 15 == 1 { -magnitude } else { magnitude }
            }
        }
    }

    /// A real number near `value`.
    pub fn near(self, value: f64) -> u64 {
        let float = (value as f32).to_bits();
        match self.bits() {
            64 => value.to_bits(),
            32 => float.into(),
            _ => u64::from(float >> 31 << 15 | ((float << 1 >> 14).saturating_sub(112 << 10)).min(31 << 10)),
        }
    }

    /// Any value, and often one at which some function changes its course.
    pub fn sample(self, rng: &mut Rng) -> u64 {
        let power = |rng: &mut Rng| 1u64 << rng.u32(..self.bits());
        let nudged = |word: u64, rng: &mut Rng| word.wrapping_add_signed(rng.i64(-1..=1));
        let word = match (self, rng.u32(..8)) {
            (_, 0 | 1) => rng.u64(..),
            (Element::Integer { .. }, 2) => rng.i64(-3..=3) as u64,
            (Element::Integer { .. }, 3) => nudged(self.mask() / 2, rng),
            (Element::Integer { .. }, 4) => rng.u64(..) >> rng.u32(..64),
            // Among these are the ties of a conversion to fewer digits.
            (Element::Integer { .. }, 5) => nudged(power(rng) | power(rng) | power(rng), rng),
            (Element::Integer { .. }, _) => nudged(power(rng), rng).wrapping_mul(if rng.bool() { 1 } else { u64::MAX }),
            (Element::Real { bits, fraction }, kind) => {
                let infinity = (self.mask() / 2) >> fraction << fraction;
                let magnitude = match kind {
                    2 => [0, 0, 1, 1 << fraction, infinity - 1, infinity, self.mask() / 2][rng.usize(..7)],
                    3 => self.near(f64::from(rng.u32(..600)) / 2.0),
                    4 => nudged(self.near(2f64.powi([7, 8, 15, 16, 31, 32, 63, 64][rng.usize(..8)])), rng),
                    // At and beside the ties between halves, subnormal ones included.
                    5 | 6 => nudged(self.near(f64::from(rng.u32(1..4096)) * 2f64.powi(rng.i32(-27..6))), rng),
                    _ => self.near(rng.f64() * 2f64.powi(rng.i32(-2..66))),
                };
                magnitude | u64::from(rng.bool()) << (bits - 1)
            }
        };
        word & self.mask()
    }

    /// How many real numbers apart two are, with both zeros as one.
    pub fn ulps(self, a: u64, b: u64) -> u64 {
        let rank = |word: u64| i128::from(word & (self.mask() / 2)) * if word > self.mask() / 2 { -1 } else { 1 };
        rank(a).abs_diff(rank(b)) as u64
    }

    pub fn read(self, bytes: &[u8], lane: usize) -> u64 {
        bytes[lane * self.size()..][..self.size()].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }

    pub fn write(self, bytes: &mut [u8], lane: usize, word: u64) {
        bytes[lane * self.size()..][..self.size()].copy_from_slice(&word.to_le_bytes()[..self.size()]);
    }
}

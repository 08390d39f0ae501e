//! Floating-point instructions whose result is exactly defined.

use anyhow::{Context, Result};

use crate::decode::Decoder;
use crate::real::{Format, NEAREST, Operation};
use crate::types::Type;

/// What an instruction's modifiers do to the numbers of one format.
#[derive(Clone, Copy)]
pub struct Treatment {
    pub format: Format,
    pub flushes: bool,
    clamp: Clamp,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clamp {
    None,
    /// `.sat`
    ZeroToOne,
    /// `.relu`
    NotNegative,
}

impl Treatment {
    pub fn take(it: &mut Decoder, ty: Type) -> Result<Self> {
        let clamp = match it.take_any(&["sat", "relu"]) {
            Some("sat") => Clamp::ZeroToOne,
            Some(_) => Clamp::NotNegative,
            None => Clamp::None,
        };
        Ok(Self { format: ty.format().context("its type is not modelled")?, flushes: it.take("ftz"), clamp })
    }

    #[inline]
    pub fn operand(self, number: u64) -> u64 {
        if self.flushes { self.format.flush(number) } else { number }
    }

    #[inline]
    pub fn result(self, number: u64) -> u64 {
        let (format, number) = (self.format, self.operand(number));
        match self.clamp {
            Clamp::None => number,
            Clamp::NotNegative if format.is_nan(number) => format.nan(),
            _ if format.is_nan(number) || number & format.sign() != 0 => 0,
            Clamp::NotNegative => number,
            Clamp::ZeroToOne => number.min(format.one()),
        }
    }
}

pub fn arithmetic(it: &mut Decoder) -> Result<()> {
    match it.instruction.opcode {
        "add" => rounded(it, Operation::Add, |[a, b]| a + b, |[a, b]| a + b),
        "sub" => rounded(it, Operation::Subtract, |[a, b]| a - b, |[a, b]| a - b),
        "mul" => rounded(it, Operation::Multiply, |[a, b]| a * b, |[a, b]| a * b),
        "div" => rounded(it, Operation::Divide, |[a, b]| a / b, |[a, b]| a / b),
        "rcp" => rounded(it, Operation::Reciprocal, |[a]| a.recip(), |[a]| a.recip()),
        "sqrt" => rounded(it, Operation::SquareRoot, |[a]| a.sqrt(), |[a]| a.sqrt()),
        _ => rounded(it, Operation::MultiplyAdd, |[a, b, c]| a.mul_add(b, c), |[a, b, c]| a.mul_add(b, c)),
    }
}

/// The host's own arithmetic does the usual forms, and software the rest.
fn rounded<const N: usize>(
    it: &mut Decoder,
    operation: Operation,
    single: impl Fn([f32; N]) -> f32 + Copy + Send + Sync + 'static,
    double: impl Fn([f64; N]) -> f64 + Copy + Send + Sync + 'static,
) -> Result<()> {
    const CARD_NAN: f32 = f32::from_bits(0x7FFF_FFFF);
    let (round, ty) = (it.take_rounding("").unwrap_or(NEAREST), it.take_type()?);
    let treatment @ Treatment { format, flushes, clamp } = Treatment::take(it, ty)?;
    let single = move |words: [u64; N]| {
        let result = single(words.map(|word| f32::from_bits(word as u32)));
        u64::from(if result.is_nan() { CARD_NAN } else { result }.to_bits())
    };
    let is_usual = round == NEAREST && clamp == Clamp::None && !ty.is_pair;
    let flush = |number| Format::Single.flush(number);
    match format {
        Format::Single if is_usual && flushes => it.compute([ty; N], move |words| flush(single(words.map(flush)))),
        Format::Single if is_usual => it.compute([ty; N], single),
        Format::Double if is_usual && !flushes => {
            it.compute([ty; N], move |words| double(words.map(f64::from_bits)).to_bits())
        }
        _ => it.compute([ty; N], move |words| {
            ty.each(words, |numbers| {
                treatment.result(format.compute(operation, &numbers.map(|it| treatment.operand(it)), round))
            })
        }),
    }
}

pub fn sign(it: &mut Decoder) -> Result<()> {
    let ty = it.take_type()?;
    let treatment @ Treatment { format, .. } = Treatment::take(it, ty)?;
    if it.instruction.opcode == "copysign" {
        return it.compute([ty; 2], move |[a, b]| a & format.sign() | format.magnitude(b));
    }
    let (kept, flipped) = if it.instruction.opcode == "abs" { (!format.sign(), 0) } else { (!0, format.sign()) };
    // A NaN loses its payload. A double one keeps its sign as it was, which the PTX ISA states for `abs.f64`.
    let nan_sign = if format == Format::Double { format.sign() } else { 0 };
    it.compute([ty], move |word| {
        ty.each(word, |[a]| match format.is_nan(a) {
            true => format.magnitude(format.nan()) | a & nan_sign,
            false => treatment.operand(a) & kept ^ flipped,
        })
    })
}

/// The lesser or the greater of two numbers. -0 is less than +0.
#[inline]
pub fn pick(format: Format, [a, b]: [u64; 2], is_min: bool, spreads_nan: bool) -> u64 {
    let rank = |number: u64| format.magnitude(number) as i64 ^ -i64::from(number & format.sign() != 0);
    match [a, b].map(|number| format.is_nan(number)) {
        [false, false] if (rank(a) < rank(b)) == is_min => a,
        [false, false] => b,
        [false, true] if !spreads_nan => a,
        [true, false] if !spreads_nan => b,
        _ => format.nan(),
    }
}

/// `min` and `max`.
pub fn extreme(it: &mut Decoder) -> Result<()> {
    let (is_min, ty) = (it.instruction.opcode == "min", it.take_type()?);
    let treatment @ Treatment { format, .. } = Treatment::take(it, ty)?;
    let (spreads_nan, combines_signs) = (it.take("NaN"), it.take("xorsign"));
    let kept = if it.take("abs") { !format.sign() } else { !0 };
    let of_two = move |[a, b]: [u64; 2]| {
        let picked = pick(format, [a, b].map(|number| treatment.operand(number) & kept), is_min, spreads_nan);
        if combines_signs && !format.is_nan(picked) { picked | (a ^ b) & format.sign() } else { picked }
    };
    if it.operands().len() == 4 {
        it.compute([ty; 3], move |words| ty.each(words, |[a, b, c]| of_two([of_two([a, b]), c])))
    } else {
        it.compute([ty; 2], move |words| ty.each(words, of_two))
    }
}

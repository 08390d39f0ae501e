//! Logic, shifts and bit fields.

use anyhow::Result;

use crate::decode::Decoder;
use crate::types::{Type, ones};

const NOT_FOUND: u64 = u32::MAX as u64;
const U32: Type = Type::U32;

pub fn logic(it: &mut Decoder) -> Result<()> {
    let ty = it.take_type()?;
    let all = ones(ty.bits);
    match it.instruction.opcode {
        "and" => it.compute([ty; 2], |[a, b]| a & b),
        "or" => it.compute([ty; 2], |[a, b]| a | b),
        "xor" => it.compute([ty; 2], |[a, b]| a ^ b),
        "not" => it.compute([ty], move |[a]| a ^ all),
        "cnot" => it.compute([ty], move |[a]| (a & all == 0).into()),
        _ => it.compute([ty; 4], |[a, b, c, table]| {
            let matching = |entry: u64| {
                let input = |word: u64, weight| if entry & weight == 0 { !word } else { word };
                input(a, 4) & input(b, 2) & input(c, 1)
            };
            (0..8).filter(|entry| table >> entry & 1 == 1).fold(0, |result, entry| result | matching(entry))
        }),
    }
}

/// How `.clamp` or `.wrap` reads a count of bits.
fn limited_count(it: &mut Decoder) -> Result<impl Fn(u64) -> u32 + Copy + use<>> {
    let clamps = it.take_one(&["clamp", "wrap"])? == "clamp";
    Ok(move |count| if clamps { (count as u32).min(32) } else { count as u32 % 32 })
}

fn joined(low: u64, high: u64) -> u64 {
    high << 32 | low & ones(32)
}

pub fn shift(it: &mut Decoder) -> Result<()> {
    let ty = it.take_type()?;
    match it.instruction.opcode {
        "shl" => it.compute([ty, U32], |[a, count]| a.unbounded_shl(count as u32)),
        "shr" if ty.is_signed() => {
            it.compute([ty, U32], move |[a, count]| (ty.extend(a) as i64).unbounded_shr(count as u32) as u64)
        }
        "shr" => it.compute([ty, U32], move |[a, count]| ty.extend(a).unbounded_shr(count as u32)),
        _ => {
            let (is_left, limited) = (it.take_one(&["l", "r"])? == "l", limited_count(it)?);
            it.compute([U32; 3], move |[low, high, count]| {
                joined(low, high) >> if is_left { 32 - limited(count) } else { limited(count) }
            })
        }
    }
}

pub fn scan(it: &mut Decoder) -> Result<()> {
    let ty = it.take_type()?;
    let unused = 64 - ty.bits;
    match it.instruction.opcode {
        "popc" => it.compute([ty], move |[a]| ty.extend(a).count_ones().into()),
        "clz" => it.compute([ty], move |[a]| (ty.extend(a).leading_zeros() - unused).into()),
        "brev" => it.compute([ty], move |[a]| a.reverse_bits() >> unused),
        "bfind" => {
            let as_shift = it.take("shiftamt");
            it.compute([ty], move |[a]| {
                let place = ty.value(a).max(!ty.value(a)).checked_ilog2();
                place.map_or(NOT_FOUND, |place| if as_shift { ty.bits - 1 - place } else { place }.into())
            })
        }
        _ => it.compute([U32; 3], |[mask, base, offset]| {
            let (base, offset) = (base % 32, offset as i32);
            let is_set = |place: &u64| mask >> place & 1 == 1;
            let skipped = offset.unsigned_abs().saturating_sub(1) as usize;
            let found = match offset {
                ..0 => (0..=base).rev().filter(is_set).nth(skipped),
                0 => Some(base).filter(is_set),
                1.. => (base..32).filter(is_set).nth(skipped),
            };
            found.unwrap_or(NOT_FOUND)
        }),
    }
}

/// Extends the low `bits` of a word as `ty` would be; no bits give 0.
fn extend_from(ty: Type, bits: u32, word: u64) -> u64 {
    if bits == 0 { 0 } else { Type { bits: bits.min(64), ..ty }.extend(word) }
}

pub fn field(it: &mut Decoder) -> Result<()> {
    let ty = it.take_type()?;
    let byte = |word: u64| u32::from(word as u8);
    match it.instruction.opcode {
        "bfe" => it.compute([ty, U32, U32], move |[a, start, length]| {
            extend_from(ty, byte(length), ty.value(a).unbounded_shr(byte(start)) as u64)
        }),
        "bfi" => it.compute([ty, ty, U32, U32], move |[field, base, start, length]| {
            let mask = ones(byte(length)).unbounded_shl(byte(start));
            base & !mask | field.unbounded_shl(byte(start)) & mask
        }),
        "bmsk" => {
            let limited = limited_count(it)?;
            it.compute([U32; 2], move |[start, length]| ones(limited(length)) << limited(start))
        }
        _ => {
            let limited = limited_count(it)?;
            it.compute([U32; 2], move |[a, length]| extend_from(ty, limited(length), a))
        }
    }
}

pub fn permute(it: &mut Decoder) -> Result<()> {
    it.take_type()?;
    // A mode is four selectors to choose from.
    let selectors = it.take_with(|mode| match mode {
        "f4e" => Some([0x3210, 0x4321, 0x5432, 0x6543]),
        "b4e" => Some([0x5670, 0x6701, 0x7012, 0x0123]),
        "rc8" => Some([0x0000, 0x1111, 0x2222, 0x3333]),
        "ecl" => Some([0x3210, 0x3211, 0x3222, 0x3333]),
        "ecr" => Some([0x0000, 0x1110, 0x2210, 0x3210]),
        "rc16" => Some([0x1010, 0x3232, 0x1010, 0x3232]),
        _ => None,
    });
    it.compute([U32; 3], move |[a, b, choice]| {
        let selector = selectors.map_or(choice, |selectors| selectors[choice as usize % 4]);
        // A nibble picks a byte, and its top bit asks for that byte's sign instead.
        let byte = |nibble: u64| {
            let picked = (joined(a, b) >> (nibble % 8 * 8)) as i8;
            u64::from(if nibble & 8 == 0 { picked } else { picked >> 7 } as u8)
        };
        (0..4).fold(0, |result, at| result | byte(selector >> (4 * at)) << (8 * at))
    })
}

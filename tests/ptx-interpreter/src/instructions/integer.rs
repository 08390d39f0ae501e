//! Integer arithmetic.

use anyhow::Result;

use crate::code::Source;
use crate::decode::Decoder;
use crate::types::{Type, ones};

pub fn arithmetic(it: &mut Decoder) -> Result<()> {
    let (opcode, ty) = (it.instruction.opcode, it.take_type()?);
    let value = move |word| ty.value(word);
    match opcode {
        "add" if it.take("sat") => it.compute([ty; 2], move |[a, b]| ty.saturate(value(a) + value(b))),
        "sub" if it.take("sat") => it.compute([ty; 2], move |[a, b]| ty.saturate(value(a) - value(b))),
        "add" if ty.is_pair => it.compute([ty; 2], move |words| ty.each(words, |[a, b]| a + b)),
        "add" => it.compute([ty; 2], |[a, b]| a.wrapping_add(b)),
        "sub" => it.compute([ty; 2], |[a, b]| a.wrapping_sub(b)),
        // What division by zero gives is unspecified.
        "div" => it.compute([ty; 2], move |[a, b]| value(a).checked_div(value(b)).unwrap_or(-1) as u64),
        "rem" => it.compute([ty; 2], move |[a, b]| value(a).checked_rem(value(b)).unwrap_or(-1) as u64),
        "neg" => it.compute([ty], |[a]| a.wrapping_neg()),
        "abs" => it.compute([ty], move |[a]| value(a).unsigned_abs() as u64),
        "sad" => it.compute([ty; 3], move |[a, b, c]| c.wrapping_add(value(a).abs_diff(value(b)) as u64)),
        _ => {
            let (is_min, least) = (opcode == "min", if it.take("relu") { 0 } else { i128::MIN });
            let pick = move |[a, b]: [u64; 2]| value(if (value(a) < value(b)) == is_min { a } else { b }).max(least);
            it.compute([ty; 2], move |words| ty.each(words, |elements| pick(elements) as u64))
        }
    }
}

fn high_half(ty: Type, a: u64, b: u64) -> u64 {
    (ty.value(a).wrapping_mul(ty.value(b)) >> ty.bits) as u64
}

pub fn product(it: &mut Decoder) -> Result<()> {
    let (part, ty) = (it.take_one(&["lo", "hi", "wide"])?, it.take_type()?);
    if it.instruction.opcode.ends_with("24") {
        let (factor, shift) = (Type { bits: 24, ..ty }, if part == "hi" { 16 } else { 0 });
        return multiply(it, ty, move |a, b| factor.extend(a).wrapping_mul(factor.extend(b)) >> shift);
    }
    match part {
        "lo" => multiply(it, ty, u64::wrapping_mul),
        "hi" => multiply(it, ty, move |a, b| high_half(ty, a, b)),
        _ => multiply(it, ty, move |a, b| ty.extend(a).wrapping_mul(ty.extend(b))),
    }
}

fn multiply(
    it: &mut Decoder,
    ty: Type,
    product: impl Fn(u64, u64) -> u64 + Copy + Send + Sync + 'static,
) -> Result<()> {
    if it.instruction.opcode.starts_with("mad") {
        it.compute([ty; 3], move |[a, b, c]| product(a, b).wrapping_add(c))
    } else {
        it.compute([ty; 2], move |[a, b]| product(a, b))
    }
}

/// `add.cc`, `addc` and their kin.
pub fn with_carry(it: &mut Decoder) -> Result<()> {
    let (opcode, sets_carry, ty) = (it.instruction.opcode, it.take("cc"), it.take_type()?);
    let [a, b] = if opcode.starts_with("mad") {
        let (is_high, [a, b, c]) = (it.take_one(&["lo", "hi"])? == "hi", it.sources([ty; 3])?);
        [it.temporary([a, b], move |[a, b]| if is_high { high_half(ty, a, b) } else { a.wrapping_mul(b) }), c]
    } else {
        it.sources([ty; 2])?
    };
    let carry = if opcode.ends_with('c') { Source::Register(it.carry()) } else { it.constant(0) };
    let flag = if sets_carry { it.carry() } else { it.scratch() };
    let (result, subtracts) = (it.result()?, opcode.starts_with("sub"));
    it.map([result, flag], [a, b, carry], move |[a, b, carry]| {
        let [a, b, carry] = [a & ones(ty.bits), b & ones(ty.bits), carry & 1].map(i128::from);
        let total = if subtracts { a - b - carry } else { a + b + carry };
        [total as u64, (total >> ty.bits) as u64 & 1]
    });
    Ok(())
}

pub fn dot_product(it: &mut Decoder) -> Result<()> {
    let count = if it.instruction.opcode == "dp4a" { 4 } else { 2 };
    let first_byte = if count == 2 && it.take_one(&["lo", "hi"])? == "hi" { 2 } else { 0 };
    let (left, right) = (Type { bits: 32 / count, ..it.take_type()? }, Type { bits: 8, ..it.take_type()? });
    it.compute([Type::U32; 3], move |[a, b, sum]| {
        let term = |at| left.extend(a >> (left.bits * at)).wrapping_mul(right.extend(b >> (8 * (first_byte + at))));
        (0..count).map(term).fold(sum, u64::wrapping_add)
    })
}

/// The instructions on two or four elements of `bits` each, with no selectors.
pub fn video(it: &mut Decoder, bits: u32) -> Result<()> {
    let result = if it.instruction.opcode.starts_with("vset") { Type::U32 } else { it.take_type()? };
    let [result, left, right] = [result, it.take_type()?, it.take_type()?].map(|ty| Type { bits, ..ty });
    let (saturates, sums) = (it.take("sat"), it.take("add"));
    let operation: fn(i128, i128) -> i128 = match it.instruction.opcode.trim_end_matches(['2', '4']) {
        "vadd" => |a, b| a + b,
        "vsub" => |a, b| a - b,
        "vavrg" => |a, b| (a + b + i128::from(a + b >= 0)) >> 1,
        "vabsdiff" => |a, b| (a - b).abs(),
        "vmin" => i128::min,
        "vmax" => i128::max,
        _ => match it.take_one(&["eq", "ne", "lt", "le", "gt", "ge"])? {
            "eq" => |a, b| (a == b).into(),
            "ne" => |a, b| (a != b).into(),
            "lt" => |a, b| (a < b).into(),
            "le" => |a, b| (a <= b).into(),
            "gt" => |a, b| (a > b).into(),
            _ => |a, b| (a >= b).into(),
        },
    };
    it.compute([Type::U32; 3], move |[a, b, c]| {
        let element = |at: u32| match operation(left.value(a >> at), right.value(b >> at)) {
            value if sums => value as u64,
            value => (if saturates { result.saturate(value) } else { value as u64 } & ones(bits)) << at,
        };
        (0..32).step_by(bits as usize).map(element).fold(if sums { c } else { 0 }, u64::wrapping_add)
    })
}

//! Finds sums whose terms are products of bytes.

use crate::llvm::{Block, Inst, Opcode, Signedness, Value};

/// A shift by more is packing bytes, not weighting them.
const LARGEST_SHIFT: i64 = 6;
/// How far a byte is followed through shifts and casts.
const DEPTH_LIMIT: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Byte<'m> {
    Constant(u8),
    /// A plain `load i8`.
    Loaded(Inst<'m>),
    /// A byte of an integer or of a vector of bytes, counted from the least significant.
    Part(Value<'m>, u32),
}

#[derive(Clone, Copy)]
pub struct Factor<'m> {
    pub byte: Byte<'m>,
    pub sign: Signedness,
}

pub type Product<'m> = [Factor<'m>; 2];

/// One operand of the additions.
pub struct Term<'m> {
    pub value: Value<'m>,
    /// One, or one a lane for a vector reduction, or none.
    pub products: Vec<Product<'m>>,
}

pub struct Sum<'m> {
    pub root: Inst<'m>,
    pub terms: Vec<Term<'m>>,
}

/// The sums that hold a product, in the block's order.
pub fn all_in(block: Block) -> Vec<Sum> {
    let is_root = |inst: &Inst| (is_addition(*inst) || is_reduction(*inst)) && !is_inner(*inst);
    let sums = block.instructions().filter(is_root).map(|root| Sum { root, terms: terms_of(root) });
    sums.filter(|sum| sum.products().next().is_some()).collect()
}

impl<'m> Sum<'m> {
    pub fn products(&self) -> impl Iterator<Item = Product<'m>> {
        self.terms.iter().flat_map(|term| term.products.iter().copied())
    }
}

fn is_addition(inst: Inst) -> bool {
    inst.opcode() == Opcode::Add && inst.ty().int_width().is_some_and(|width| width >= 16)
}

fn is_reduction(inst: Inst) -> bool {
    inst.calls("llvm.vector.reduce.add")
}

/// Whether its only use is to be added to in the same block.
fn is_inner(inst: Inst) -> bool {
    inst.only_user().and_then(Value::as_inst).is_some_and(|user| is_addition(user) && user.block() == inst.block())
}

fn terms_of(root: Inst) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut pending = if is_addition(root) { root.operands().collect() } else { vec![Value::from(root)] };
    while let Some(value) = pending.pop() {
        match value.as_inst() {
            Some(inst) if is_addition(inst) && is_inner(inst) => pending.extend(inst.operands()),
            // What has other uses must be computed anyway.
            Some(inst) if inst == root || inst.only_user().is_some() => {
                terms.push(Term { value, products: products_of(inst).unwrap_or_default() });
            }
            _ => terms.push(Term { value, products: Vec::new() }),
        }
    }
    terms
}

fn products_of(term: Inst) -> Option<Vec<Product>> {
    if is_reduction(term) {
        let vector = term.operand(0);
        return (0..vector.ty().lanes()?).map(|lane| product(vector, Some(lane))).collect();
    }
    let (value, lane) = through_extraction(term.into());
    Some(vec![product(value, lane)?])
}

fn through_extraction(value: Value) -> (Value, Option<u32>) {
    let extraction = value.as_inst().filter(|inst| inst.opcode() == Opcode::ExtractElement);
    let lane = |inst: Inst| {
        u32::try_from(inst.operand(1).as_int()?).ok().filter(|&at| Some(at) < inst.operand(0).ty().lanes())
    };
    extraction.and_then(|inst| Some((inst.operand(0), Some(lane(inst)?)))).unwrap_or((value, None))
}

fn width_of(value: Value) -> Option<u32> {
    value.ty().scalar().int_width()
}

fn constant_of(value: Value, lane: Option<u32>) -> Option<i64> {
    lane.map_or(Some(value), |lane| value.element(lane))?.as_int()
}

fn product(value: Value, lane: Option<u32>) -> Option<Product> {
    if let Some(lone) = factor(value, lane) {
        return Some([lone, number(1)?]);
    }
    let inst = value.as_inst()?;
    let (narrow, extension) = match inst.opcode() {
        opcode @ (Opcode::SExt | Opcode::ZExt) => (inst.operand(0).as_inst()?, Some(opcode)),
        _ => (inst, None),
    };
    let other = match narrow.opcode() {
        Opcode::Mul => factor(narrow.operand(1), lane)?,
        Opcode::Shl => {
            number(1 << constant_of(narrow.operand(1), lane).filter(|by| (0..=LARGEST_SHIFT).contains(by))?)?
        }
        _ => return None,
    };
    let factors = [factor(narrow.operand(0), lane)?, other];
    // Sixteen bits hold any product, if they are then extended as the product's sign asks.
    let may_be_negative = factors.iter().any(|it| it.sign.is_signed() && !matches!(it.byte, Byte::Constant(..128)));
    let is_exact = match (extension, width_of(narrow.into())?) {
        (None, _) => true,
        (Some(Opcode::SExt), width) => width > 16 || (width == 16 && may_be_negative),
        (_, width) => width >= 16 && !may_be_negative,
    };
    is_exact.then_some(factors)
}

fn number<'m>(value: i64) -> Option<Factor<'m>> {
    (-128..256)
        .contains(&value)
        .then_some(Factor { byte: Byte::Constant(value as u8), sign: Signedness::signed_if(value < 128) })
}

/// A value that is one byte, extended.
fn factor(value: Value, lane: Option<u32>) -> Option<Factor> {
    if value.is_constant() {
        return number(constant_of(value, lane)?);
    }
    let (value, lane) = if lane.is_none() { through_extraction(value) } else { (value, lane) };
    let (inst, width) = (value.as_inst()?, width_of(value)?);
    let is_by = |amount: u32| lane.is_none() && width >= 16 && inst.operand(1).as_int() == Some(amount.into());
    let (source, shift, sign) = match inst.opcode() {
        opcode @ (Opcode::SExt | Opcode::ZExt) if width_of(inst.operand(0)) == Some(8) => {
            (inst.operand(0), 0, Signedness::signed_if(opcode == Opcode::SExt))
        }
        Opcode::And if is_by(255) => (inst.operand(0), 0, Signedness::Unsigned),
        opcode @ (Opcode::AShr | Opcode::LShr) if width % 8 == 0 && is_by(width - 8) => {
            (inst.operand(0), width / 8 - 1, Signedness::signed_if(opcode == Opcode::AShr))
        }
        _ => return None,
    };
    Some(Factor { byte: lane.map_or_else(|| trace(source, shift), |lane| Byte::Part(source, lane)), sign })
}

/// Follows a byte of an integer to the value that it was taken from.
fn trace(mut value: Value, mut index: u32) -> Byte {
    for _ in 0..DEPTH_LIMIT {
        let (Some(inst), Some(width)) = (value.as_inst(), value.ty().int_width()) else { break };
        let bytes_shifted =
            || inst.operand(1).as_int().filter(|by| by % 8 == 0).and_then(|by| u32::try_from(by / 8).ok());
        index = match (inst.opcode(), through_extraction(value)) {
            (Opcode::Load, _) if width == 8 && inst.is_plain_access() => return Byte::Loaded(inst),
            (_, (vector, Some(lane))) if width == 8 => return Byte::Part(vector, lane),
            (Opcode::Trunc, _) => index,
            (Opcode::LShr | Opcode::AShr, _) => match bytes_shifted().filter(|&by| by < width / 8 - index) {
                Some(by) => index + by,
                None => break,
            },
            (Opcode::Shl, _) => match bytes_shifted().filter(|&by| by <= index) {
                Some(by) => index - by,
                None => break,
            },
            _ => break,
        };
        value = inst.operand(0);
    }
    Byte::Part(value, index)
}

//! Splits an address into a part that varies and a constant offset, so that neighbouring loads are recognised.

use crate::llvm::{Inst, IntPredicate, Module, Opcode, Signedness, TypeKind, Value};

/// How many operations are looked through.
const STEP_LIMIT: usize = 32;

/// An object plus scaled indices, each with how it is extended to the width of a pointer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Base<'m> {
    pub object: Value<'m>,
    pub indices: Vec<Index<'m>>,
}

pub fn split<'m>(module: Module<'m>, pointer: Value<'m>) -> (Base<'m>, i64) {
    let (mut base, mut offset) = (Base { object: pointer, indices: Vec::new() }, 0i64);
    let mut pending = Vec::new();
    for _ in 0..STEP_LIMIT {
        if let Some((fields, indices)) = steps_of(module, base.object) {
            offset = offset.wrapping_add(fields);
            pending.extend(indices);
        } else if base.object.operator() != Some(Opcode::AddrSpaceCast) {
            break;
        }
        base.object = base.object.operands().next().expect("it has a pointer operand");
    }

    let (pointer_bits, mut steps) = (module.bits_of(pointer.ty()), 0);
    while let Some((index, extension, scale)) = pending.pop() {
        steps += 1;
        let (width, signed) = (index.ty().int_width().unwrap_or(0), extension.is_signed());
        if let Some(number) = index.as_int().filter(|&number| signed || number >= 0) {
            offset = offset.wrapping_add(number.wrapping_mul(scale));
            continue;
        }
        match index.as_inst().filter(|_| steps < STEP_LIMIT).map(|inst| (inst, inst.opcode())) {
            Some((inst, Opcode::SExt)) if signed => pending.push((inst.operand(0), extension, scale)),
            // Flagged as never negative, it is also a sign extension, which suits an addition flagged only as signed.
            Some((inst, Opcode::ZExt)) => {
                let extension = Signedness::signed_if(inst.is_never_negative());
                pending.push((inst.operand(0), extension, scale));
            }
            Some((inst, opcode @ (Opcode::Add | Opcode::Or)))
                if inst.never_wraps(extension) || (opcode == Opcode::Add && width >= pointer_bits) =>
            {
                pending.extend(inst.operands().map(|operand| (operand, extension, scale)));
            }
            Some((inst, _))
                if let Some(factor) = constant_factor(inst)
                    && (inst.never_wraps(extension) || width >= pointer_bits) =>
            {
                pending.push((inst.operand(0), extension, scale.wrapping_mul(factor)));
            }
            _ => base.indices.push((index, extension, scale)),
        }
    }
    // Only equality is asked of the list, so this order reaches no output.
    base.indices.sort_by_key(|&(index, extension, scale)| (index.identity(), extension as u8, scale));
    (base, offset)
}

pub type Index<'m> = (Value<'m>, Signedness, i64);

/// What a product or a shift multiplies its first operand by, if that is a positive constant.
fn constant_factor(inst: Inst) -> Option<i64> {
    let operand = || inst.operand(1).as_int().filter(|&number| number > 0);
    match inst.opcode() {
        Opcode::Mul => operand(),
        Opcode::Shl => operand().filter(|&by| by < 63).map(|by| 1 << by),
        _ => None,
    }
}

/// What a `getelementptr` adds: the offset of its fields, and its other indices.
pub fn steps_of<'m>(module: Module<'m>, pointer: Value<'m>) -> Option<(i64, Vec<Index<'m>>)> {
    let (mut ty, mut fields, mut indices) = (pointer.indexed_type()?, 0, Vec::new());
    for (position, index) in pointer.operands().skip(1).enumerate() {
        if position > 0 && ty.kind() == TypeKind::Struct {
            let field = index.as_int()? as u32;
            fields += module.field_offset(ty, field) as i64;
            ty = ty.subtypes()[field as usize];
        } else {
            ty = if position > 0 { ty.subtypes()[0] } else { ty };
            indices.push((index, Signedness::Signed, module.size_of(ty)? as i64));
        }
    }
    Some((fields, indices))
}

impl<'m> Base<'m> {
    /// The alignment of the indices together, up to `limit`.
    pub fn index_alignment(&self, module: Module, limit: u32) -> u32 {
        let zeros =
            self.indices.iter().map(|&(index, _, scale)| module.known_low_zeros(index) + scale.trailing_zeros());
        1 << zeros.fold(limit.ilog2(), u32::min)
    }
}

/// The test of `index < 0 ? length : 0`, which is what Python adds to an index. LLVM may have moved a constant from the index
/// into the test, and made that unsigned.
pub fn test_of_negative_index(choice: Inst) -> Option<Inst> {
    const FURTHEST: i64 = 1 << 24;
    let test = (choice.opcode() == Opcode::Select).then(|| choice.operand(0).as_inst())??;
    let otherwise = match test.int_predicate()? {
        IntPredicate::SLT | IntPredicate::ULT => choice.operand(2),
        IntPredicate::SGT | IntPredicate::UGT => choice.operand(1),
        _ => return None,
    };
    let is_near_zero = test.operand(1).as_int().is_some_and(|it| (-FURTHEST..FURTHEST).contains(&it));
    (otherwise.as_int() == Some(0) && is_near_zero && test.operand(0).ty().int_width() == Some(64)).then_some(test)
}

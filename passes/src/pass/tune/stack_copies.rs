//! A stack slot that only ever holds constants, or a copy of a parameter, need not be built by every thread.

use crate::analysis::uses::Uses;
use crate::job::Job;
use crate::llvm::{Builder, Function, Inst, Module, Opcode, TypeKind, Value, alignment_at};
use crate::tables::address_spaces::{GENERIC, GLOBAL};
use std::collections::HashMap;

/// A larger slot is not read for constants.
const LARGEST_TABLE: u64 = 1 << 16;

/// Whether each parameter that has been looked at is never written.
type Unwritten<'m> = HashMap<Value<'m>, bool>;

pub fn run(job: &mut Job, function: Function) {
    let slots: Vec<_> =
        function.blocks().take(1).flat_map(|entry| entry.instructions()).filter(|it| it.is_fixed_slot()).collect();
    // A copy of a copy is seen once the first is gone.
    let (mut left, mut unwritten) = (slots, Unwritten::new());
    for _ in 0..3 {
        let before = left.len();
        left.retain(|&slot| !replace(job, slot, &mut unwritten));
        if left.len() == before {
            break;
        }
    }
}

/// Whatever is read before it is written is undefined, so it may as well be what is written later.
fn replace<'m>(job: &mut Job, slot: Inst<'m>, unwritten: &mut Unwritten<'m>) -> bool {
    let module = job.module;
    let size = slot.slot_type().and_then(|ty| module.size_of(ty)).filter(|_| slot.operand(0).as_int() == Some(1));
    // An address that says it is local cannot point elsewhere.
    let uses = Uses::of(*slot).filter(|it| slot.ty().address_space() == Some(GENERIC) && !it.is_cast);
    let uses = uses.filter(|it| !it.is_merged && it.tests.is_empty() && !it.reads.is_empty());
    let Some((size, uses)) = size.zip(uses).filter(|(_, uses)| !uses.writes.is_empty()) else { return false };
    let builder = Builder::before(slot);
    let source = if let Some((parameter, offset)) = copied_parameter(module, slot, size, &uses.writes, unwritten) {
        super::TUNED
            .rewrote(job, uses.writes[0], || "a parameter is read in place, not from a copy on the stack".into());
        builder.expr(parameter).offset(builder.i64(offset))
    } else if let Some(bytes) = constant_contents(module, slot, size, &uses.writes) {
        super::TUNED.rewrote(job, uses.writes[0], || {
            format!("a table of {size} bytes is kept in global memory, not on the stack")
        });
        let table = module.add_constant("table", module.byte_array(&bytes), GLOBAL);
        table.align_to(slot.stated_alignment());
        builder.expr(table).convert(slot.ty())
    } else {
        return false;
    };
    uses.writes.into_iter().chain(uses.notes).for_each(Inst::erase);
    slot.replace(source);
    true
}

/// The kernel's parameter, and the offset in it, that the one write copies the whole slot from.
fn copied_parameter<'m>(
    module: Module,
    slot: Inst,
    size: u64,
    writes: &[Inst<'m>],
    unwritten: &mut Unwritten<'m>,
) -> Option<(Value<'m>, i64)> {
    let &[copy] = writes else { return None };
    let is_whole =
        copy.calls("llvm.memcpy") && copy.operand(0) == *slot && copy.operand(2).as_int() == Some(size as i64);
    let (parameter, offset) = is_whole.then(|| copy.operand(1).strip_constant_offsets(module))?;
    let (_, alignment) = parameter.passed_by_value().filter(|_| parameter.ty() == slot.ty())?;
    let is_aligned = alignment_at(alignment, offset) >= slot.stated_alignment();
    let is_unwritten = || Uses::of(parameter).is_some_and(|uses| uses.writes.is_empty());
    (is_aligned && *unwritten.entry(parameter).or_insert_with(is_unwritten)).then_some((parameter, offset))
}

/// The slot's bytes, if all writes are of constants, to fixed places, and agree where they meet.
fn constant_contents(module: Module, slot: Inst, size: u64, writes: &[Inst]) -> Option<Vec<u8>> {
    let mut contents = vec![None; (size <= LARGEST_TABLE).then_some(size)? as usize];
    for &write in writes {
        let (pointer, bytes) = match write.opcode() {
            Opcode::Store => (write.operand(1), bytes_of(module, write.operand(0))?),
            _ if write.calls("llvm.memset") => {
                let length = usize::try_from(write.operand(2).as_int()?).ok().filter(|&it| it <= contents.len())?;
                (write.operand(0), vec![write.operand(1).as_int()? as u8; length])
            }
            _ => return None,
        };
        let (base, offset) = pointer.strip_constant_offsets(module);
        let place =
            contents.get_mut(usize::try_from(offset).ok().filter(|_| base == *slot)?..)?.get_mut(..bytes.len())?;
        if place.iter_mut().zip(bytes).any(|(old, new)| *old.get_or_insert(new) != new) {
            return None;
        }
    }
    Some(contents.into_iter().map(Option::unwrap_or_default).collect())
}

/// A constant number, or an array of them.
fn bytes_of(module: Module, constant: Value) -> Option<Vec<u8>> {
    let (ty, size) = (constant.ty(), module.size_of(constant.ty())?);
    if !constant.is_constant()
        || size > LARGEST_TABLE
        || module.stored_size_of(ty.scalar()) != module.size_of(ty.scalar())
    {
        return None;
    }
    match ty.kind() {
        TypeKind::Array { length } if !ty.part(0)?.is_aggregate() => Some(
            (0..length as u32).map(|at| bytes_of(module, constant.element(at)?)).collect::<Option<Vec<_>>>()?.concat(),
        ),
        _ if ty.is_aggregate() => None,
        _ => module.bytes_of(constant),
    }
}

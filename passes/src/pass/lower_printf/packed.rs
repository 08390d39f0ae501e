//! Turns `vprintf` calls that a front end has packed back into variadic calls, so that they are repaired like any.
//!
//! They call a stand-in, not `printf`, which may be the user's. The stand-in has a body, so the module still works if
//! it is linked before the pass's second step, or without it.

use super::device::LOWERED;
use super::origins::Tracer;
use crate::analysis::printf_stand_in::{self, STAND_IN};
use crate::llvm::{Builder, Function, Inst, Linkage, Module, Opcode, Type, TypeKind, Value};
use std::collections::{HashMap, HashSet};

/// clang's prefixes for the types of the source. Who packs one by hand may mean its bytes to be read another way.
const SOURCE_TYPES: [&str; 3] = ["struct.", "class.", "union."];

/// How far before a call, beyond the stores themselves, its stores are looked for.
const STORE_WINDOW: usize = 256;

/// The offset and the type of each argument.
type Layout<'m> = Vec<(i64, Type<'m>)>;

/// Returns whether it changed the module. `is_devices` says that no `printf` of the user's can take these calls.
pub fn unpack(vprintf: Function, is_devices: bool) -> bool {
    let (module, mut tracer) = (vprintf.module(), Tracer::default());
    let is_plain = |call: &Inst| call.call_type() == vprintf.value_type() && !call.has_tag(LOWERED);
    let calls = vprintf.calls().into_iter().filter(is_plain);
    let found: Vec<_> = calls.filter_map(|call| Some((call, layout(module, call.operand(1), &mut tracer)?))).collect();
    if found.is_empty() {
        return false;
    }
    let Some(stand_in) = stand_in(vprintf) else { return false };
    let (mut slots, mut seen) = (Vec::new(), HashSet::new());
    for (call, layout) in found {
        let (builder, format, buffer) = (Builder::before(call), call.operand(0), call.operand(1));
        let stored = stored_before(call, buffer, &layout);
        let mut arguments = vec![builder.expr(format)];
        arguments.extend(layout.iter().map(|&(offset, ty)| match stored.get(&offset) {
            Some(&value) => builder.expr(value),
            None => builder.expr(buffer).offset(builder.i64(offset)).load(ty),
        }));
        let unpacked = builder.call(stand_in, &arguments).value.as_inst().expect("a call is an instruction");
        if is_devices {
            // A run-time format may take an integer for the address of a string.
            unpacked.mark_as_output(format.is_constant());
        }
        // Calls that LLVM joins lose their source lines.
        unpacked.add_call_attribute("nomerge");
        call.replace(unpacked);
        let slot = buffer.pointed_object().as_inst().filter(|slot| slot.opcode() == Opcode::Alloca);
        slots.extend(slot.filter(|&slot| seen.insert(slot)));
    }
    slots.into_iter().for_each(erase_if_never_read);
    true
}

fn stand_in(vprintf: Function) -> Option<Function> {
    let module = vprintf.module();
    let stand_in = module.declare(STAND_IN, printf_stand_in::ty(module))?;
    if stand_in.is_declaration() {
        stand_in.define(|builder, parameters| {
            let pointer = module.pointer(0);
            let list = builder.stack_slot(pointer, 8);
            builder.intrinsic("llvm.va_start", &[pointer], &[list]);
            super::device::call_vprintf(vprintf, parameters[0], list.load(pointer))
        });
    }
    keep_opaque(stand_in);
    Some(stand_in)
}

/// A definition that the linker may replace is one that the optimiser leaves alone.
pub fn keep_opaque(stand_in: Function) {
    stand_in.set_linkage(Linkage::LinkOnceAny);
}

/// The layout of every buffer that this pointer may be, if they agree.
fn layout<'m>(module: Module<'m>, buffer: Value<'m>, tracer: &mut Tracer<'m>) -> Option<Layout<'m>> {
    let origins = tracer.origins(buffer);
    let mut layouts = origins.found.iter().map(|origin| {
        let slot = origin.value.as_inst().filter(|slot| slot.opcode() == Opcode::Alloca);
        match slot {
            _ if !origin.is_direct => None,
            Some(slot) if slot.operand(0).as_int() == Some(1) => fields(module, slot.slot_type()?),
            _ => origin.value.is_all_zeros().then(Vec::new),
        }
    });
    let first = layouts.next().unwrap_or(Some(Vec::new()))?;
    layouts.all(|other| other.as_ref() == Some(&first)).then_some(first)
}

fn fields<'m>(module: Module<'m>, ty: Type<'m>) -> Option<Layout<'m>> {
    let is_scalar = |ty: Type| ty.is_real() || matches!(ty.kind(), TypeKind::Int(_) | TypeKind::Pointer { .. });
    let is_users = ty.struct_name().is_some_and(|name| SOURCE_TYPES.iter().any(|prefix| name.starts_with(prefix)));
    if ty.kind() != TypeKind::Struct || is_users {
        return None;
    }
    let field = |(index, field): (u32, Type<'m>)| {
        is_scalar(field.scalar()).then(|| (module.field_offset(ty, index) as i64, field))
    };
    (0..).zip(ty.subtypes()).map(field).collect()
}

/// The values that are stored whole into the buffer just before the call, by offset.
fn stored_before<'m>(call: Inst<'m>, buffer: Value<'m>, layout: &Layout) -> HashMap<i64, Value<'m>> {
    let (module, buffer, mut stored) = (call.function().module(), buffer.strip_pointer_casts(), HashMap::new());
    let nearby = call.preceding().take(STORE_WINDOW + 2 * layout.len());
    for store in nearby.filter(|inst| inst.is_observable()).take(layout.len()) {
        if store.opcode() != Opcode::Store {
            break;
        }
        let (value, (base, offset)) = (store.operand(0), store.operand(1).strip_constant_offsets(module));
        let field = layout.binary_search_by_key(&offset, |&(offset, _)| offset);
        if base != buffer || !field.is_ok_and(|index| layout[index].1 == value.ty()) {
            break;
        }
        stored.entry(offset).or_insert(value);
    }
    stored
}

fn erase_if_never_read(slot: Inst) {
    // Each comes after the pointer that it uses.
    let (mut doomed, mut visited) = (vec![slot], 0);
    while let Some(&pointer) = doomed.get(visited) {
        for user in pointer.users().into_iter().filter_map(Value::as_inst) {
            let is_derived = matches!(user.opcode(), Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast);
            let is_write = user.opcode() == Opcode::Store && user.operand(0) != *pointer;
            if !is_derived && !is_write && !user.marks_lifetime() {
                return;
            }
            doomed.push(user);
        }
        visited += 1;
    }
    doomed.into_iter().rev().for_each(Inst::erase);
}

//! Reaches a neighbour's address by a constant offset, which is part of a load or a store. llc does that only for indices that
//! are sign-extended, and LLVM turns those that it knows to be positive into zero extensions.

use crate::analysis::address;
use crate::job::Job;
use crate::llvm::{Builder, Function, Opcode, Value};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

pub fn run(job: &mut Job, function: Function) {
    let module = job.module;
    let mut replaced = Vec::new();
    for block in function.blocks() {
        let mut first_of = HashMap::new();
        for (access, pointer) in block.instructions().filter_map(|inst| Some((inst, inst.accessed_pointer()?))) {
            let (own_base, _) = pointer.strip_constant_offsets(module);
            if !has_zero_extended_index(own_base) {
                continue;
            }
            let (base, offset) = address::split(module, pointer);
            let (first, first_base, first_offset) = match first_of.entry((base, pointer.ty())) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(place) => *place.insert((pointer, own_base, offset)),
            };
            if first_base != own_base {
                super::TUNED
                    .rewrote_at_no_cost(job, access, || "an address is a constant offset from a neighbour's".into());
                let builder = Builder::before(access);
                let moved = builder.expr(first).offset(builder.i64(offset.wrapping_sub(first_offset)));
                access.set_operand((access.opcode() == Opcode::Store).into(), moved);
                replaced.push(pointer);
            }
        }
    }
    replaced.into_iter().for_each(Value::erase_if_dead);
}

fn has_zero_extended_index(pointer: Value) -> bool {
    pointer.indexed_type().is_some() && pointer.operands().any(|index| index.operator() == Some(Opcode::ZExt))
}

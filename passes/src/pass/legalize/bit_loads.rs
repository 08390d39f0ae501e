//! llc lets a later store overtake a load of an `i1`, so each one is loaded as a byte.

use super::image::members;
use crate::analysis::back_end_limits::has_too_many_parts;
use crate::job::Job;
use crate::llvm::{Builder, Expr, Inst, Opcode, Type, alignment_at};

fn is_bit(ty: Type) -> bool {
    ty.scalar().int_width() == Some(1) && ty.lanes().unwrap_or(1) == 1
}

pub fn run<'m>(job: &mut Job<'m>) {
    let loads_bit =
        |inst: &Inst| inst.opcode() == Opcode::Load && inst.ty().holds(is_bit) && !has_too_many_parts(inst.ty());
    for load in super::find(job.module, |inst| Some(inst).filter(loads_bit)) {
        job.changed();
        load.replace(load_part(Builder::before(load), load, load.ty(), 0));
    }
}

fn load_part<'b>(builder: &'b Builder, whole: Inst<'b>, ty: Type<'b>, offset: i64) -> Expr<'b> {
    let module = builder.module();
    if let Some(members) = members(module, ty).filter(|_| ty.holds(is_bit)) {
        let types = ty.subtypes();
        let part = |(index, at): (u32, usize)| {
            load_part(builder, whole, types[(index as usize).min(types.len() - 1)], offset + at as i64)
        };
        return builder.aggregate(ty, &members.map(part).collect::<Vec<_>>());
    }
    let pointer = builder.expr(whole.operand(0));
    let pointer = if offset == 0 { pointer } else { pointer.offset(builder.i64(offset)) };
    let part = pointer.load(if is_bit(ty) { module.int(8) } else { ty });
    let load = part.value.as_inst().expect("it was built");
    load.align_to(alignment_at(whole.stated_alignment(), offset));
    load.set_volatile(!whole.is_plain_access());
    if is_bit(ty) { part.convert(ty.scalar()).bitcast(ty) } else { part }
}

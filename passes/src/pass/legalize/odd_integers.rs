//! Integer operations that llc fails on at particular widths.

use crate::job::Job;
use crate::llvm::{Builder, Inst, Opcode, Signedness, Value};

pub fn run<'m>(job: &mut Job<'m>) {
    let module = job.module;
    for inst in super::find(module, |inst| Some(inst).filter(|&it| shifts_into_sign(it) || accesses_part_of_byte(it))) {
        job.changed();
        let builder = Builder::before(inst);
        let operand = |index| builder.expr(inst.operand(index));
        if inst.opcode() == Opcode::Shl {
            inst.replace(operand(0) << operand(1));
            continue;
        }
        let whole_bytes = |value: Value| module.int(module.bits_of(value.ty()).next_multiple_of(8));
        let access = match inst.opcode() {
            Opcode::Load => operand(0).load_with_alignment(whole_bytes(*inst), inst.stated_alignment()),
            _ => operand(1).store_with_alignment(
                operand(0).convert_unsigned(whole_bytes(inst.operand(0))),
                inst.stated_alignment(),
            ),
        };
        access.value.as_inst().expect("it was built").set_volatile(!inst.is_plain_access());
        inst.replace(if inst.opcode() == Opcode::Load { access.convert(inst.ty()) } else { access });
    }
}

/// llc makes `sext(shl nsw x, 31)` a wide product with 2³¹, which it takes for a negative number.
fn shifts_into_sign(inst: Inst) -> bool {
    let is_last_bit = |amount: i64| matches!((inst.ty().scalar().int_width(), amount), (Some(16), 15) | (Some(32), 31));
    let amounts = || {
        let amount = inst.operand(1);
        (0..amount.ty().lanes().unwrap_or(0)).filter_map(move |lane| amount.element(lane)).chain([amount])
    };
    inst.opcode() == Opcode::Shl
        && inst.never_wraps(Signedness::Signed)
        && amounts().filter_map(|it| it.as_int()).any(is_last_bit)
}

/// llc cannot split an access such as an `i129`'s, whose last piece is a single bit.
fn accesses_part_of_byte(inst: Inst) -> bool {
    let ty = match inst.opcode() {
        Opcode::Load => inst.ty(),
        Opcode::Store => inst.operand(0).ty(),
        _ => return false,
    };
    ty.int_width().is_some_and(|width| width > 64 && width % 8 != 0) && inst.synchronisation().is_none()
}

//! Intrinsics that hide a division of more than 64 bits. llc expands one that it can see, but for these it wants a
//! library call.

use crate::job::Job;
use crate::llvm::{Builder, Expr, Inst, Opcode};

type Fails = fn(u32) -> bool;
type Expansion = for<'b> fn(&'b Builder, Inst, u32) -> Expr<'b>;

/// A name, the widths at which it fails, and its expansion.
const INTRINSICS: &[(&str, Fails, Expansion)] = &[
    ("llvm.sdiv.fix", doubles_past_64, |b, call, width| divide(b, call, width, true, false)),
    ("llvm.sdiv.fix.sat", doubles_past_64, |b, call, width| divide(b, call, width, true, true)),
    ("llvm.udiv.fix", doubles_past_64, |b, call, width| divide(b, call, width, false, false)),
    ("llvm.udiv.fix.sat", doubles_past_64, |b, call, width| divide(b, call, width, false, true)),
    ("llvm.fshl", is_wide_and_odd, |b, call, width| funnel(b, call, width, true)),
    ("llvm.fshr", is_wide_and_odd, |b, call, width| funnel(b, call, width, false)),
];

fn doubles_past_64(width: u32) -> bool {
    width > 32
}

fn is_wide_and_odd(width: u32) -> bool {
    width > 64 && !width.is_power_of_two()
}

pub fn run(job: &mut Job) {
    for function in job.module.functions() {
        let Some(width) = function.value_type().result().scalar().int_width() else { continue };
        let Some(name) = function.intrinsic_name() else { continue };
        let Some((_, _, expand)) = INTRINSICS.iter().find(|(known, fails, _)| *known == name && fails(width)) else {
            continue;
        };
        for call in function.calls() {
            job.rewrote(call, || format!("{name} on {} is expanded", call.ty()));
            call.replace(expand(&Builder::before(call), call, width));
        }
    }
}

/// Rounds down, as LLVM's own expansion does.
fn divide(builder: &Builder, call: Inst, width: u32, signed: bool, saturates: bool) -> Expr<'_> {
    let wide = call.ty().with_scalar(builder.module().int(2 * width + 1));
    let extension = if signed { Opcode::SExt } else { Opcode::ZExt };
    let [dividend, divisor] = [0, 1].map(|at| builder.expr(call.operand(at)).cast(extension, wide));
    let dividend = dividend << call.operand(2).as_int().expect("the scale is an immediate");
    let truncated = dividend / divisor;
    let was_rounded_up = (truncated * divisor).ne(dividend) & (dividend ^ divisor).lt(0);
    let quotient = truncated - was_rounded_up.convert_unsigned(wide);
    let largest = (quotient.like(1) << i64::from(width - u32::from(signed))) - 1;
    if saturates { quotient.min(largest).max(!largest) } else { quotient }.convert(call.ty())
}

/// The opposite shift goes in two steps, so that neither is by the whole width.
fn funnel(builder: &Builder, call: Inst, width: u32, is_left: bool) -> Expr<'_> {
    let [high, low, amount] = [0, 1, 2].map(|at| builder.expr(call.operand(at)));
    let by = amount.binary(Opcode::URem, i64::from(width));
    let rest = i64::from(width - 1) - by;
    if is_left { (high << by) | low.lshr(1).lshr(rest) } else { (high << 1 << rest) | low.lshr(by) }
}

//! Intrinsics that hide a division. llc expands one that it can see, but for these it wants a library call or an
//! instruction that PTX lacks.

use crate::analysis::back_end_limits::HiddenDivision;
use crate::job::Job;
use crate::llvm::{Builder, Expr, Inst, Signedness};

pub fn run(job: &mut Job) {
    for function in job.module.functions() {
        let Some((kind, width)) = HiddenDivision::of(function) else { continue };
        let name = function.intrinsic_name().unwrap_or_default();
        for call in function.calls() {
            job.rewrote(call, || format!("{name} on {} is expanded", call.ty()));
            let builder = Builder::before(call);
            call.replace(match kind {
                HiddenDivision::FixedPoint { sign, saturates } => divide(builder, call, width, sign, saturates),
                HiddenDivision::FunnelShift { is_left } => funnel(builder, call, width, is_left),
            });
        }
    }
}

/// Rounds down, as LLVM's own expansion does.
fn divide<'b>(builder: &'b Builder, call: Inst<'b>, width: u32, sign: Signedness, saturates: bool) -> Expr<'b> {
    let wide = call.ty().with_scalar(builder.module().int(2 * width + 1));
    let [dividend, divisor] = [0, 1].map(|at| builder.expr(call.operand(at)).convert_as(sign, wide));
    let dividend = dividend << call.operand(2).as_int().expect("the scale is an immediate");
    let truncated = dividend.sdiv(divisor);
    let was_rounded_up = (truncated * divisor).ne(dividend) & (dividend ^ divisor).slt(0);
    let quotient = truncated - was_rounded_up.convert_unsigned(wide);
    let largest = (quotient.like(1) << i64::from(width - u32::from(sign.is_signed()))) - 1;
    if saturates { quotient.smin(largest).smax(!largest) } else { quotient }.convert(call.ty())
}

/// The opposite shift goes in two steps, so that neither is by the whole width.
fn funnel<'b>(builder: &'b Builder, call: Inst<'b>, width: u32, is_left: bool) -> Expr<'b> {
    let [high, low, amount] = [0, 1, 2].map(|at| builder.expr(call.operand(at)));
    let by = amount.urem(i64::from(width));
    let rest = i64::from(width - 1) - by;
    if is_left { (high << by) | low.lshr(1).lshr(rest) } else { (high << 1 << rest) | low.lshr(by) }
}

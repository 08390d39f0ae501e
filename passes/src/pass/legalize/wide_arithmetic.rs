//! Intrinsics that hide a division. llc expands one that it can see, but for these it wants a library call or an
//! instruction that PTX lacks.

use crate::analysis::back_end_limits::HiddenDivision;
use crate::job::Job;
use crate::llvm::{Binary, Builder, Cast, Expr, Inst};

pub fn run(job: &mut Job) {
    for function in job.module.functions() {
        let Some((kind, width)) = HiddenDivision::of(function) else { continue };
        let name = function.intrinsic_name().unwrap_or_default();
        for call in function.calls() {
            job.rewrote(call, || format!("{name} on {} is expanded", call.ty()));
            let builder = Builder::before(call);
            call.replace(match kind {
                HiddenDivision::FixedPoint { is_signed, saturates } => {
                    divide(builder, call, width, is_signed, saturates)
                }
                HiddenDivision::FunnelShift { is_left } => funnel(builder, call, width, is_left),
            });
        }
    }
}

/// Rounds down, as LLVM's own expansion does.
fn divide<'b>(builder: &'b Builder, call: Inst<'b>, width: u32, signed: bool, saturates: bool) -> Expr<'b> {
    let wide = call.ty().with_scalar(builder.module().int(2 * width + 1));
    let extension = if signed { Cast::SExt } else { Cast::ZExt };
    let [dividend, divisor] = [0, 1].map(|at| builder.expr(call.operand(at)).cast(extension, wide));
    let dividend = dividend << call.operand(2).as_int().expect("the scale is an immediate");
    let truncated = dividend / divisor;
    let was_rounded_up = (truncated * divisor).ne(dividend) & (dividend ^ divisor).lt(0);
    let quotient = truncated - was_rounded_up.convert_unsigned(wide);
    let largest = (quotient.like(1) << i64::from(width - u32::from(signed))) - 1;
    if saturates { quotient.min(largest).max(!largest) } else { quotient }.convert(call.ty())
}

/// The opposite shift goes in two steps, so that neither is by the whole width.
fn funnel<'b>(builder: &'b Builder, call: Inst<'b>, width: u32, is_left: bool) -> Expr<'b> {
    let [high, low, amount] = [0, 1, 2].map(|at| builder.expr(call.operand(at)));
    let by = amount.binary(Binary::URem, i64::from(width));
    let rest = i64::from(width - 1) - by;
    if is_left { (high << by) | low.lshr(1).lshr(rest) } else { (high << 1 << rest) | low.lshr(by) }
}

//! Conversions between integers and floating point that llc refuses or gets wrong.
//!
//! | conversion                         | llc alone                     |
//! |------------------------------------|-------------------------------|
//! | more than 64 bits, either way      | stops: it has no library call |
//! | to `i1`                            | gives the opposite            |
//! | signed `i1` to bfloat              | gives +1 for -1 from sm_90    |
//! | more than 24 bits to bfloat        | rounds twice below sm_90      |

use crate::analysis::back_end_limits::has_too_many_parts;
use crate::emit::toolkit::{each_lane, leading_zeros};
use crate::job::Job;
use crate::llvm::Signedness::{self, Signed, Unsigned};
use crate::llvm::{Builder, Expr, Inst, Module, Opcode, Type, TypeKind};
use crate::tables::float_formats::Format;
use std::cell::LazyCell;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    ToReal,
    ToInt,
    Saturating,
}

/// The IEEE format in which a conversion is worked out.
struct Layout<'m> {
    real: Type<'m>,
    bits: Type<'m>,
    fraction_bits: i64,
    bias: i64,
}

impl<'m> Layout<'m> {
    /// Float holds every half and bfloat.
    fn holding(module: Module<'m>, real: Type<'m>) -> Layout<'m> {
        let real = if real.kind() == TypeKind::Double { real } else { module.float() };
        let Format { width, digits, max_exponent } = Format::of(real.kind());
        Layout { real, bits: module.int(width), fraction_bits: (digits - 1).into(), bias: max_exponent.into() }
    }
}

pub fn run<'m>(job: &mut Job<'m>) {
    let target = job.target();
    let rounds_once = LazyCell::new(|| target.is_some_and(|target| target.supports_instruction("cvt.rn.bf16.s64")));
    let faulty = |inst| classify(inst).filter(|&(direction, _)| is_faulty(inst, direction, *rounds_once));
    for (inst, (direction, sign)) in super::find(job.module, |inst| Some((inst, faulty(inst)?))) {
        job.rewrote(inst, || format!("the conversion from {} to {} is expanded", inst.operand(0).ty(), inst.ty()));
        let builder = Builder::before(inst);
        let (from, to) = (builder.expr(inst.operand(0)), inst.ty());
        let convert = |value| match direction {
            Direction::ToReal => to_real(value, to.scalar(), sign),
            Direction::ToInt => to_int(value, to.scalar()),
            Direction::Saturating => to_int_saturating(value, to.scalar(), sign),
        };
        inst.replace(each_lane([from], |[value]| convert(value)));
    }
}

fn classify(inst: Inst) -> Option<(Direction, Signedness)> {
    match inst.opcode() {
        Opcode::SIToFP => Some((Direction::ToReal, Signed)),
        Opcode::UIToFP => Some((Direction::ToReal, Unsigned)),
        Opcode::FPToSI => Some((Direction::ToInt, Signed)),
        Opcode::FPToUI => Some((Direction::ToInt, Unsigned)),
        _ => match inst.callee()?.intrinsic_name()?.as_str() {
            "llvm.experimental.constrained.sitofp" => Some((Direction::ToReal, Signed)),
            "llvm.experimental.constrained.uitofp" => Some((Direction::ToReal, Unsigned)),
            "llvm.experimental.constrained.fptosi" => Some((Direction::ToInt, Signed)),
            "llvm.experimental.constrained.fptoui" => Some((Direction::ToInt, Unsigned)),
            "llvm.fptosi.sat" => Some((Direction::Saturating, Signed)),
            "llvm.fptoui.sat" => Some((Direction::Saturating, Unsigned)),
            _ => None,
        },
    }
}

fn is_faulty(inst: Inst, direction: Direction, rounds_once: bool) -> bool {
    let (from, to) = (inst.operand(0).ty().scalar(), inst.ty().scalar());
    let (int, real) = if direction == Direction::ToReal { (from, to) } else { (to, from) };
    let Some(width) = int.int_width().filter(|_| real.kind() != TypeKind::LongDouble) else { return false };
    match direction {
        _ if has_too_many_parts(inst.ty()) => false,
        _ if width > 64 => true,
        Direction::ToReal => real.kind() == TypeKind::BFloat && (width == 1 || (width > 24 && !rounds_once)),
        _ => width == 1,
    }
}

fn width_of(int: Type) -> i64 {
    int.int_width().expect("it is an integer").into()
}

fn to_real<'b>(value: Expr<'b>, to: Type<'b>, sign: Signedness) -> Expr<'b> {
    let (builder, width) = (value.builder, width_of(value.ty()));
    let module = builder.module();
    if width == 1 {
        return value.select(builder.expr(to.real(if sign.is_signed() { -1.0 } else { 1.0 })), 0.0);
    }
    let format = Layout::holding(module, to);
    let magnitude = if sign.is_signed() { value.slt(0).select(-value, value) } else { value };

    // Keep the leading bits, and set the last if any was lost: the one rounding that follows is then right. On the
    // way to a 16-bit type, the bits must fit a float exactly.
    let (kept, kept_type) = if format.real == to { (64, module.int(64)) } else { (24, module.int(32)) };
    let zeros = leading_zeros(magnitude).convert_unsigned(module.int(32));
    let dropped = (width - kept - zeros).smax(0);
    let shift = dropped.convert_unsigned(value.ty());
    let leading = magnitude.lshr(shift);
    let sticky = (leading << shift).ne(magnitude).convert_unsigned(kept_type);
    let rounded = (leading.convert_unsigned(kept_type) | sticky).convert_unsigned(format.real);

    // The largest power of two is enough to overflow.
    let exponent = (dropped.smin(format.bias) + format.bias).convert_signed(format.bits);
    let scaled = rounded * (exponent << format.fraction_bits).bitcast(format.real);
    if sign.is_signed() { value.slt(0).select(-scaled, scaled) } else { scaled }.convert(to)
}

/// Signed or unsigned alike, as a value out of range may give anything.
fn to_int<'b>(value: Expr<'b>, to: Type<'b>) -> Expr<'b> {
    let module = value.builder.module();
    let format = Layout::holding(module, value.ty());
    let value = value.convert(format.real);
    if width_of(to) == 1 {
        return value.abs().ge(1.0);
    }
    let (bits, one) = (value.bitcast(format.bits), 1 << format.fraction_bits);
    let significand = (bits & (one - 1)) | one;
    let exponent = (bits.lshr(format.fraction_bits) & (2 * format.bias + 1)) - (format.bias + format.fraction_bits);
    let whole = significand.lshr((-exponent).smax(0).smin(format.fraction_bits + 1)).convert_unsigned(to);
    let magnitude = whole << exponent.smax(0).smin(width_of(to) - 1).convert_unsigned(to);
    bits.slt(0).select(-magnitude, magnitude)
}

fn to_int_saturating<'b>(value: Expr<'b>, to: Type<'b>, sign: Signedness) -> Expr<'b> {
    let builder = value.builder;
    let value = value.convert(Layout::holding(builder.module(), value.ty()).real);
    let (zero, ones) = (builder.expr(to.zero()), builder.expr(to.int(-1)));
    let top_bit = builder.expr(to.int(1)) << (width_of(to) - 1);
    let (smallest, largest) = if sign.is_signed() { (top_bit, !top_bit) } else { (zero, ones) };
    // Past the format's range this is infinity, which only infinity reaches.
    let limit = 2f64.powi((width_of(to) - i64::from(sign.is_signed())) as i32);
    let in_range = value.ge(limit).select(largest, to_int(value, to));
    value.is_nan().select(zero, value.le(if sign.is_signed() { -limit } else { 0.0 }).select(smallest, in_range))
}

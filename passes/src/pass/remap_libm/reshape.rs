//! Reduces every form of a math operation to calls on scalar floats and doubles: splits vectors, widens half and
//! bfloat, decodes OpenCL's names, turns `frem` into `fmod` and writes out what has pointer or complex operands.

use super::shape::Shape;
use crate::analysis::math::{self, Spelling, Symbol};
use crate::emit;
use crate::emit::math::runtime;
use crate::emit::toolkit::{Device, narrow};
use crate::job::Job;
use crate::llvm::{Builder, Expr, FastMath, Inst, Opcode, TypeKind, Value};
use crate::tables::math::{Math, Precision, Supplier};

/// Reshapes the calls to these symbols, and the `frem`s, that `wanted` picks.
pub fn reshape(job: &mut Job, symbols: &[Symbol], wanted: impl Fn(Inst) -> bool) {
    for &symbol in symbols {
        let callee = symbol.as_callee();
        // Last to first, because writing a function out may split its block.
        for inst in symbol.symbol.calls().into_iter().rev().filter(|&inst| wanted(inst)) {
            let is_plain = callee.is_some_and(|callee| callee.call(inst).is_some());
            let shape = Shape::of_call(symbol, inst).filter(|shape| !is_plain && needs_reshaping(job, shape));
            shape.into_iter().for_each(|shape| write_out(job, inst, &shape, &inst.arguments()));
        }
    }
    for inst in remainders(job).into_iter().filter(|&inst| wanted(inst)) {
        let operands: Vec<_> = inst.operands().collect();
        if let Some(shape) = remainder_shape(inst).filter(|shape| needs_reshaping(job, shape)) {
            write_out(job, inst, &shape, &operands);
        }
    }
}

pub fn remainders<'m>(job: &Job<'m>) -> Vec<Inst<'m>> {
    let instructions = job.module.definitions().flat_map(|function| function.instructions());
    instructions.filter(|inst| inst.opcode() == Opcode::FRem).collect()
}

pub fn remainder_shape(inst: Inst) -> Option<Shape> {
    Shape::of(Math::Fmod.row(), Spelling::Intrinsic, None, inst.ty(), &[inst.ty(); 2])
}

/// The back end does native intrinsics in every type, and nothing here does `long double`.
fn needs_reshaping(job: &Job, shape: &Shape) -> bool {
    let is_native = shape.spelling == Spelling::Intrinsic && shape.function.supplier == Supplier::Native;
    shape.real.kind() != TypeKind::LongDouble && (!is_native || rounds_twice(job, shape))
}

/// Whether this is an `fma` that the back end would do in float and then round again.
fn rounds_twice(job: &Job, shape: &Shape) -> bool {
    let first_sm = match shape.real.kind() {
        TypeKind::Half => 53,
        TypeKind::BFloat => 80,
        _ => return false,
    };
    shape.function.id == Math::Fma && job.target().is_none_or(|target| target.sm.number < first_sm)
}

/// On constants LLVM's own folds, and rounds once.
fn narrow_fma<'b>(device: Device<'b>, operands @ [x, y, z]: [Expr<'b>; 3]) -> Expr<'b> {
    let are_known = operands.iter().all(|operand| operand.value.as_real().is_some());
    if are_known { x.fma(y, z) } else { narrow::fma_in_float(&device, operands) }
}

pub fn write_out(job: &mut Job, inst: Inst, shape: &Shape, arguments: &[Value]) {
    let function = shape.function;
    job.rewrote(inst, || format!("{} on {} is written out", function.name, shape.real));
    let mut flags = if math::is_opaque(inst) { FastMath::empty() } else { inst.fast_math() };
    if shape.spelling == Spelling::OpenClApproximate {
        flags |= FastMath::AFN;
    }
    let rounds_twice = rounds_twice(job, shape);
    // What a call promises about its own values does not hold for the steps between them.
    if function.supplier == Supplier::Runtime || rounds_twice {
        flags &= FastMath::AFN;
    }
    let builder = Builder::before(inst);
    let device = Device { builder, target: job.target() };
    builder.set_fast_math(flags);
    shape.rewrite(builder, inst, arguments, |values| match (function.id, values) {
        (Math::Fma, &[x, y, z]) if rounds_twice => vec![narrow_fma(device, [x, y, z])],
        (Math::Nan, &[code]) if code.ty().int_width().is_some() => vec![builder.expr(shape.real.real(f64::NAN))],
        (Math::Remquo, &[x, y]) if shape.spelling == Spelling::OpenCl => runtime::opencl_remquo(x, y).into(),
        (Math::Ilogb, &[x]) if shape.spelling == Spelling::OpenCl => vec![runtime::opencl_ilogb(x)],
        (Math::LgammaR, &[x]) if shape.spelling == Spelling::OpenCl => runtime::opencl_lgamma_r(x).into(),
        (_, values) => {
            let real = values.iter().map(|value| value.ty()).find(|ty| ty.is_real());
            let is_narrow = Precision::of(shape.real).is_none();
            runtime::apply(
                function,
                real.unwrap_or(if is_narrow { builder.module().float() } else { shape.real }),
                values,
            )
        }
    });
    if function.supplier == Supplier::Runtime {
        emit::math::steps::fix_built_steps(builder);
    }
}

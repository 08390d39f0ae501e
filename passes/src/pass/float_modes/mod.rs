//! The parameters `fma`, `ftz`, `prec-div=` and `prec-sqrt=`, for front ends that leave to the compiler what others write
//! as flags and attributes. Each means what libNVVM's option of that name does.
//!
//! ```llvm
//! %q = fdiv float %x, %y                                   ; before
//! %q = call float @llvm.nvvm.div.full(float %x, float %y)  ; after, with prec-div=0
//! ```

use crate::analysis::math::{self, Call};
use crate::analysis::reflect;
use crate::job::Job;
use crate::llvm::{Builder, FastMath, Inst, Opcode, TypeKind};
use crate::tables::math::Math;
use crate::target::denormals;

const ROUGH_QUOTIENT: FastMath = FastMath::AFN.union(FastMath::ARCP);

pub fn apply(job: &mut Job) {
    let options = job.options;
    if !options.fma && !options.ftz && options.precise_division.is_none() && options.precise_root.is_none() {
        return;
    }
    job.changed();
    let fuses = options.fma && job.stage.optimize;
    // Each step of libdevice's functions must round as it is written.
    for function in job.module.definitions().filter(|&function| !math::is_prelinked(function)) {
        if options.ftz {
            denormals::set_mode(function, true);
        }
        for inst in function.instructions().collect::<Vec<_>>() {
            let is_float = inst.ty().scalar().kind() == TypeKind::Float;
            match (inst.opcode(), options.precise_division, options.precise_root) {
                (Opcode::FAdd | Opcode::FSub | Opcode::FMul, ..) if fuses => inst.add_fast_math(FastMath::CONTRACT),
                (Opcode::FDiv, Some(true), _) if is_float => inst.remove_fast_math(ROUGH_QUOTIENT),
                (Opcode::FDiv, Some(false), _) if is_float => divide_roughly(inst),
                (_, _, Some(true)) if is_float && is_root(inst) => inst.remove_fast_math(FastMath::AFN),
                (_, _, Some(false)) if is_float && is_root(inst) => take_root_roughly(inst),
                (_, Some(false), _) if inst.calls("__nv_fdividef") => inst.add_fast_math(FastMath::AFN),
                _ => {}
            }
        }
    }
    answer_queries(job);
}

fn is_root(inst: Inst) -> bool {
    inst.calls("llvm.nvvm.sqrt.f") || Call::of(inst.into()).is_some_and(|call| call.function.id == Math::Sqrt)
}

/// The flag `afn` would give `div.approx`, which answers 0 for the largest divisors. `div.full` has the whole range.
fn divide_roughly(division: Inst) {
    let (dividend, divisor) = (division.operand(0), division.operand(1));
    if divisor.is_constant() || division.ty().kind() != TypeKind::Float {
        return division.add_fast_math(FastMath::ARCP);
    }
    if dividend.as_real() == Some(1.0) {
        return division.add_fast_math(FastMath::AFN);
    }
    let builder = Builder::before(division);
    let name = if denormals::arithmetic_flushes(division.function()) { "div.full.ftz" } else { "div.full" };
    division.replace(builder.nvvm(name, &[builder.expr(dividend), builder.expr(divisor)]));
}

fn take_root_roughly(root: Inst) {
    root.add_fast_math(FastMath::AFN);
    // The optimiser leaves this one to the back end, which does not read its flags.
    if root.calls("llvm.nvvm.sqrt.f") {
        let builder = Builder::before(root);
        let name = if denormals::arithmetic_flushes(root.function()) { "sqrt.approx.ftz.f" } else { "sqrt.approx.f" };
        root.replace(builder.nvvm(name, &[builder.expr(root.operand(0))]));
    }
}

fn answer_queries(job: &Job) {
    for query in reflect::queries(job.module) {
        let is_precise = match query.name.as_deref() {
            Some(b"__CUDA_PREC_DIV") => job.options.precise_division,
            Some(b"__CUDA_PREC_SQRT") => job.options.precise_root,
            _ => None,
        };
        if is_precise == Some(false) {
            query.call.replace(query.call.ty().int(0));
        }
    }
}

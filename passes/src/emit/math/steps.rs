//! Keeps the steps of a math function as they were designed, whatever surrounds them.
//!
//! Under CUDA's default flags the back end fuses any `fmul` into any `fadd`, whatever their own flags, and ptxas does
//! the same. Under fast math a caller's constant merges with ours. Neither touches `add.rn` and `mul.rn`.

use crate::emit::toolkit::hoistable;
use crate::llvm::{Builder, Expr, FastMath, Function, Inst, Opcode, TypeKind, Value};
use crate::tables::ptx_words::{Arithmetic, Word};
use crate::target::denormals;

/// Fixes the rounding of the arithmetic that `builder` has inserted. Its `Expr`s must not be used afterwards.
pub fn fix_built_steps(builder: &Builder) {
    let steps = builder.take_real_operations();
    // Products of the caller's own values have no sum to fuse into, and no constant to merge.
    let is_plain_product = |step: &Inst| step.opcode() == Opcode::FMul && !step.operands().any(|it| it.is_constant());
    if steps.iter().all(is_plain_product) {
        return;
    }
    honour_nan_and_infinity(steps[0].function());
    let is_free = |step: &Inst| step.fast_math().intersects(FastMath::CONTRACT | FastMath::REASSOC);
    steps.into_iter().filter(|step| !is_free(step)).for_each(|step| _ = fix_step(step));
}

/// The same for all of a library's function. Says whether anything changed.
pub fn fix_steps_of(function: Function) -> bool {
    let steps: Vec<_> = function.instructions().collect();
    steps.into_iter().filter(|&step| fix_step(step)).count() > 0
}

/// Lets a library's plain float divisions be approximate. It writes those that must be exact as NVVM's intrinsics.
pub fn approximate_divisions_of(function: Function) {
    let is_float_division = |inst: &Inst| inst.opcode() == Opcode::FDiv && inst.ty().kind() == TypeKind::Float;
    function.instructions().filter(is_float_division).for_each(|inst| inst.add_fast_math(FastMath::AFN));
}

/// Tests for unusual arguments rely on NaN and infinity even where the caller has none. These attributes let the back
/// end ignore both in the whole function; the caller's own instructions keep their flags.
pub fn honour_nan_and_infinity(function: Function) {
    for attribute in ["no-nans-fp-math", "no-infs-fp-math"] {
        function.remove_attribute(attribute);
    }
}

/// Makes a scalar sum, difference or product round once and by itself. Says whether `step` was one.
pub fn fix_step(step: Inst) -> bool {
    let is_arithmetic = matches!(step.opcode(), Opcode::FAdd | Opcode::FSub | Opcode::FMul) || step.calls("llvm.fma");
    if !is_arithmetic || !step.ty().is_real() || step.ty().kind() == TypeKind::LongDouble {
        return false;
    }
    let builder = Builder::before(step);
    let [x, y] = [0, 1].map(|index| builder.expr(step.operand(index)));
    let fixed = match (step.opcode(), times_unit(x, y).or_else(|| times_unit(y, x))) {
        (Opcode::FAdd, _) => rounded(Arithmetic::Add, x, y),
        (Opcode::FSub, _) => rounded(Arithmetic::Add, x, -y),
        (Opcode::FMul, Some(product)) => product(),
        (Opcode::FMul, None) => rounded(Arithmetic::Mul, x, y),
        // LLVM would make a plain sum of it.
        (_, Some(product)) => rounded(Arithmetic::Add, product(), builder.expr(step.operand(2))),
        (_, None) => return false,
    };
    step.replace(fixed);
    true
}

/// How to build `x * unit`, if `unit` is 1 or -1.
fn times_unit<'b>(x: Expr<'b>, unit: Expr<'b>) -> Option<impl FnOnce() -> Expr<'b>> {
    let unit = unit.value.as_real().filter(|unit| unit.abs() == 1.0)?;
    Some(move || if unit < 0.0 { -x } else { x })
}

/// `add.rn` or `mul.rn`, in the function's denormal mode.
fn rounded<'b>(operation: Arithmetic, x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    let builder = x.builder;
    let suffix = match x.ty().kind() {
        TypeKind::Double => "d",
        TypeKind::Float if denormals::arithmetic_flushes(builder.function()) => "ftz.f",
        TypeKind::Float => "f",
        // A float has so many more digits that the second rounding changes nothing.
        _ => {
            let [x_wide, y_wide] = [x, y].map(|narrow| narrow.convert(builder.module().float()));
            return rounded(operation, x_wide, y_wide).convert(x.ty());
        }
    };
    hoistable(builder.nvvm(&format!("{operation}.rn.{suffix}"), &[x, y]))
}

/// What the intrinsic of a fixed step computes. A double has digits enough to be rounded again to a float.
pub fn operation_of(callee: Function) -> Option<fn(f64, f64) -> f64> {
    let name = callee.is_intrinsic().then(|| callee.name())?;
    let (operation, suffix) = name.strip_prefix("llvm.nvvm.")?.split_once(".rn.")?;
    match (Arithmetic::parse(operation)?, suffix) {
        (Arithmetic::Add, "d" | "f" | "ftz.f") => Some(|x, y| x + y),
        (Arithmetic::Mul, "d" | "f" | "ftz.f") => Some(|x, y| x * y),
        _ => None,
    }
}

/// What a fixed step on constants gives. LLVM folds few of them.
pub fn fold(step: Inst) -> Option<Value> {
    let callee = step.callee()?;
    let (operation, x, y) = (operation_of(callee)?, step.operand(0).as_real()?, step.operand(1).as_real()?);
    let result = operation(x, y);
    let is_tiny = |number: f64| number != 0.0 && number.abs() < f32::MIN_POSITIVE.into();
    let may_flush = callee.name().contains(".ftz") && [x, y, result].into_iter().any(is_tiny);
    (!may_flush).then(|| step.ty().real(if result.is_nan() { f64::NAN } else { result }))
}

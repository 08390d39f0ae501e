//! Where float subnormals are flushed to zero.

use crate::llvm::{Function, Inst, TypeKind, Update};

const FLOAT_MODE: &str = "denormal-fp-math-f32";

/// How results are treated and, after a comma, how operands are if that differs.
pub fn stated_mode(function: Function) -> Option<String> {
    function.attribute(FLOAT_MODE).or_else(|| function.attribute("denormal-fp-math"))
}

pub fn set_mode(function: Function, flushes: bool) {
    function.set_attribute(FLOAT_MODE, if flushes { "preserve-sign,preserve-sign" } else { "ieee,ieee" });
}

/// Whether the back end gives the function's own float instructions `.ftz`.
pub fn arithmetic_flushes(function: Function) -> bool {
    stated_mode(function).is_some_and(|mode| mode.starts_with("preserve-sign"))
}

/// Whether the math functions that it calls flush. Where it states no mode, a module flag speaks for them alone.
pub fn library_flushes(function: Function) -> bool {
    match stated_mode(function) {
        Some(_) => arithmetic_flushes(function),
        None => function.module().flag("nvvm-reflect-ftz").is_some_and(|flag| flag != 0),
    }
}

const FLUSHING_ATOMIC: &str = "nvptx.may.flush";

/// Notes that a float atomic stands for the card's own instruction, which flushes, as CUDA's `atomicAdd` does.
pub fn let_atomic_flush(atomic: Inst) {
    if atomic.update() == Some(Update::FAdd) && atomic.ty().kind() == TypeKind::Float {
        atomic.add_mark(FLUSHING_ATOMIC);
    }
}

pub fn atomic_may_flush(atomic: Inst) -> bool {
    atomic.has_mark(FLUSHING_ATOMIC) || arithmetic_flushes(atomic.function())
}

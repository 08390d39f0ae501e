//! `nvptx-remap-libm`: lifts math calls to the form LLVM optimises, and later lowers them to libdevice.
//!
//! ```llvm
//! %r = call double @__nv_sin(double %x)      ; as written, or @sin
//! %r = call double @llvm.sin.f64(double %x)  ; after nvptx-remap-libm<raise>
//! %r = call double @__nv_sin(double %x)      ; after nvptx-remap-libm
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes=nvptx-remap-libm`

mod constants;
mod constrained;
mod lower;
mod pairs;
mod raise;
mod reshape;
mod rust_libm;
mod shape;

pub use lower::lower;
pub use raise::{defer_to_link, raise, raise_and_fold};
pub use rust_libm::replace_rust_libm;

use crate::analysis::math::{self, Call};
use crate::job::Job;
use crate::job::registers;
use crate::llvm::{Builder, Function, Inst};
use crate::tables::math::{Math, Precision};

/// Sends a call to another function of the same type. The call is made anew, to shed attributes such as `convergent`.
fn redirect(job: &mut Job, call: Call, to: Function) {
    let Some(from) = call.inst.callee().filter(|&from| from != to) else { return };
    job.rewrote(call.inst, || format!("{} becomes {}", from.name(), to.name()));
    // Stock clang approximates this root, and does not simplify CUDA's `pow`.
    if matches!((call.function.id, call.precision), (Math::Sqrt, Precision::Float) | (Math::Pow, _)) {
        registers::note_change(job, call.inst.function());
    }
    let builder = Builder::before(call.inst);
    builder.set_fast_math(call.inst.fast_math());
    let replacement = builder.call(to, &builder.arguments_of(call.inst));
    for kept in ["strictfp", "nobuiltin"].into_iter().filter(|kept| call.inst.has_call_attribute(kept)) {
        replacement.value.as_inst().into_iter().for_each(|inst| inst.add_call_attribute(kept));
    }
    call.inst.replace(replacement);
}

fn refuse_long_double<'m>(job: &mut Job, at: Inst<'m>, name: &str, shape: &shape::Shape<'m>) {
    let message = format!("{name} needs {} arithmetic, which the device lacks", shape.real);
    job.error(at, message, "use the double version; the device has no wider long double");
}

/// LLVM takes a call for cheap, and would compute `x > 5 ? tgamma(x) : x` for every `x`. `nvptx-simplify-math` gives
/// the attribute back when it hoists. Among the user's own passes it stays, for theirs to hoist.
fn keep_behind_conditions(job: &mut Job) {
    if job.is_alone {
        return;
    }
    for callee in math::callees(job.module).into_iter().filter(|callee| callee.is_costly_and_pure()) {
        callee.symbol.remove_attribute("speculatable");
        job.changed();
    }
}

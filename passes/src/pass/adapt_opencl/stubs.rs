//! In clang 22 a kernel is a stub that calls its body, which is `noinline`. The call hides from llc that pointers are
//! a kernel's, and copies every parameter.

use crate::job::{Job, kernel_bodies};
use crate::llvm::{Builder, Function, Inst, Linkage};

pub fn inline_bodies(job: &mut Job) {
    for stub in super::kernels(job) {
        let Some(body) = kernel_bodies::body_of(job.module, &stub.name()) else { continue };
        if body.is_declaration() || !job.may_inline_into(stub) || body.has_attribute("optnone") {
            continue;
        }
        let is_from_stub = |call: &Inst| call.function() == stub && call.call_type() == body.value_type();
        let Some(call) = body.calls().into_iter().find(is_from_stub) else { continue };
        job.rewrote(call, || format!("the body of kernel {} is inlined", stub.name()));
        inline_without_copies(call, body);
        // Another kernel may call it, from here or from another unit.
        body.remove_attribute("noinline");
        if job.sees_whole_program() {
            body.erase_if_unused();
        }
    }
}

/// The stub has no other use for a struct that it passes by value, so the body may work on the stub's own.
fn inline_without_copies(call: Inst, body: Function) {
    let copy = body.copy("", Linkage::Internal);
    (0..copy.parameters().len() as u32).for_each(|index| copy.unmark_parameter(index, "byval"));
    let builder = Builder::before(call);
    let plain = builder.call(copy, &builder.arguments_of(call));
    call.replace(plain);
    plain.value.as_inst().expect("it is a call").inline();
    copy.erase_if_unused();
}

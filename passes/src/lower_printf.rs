//! `nvptx-lower-printf`: turns `printf` into the device's `vprintf`.
//!
//! ```llvm
//! call i32 (ptr, ...) @printf(ptr @format, i32 %i, double %x)  ; before
//! call i32 @vprintf(ptr @format, ptr %buffer)                  ; after, with %i at offset 0 and %x at 8
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes=nvptx-lower-printf`

use crate::job::Job;
use crate::llvm::{Builder, Expr, Function, Inst, TypeKind};

pub fn run(job: &mut Job) {
    let module = job.module;
    let Some(printf) = module.function("printf").filter(|printf| printf.is_declaration() && printf.is_used()) else {
        return;
    };
    if job.options.external_printf {
        return;
    }
    let Some(vprintf) = module.declare("vprintf", module.int(32).function(&[module.pointer(0); 2])) else {
        return job.error(
            printf,
            "printf needs the device's vprintf, but this module has another vprintf",
            "rename it",
        );
    };
    for call in printf.calls() {
        if is_well_formed(call) {
            job.rewrote(call, || "printf becomes vprintf".into());
            lower(call, vprintf);
        } else {
            let message = format!("printf is called as '{}'", call.call_type());
            job.error(call, message, "declare it as `int printf(const char *, ...)` and pass numbers and pointers");
        }
    }
    printf.erase_if_unused();
}

fn is_well_formed(call: Inst) -> bool {
    let arguments = call.arguments();
    let printable = |kind| !matches!(kind, TypeKind::Struct | TypeKind::Array { .. } | TypeKind::Other);
    arguments.first().is_some_and(|format| format.ty().address_space().is_some())
        && arguments.iter().all(|argument| printable(argument.ty().kind()))
        && (!call.is_used() || call.ty().int_width().is_some())
}

fn lower(call: Inst, vprintf: Function) {
    let builder = Builder::before(call);
    let module = builder.module();
    let arguments: Vec<_> = call.arguments().into_iter().map(|argument| promote(builder.expr(argument))).collect();
    let (format, values) = (arguments[0], &arguments[1..]);

    let mut buffer = builder.expr(module.pointer(0).zero());
    if !values.is_empty() {
        let layout = module.structure(&values.iter().map(|value| value.ty()).collect::<Vec<_>>());
        buffer = builder.stack_slot(layout, module.align_of(layout).unwrap_or(8).max(8));
        buffer.store(builder.aggregate(layout, values));
    }
    let result = builder.call(vprintf, &[format, buffer]);
    call.replace(if call.is_used() { result.convert(call.ty()) } else { result });
}

/// C's default argument promotions, and generic pointers.
fn promote(argument: Expr) -> Expr {
    let module = argument.builder.module();
    match argument.ty().kind() {
        TypeKind::Int(1) => argument.convert_unsigned(module.int(32)),
        TypeKind::Int(..32) => argument.convert(module.int(32)),
        TypeKind::Half | TypeKind::BFloat | TypeKind::Float => argument.convert(module.double()),
        TypeKind::Pointer { .. } => argument.convert(module.pointer(0)),
        _ => argument,
    }
}

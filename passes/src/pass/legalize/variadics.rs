//! Variable arguments, which llc passes in a buffer on the caller's stack.

use super::signatures::reinterpret;
use crate::job::Job;
use crate::llvm::{Builder, Inst, Opcode, PASSES_VARIADICS_IN_A_BUFFER, TypeKind};
use crate::tables::address_spaces::GENERIC;

/// llc's own `va_arg` takes the buffer's generic address for a local one.
pub fn expand_reads<'m>(job: &mut Job<'m>) {
    let module = job.module;
    let layout = |inst: Inst<'m>| Some((inst, module.size_of(inst.ty())?, module.align_of(inst.ty())?));
    let is_read = |inst: &Inst| PASSES_VARIADICS_IN_A_BUFFER && inst.opcode() == Opcode::VAArg;
    for (inst, size, alignment) in super::find(module, |inst| layout(Some(inst).filter(is_read)?)) {
        job.changed();
        let builder = Builder::before(inst);
        let list = builder.expr(inst.operand(0));
        let next = list.load(module.pointer(GENERIC));
        let place = next.offset(-next.convert_unsigned(module.int(module.word_bits())) & i64::from(alignment - 1));
        list.store(place.offset(builder.i64(size as i64)));
        inst.replace(place.load(inst.ty()));
    }
}

/// llc makes invalid IR of a call that expects another result than a variadic function gives.
pub fn match_results(job: &mut Job) {
    let variadic = job.module.functions().filter(|it| it.value_type().is_variadic() && !it.is_intrinsic());
    let calls = variadic.flat_map(|it| it.calls().into_iter().map(move |call| (call, it.value_type().result())));
    let mismatched = calls.filter(|&(call, result)| call.call_type().is_variadic() && result != call.ty());
    for (call, result) in mismatched.collect::<Vec<_>>() {
        job.rewrote(call, || format!("a call that expects {} gets {result}", call.ty()));
        let (builder, called_as) = (Builder::before(call), call.call_type());
        let value =
            builder.call_with_signature(called_as.with_signature(result, &called_as.parameters()), &call.arguments());
        match (call.is_used(), result.kind()) {
            (false, _) => call.erase(),
            (true, TypeKind::Void) => call.replace(call.ty().undefined()),
            (true, _) => call.replace(reinterpret(value, call.ty())),
        }
    }
}

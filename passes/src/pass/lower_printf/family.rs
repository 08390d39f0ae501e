//! Finds the stdio functions that the module leaves to the C library, and removes the streams that they named.

use crate::analysis::printf_stand_in::STAND_IN;
use crate::emit::wrapper;
use crate::job::Job;
use crate::llvm::{Builder, Function, Linkage, Module, Opcode, Value};
use crate::tables::stdio::{Action, FUNCTIONS, PRINTF, Role, STREAMS, StdioFunction};
use std::collections::HashSet;

pub type Member<'m> = (Function<'m>, &'static StdioFunction);

/// The functions whose calls are to be lowered.
pub fn members<'m>(job: &Job<'m>) -> Vec<Member<'m>> {
    let rows = FUNCTIONS.iter().filter(|row| !job.options.external_printf || row.action == Action::Assert);
    // OpenMP's link may bring a C library with streams of its own.
    let rows = rows.filter(|row| !job.stage.before_link || !row.names_stream());
    let named = rows.filter_map(|row| Some((job.module.function(row.name)?, row)));
    let stand_in = job.module.function(STAND_IN).map(|function| (function, &PRINTF));
    named.filter(|(function, _)| function.is_declaration()).chain(stand_in).collect()
}

/// glibc's headers lend bodies for inlining, which reach into its own streams. They are not the user's definitions.
pub fn drop_borrowed_bodies(job: &mut Job) {
    let (module, names) = (job.module, FUNCTIONS.iter().map(|row| row.name).chain(["vprintf"]));
    for function in names.filter_map(|name| module.function(name)) {
        if function.linkage() == Linkage::AvailableExternally {
            function.delete_body();
            job.changed();
        }
    }
}

/// Gives a function whose address is taken a wrapper to stand for it, or refuses it.
pub fn wrap_if_address_taken<'m>(job: &mut Job, (function, row): Member<'m>) {
    let Some(user) = address_taker(function) else { return };
    let ty = function.value_type();
    if ty.is_variadic() || row.action == Action::Format || row.parameters.iter().any(|it| it.role == Role::Stream) {
        let message = format!("the address of {} is taken, but the device has no such function", row.name);
        return job.error(user, message, "call it by name, or take the address of a function of your own that does");
    }
    let direct_calls = function.calls().into_iter().filter(|call| call.call_type() == ty).collect();
    wrapper::wrap(function, &format!("__nvptx_passes_{}", row.name), direct_calls);
    job.changed();
}

/// An instruction or a symbol that uses the function other than by calling it.
fn address_taker(function: Function) -> Option<Value> {
    let only_calls = |user: &Value| user.as_inst().is_some_and(|call| call.only_calls(function.into()));
    let (mut pending, mut seen) = (function.users(), HashSet::new());
    pending.retain(|user| !only_calls(user));
    while let Some(user) = pending.pop() {
        match user.as_global() {
            // `llvm.used` and its kin only keep a symbol alive.
            Some(global) if global.name().starts_with("llvm.") => {}
            None if user.is_constant() => pending.extend(user.users().into_iter().filter(|&next| seen.insert(next))),
            _ => return Some(user),
        }
    }
    None
}

/// Nothing defines `stdout` or `stderr` on the device, and unoptimised code still passes them around.
pub fn remove_streams(module: Module) {
    for (name, number) in STREAMS.iter().zip(1..) {
        let Some(variable) = module.variable(name).filter(|variable| variable.is_declaration()) else { continue };
        let casts = variable.users().into_iter().filter(|user| user.operator() == Some(Opcode::AddrSpaceCast));
        let users = casts.flat_map(Value::users).chain(variable.users()).filter_map(Value::as_inst);
        let loads: Vec<_> =
            users.filter(|it| it.opcode() == Opcode::Load && it.ty().address_space().is_some()).collect();
        for load in loads {
            let handle = Builder::before(load).i64(number).convert(load.ty()).value;
            load.replace(handle);
        }
        variable.erase_if_unused();
    }
}

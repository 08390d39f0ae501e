//! Gives bodies to the functions of `emit::c_library` that a module declares.

use crate::emit::c_library::{FUNCTIONS, HEAP, Row, Slot};
use crate::job::Job;
use crate::llvm::{Builder, Function, Linkage, Module, Type, TypeKind};
use crate::tables::address_spaces::GENERIC;
use std::collections::HashMap;

/// Lends the optimiser bodies to inline. The symbols stay undefined, so a link may still define them.
pub fn offer(job: &mut Job) {
    if !job.stage.optimize || job.defers_to_link() {
        return;
    }
    for (function, row) in wanted(job).into_iter().filter(|(function, _)| function.is_declaration()) {
        let is_users_own = function.calls().iter().any(|call| call.has_call_attribute("nobuiltin"));
        // A runtime may have its own way to stop.
        let stops = function.parameters().is_empty();
        if !is_users_own && !stops && !function.has_attribute("nobuiltin") {
            define(job, function, row);
            function.set_linkage(Linkage::AvailableExternally);
            function.add_attribute("inlinehint");
        }
    }
}

/// Defines those that are still called.
pub fn supply(job: &mut Job) {
    FUNCTIONS.iter().for_each(|row| supply_unprototyped(job, row));
    for (function, row) in wanted(job) {
        define(job, function, row);
        // On a CPU, `llvm.memcpy` inside a function named memcpy would call itself.
        function.set_name(&format!("{}.supplied", function.name()));
    }
}

/// With no prototype, as in `int strlen();`, each call has a type of its own.
fn supply_unprototyped(job: &mut Job, row: &Row) {
    let (module, name) = (job.module, row.name);
    let Some(declared) = module.function(name).filter(|it| it.is_declaration() && it.value_type().is_variadic()) else {
        return;
    };
    let mut supplied = HashMap::new();
    for call in declared.calls() {
        let arguments = call.arguments();
        let ty = call.ty().function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
        if fits(module, ty, row.signature) {
            let function = *supplied.entry(ty).or_insert_with(|| {
                let function = module.add_function(&format!("{name}.supplied"), ty);
                define(job, function, row);
                function
            });
            let builder = Builder::before(call);
            call.replace(builder.call(function, &builder.arguments_of(call)));
        }
    }
}

fn wanted<'m>(job: &Job<'m>) -> Vec<(Function<'m>, &'static Row)> {
    let is_wanted = |&(function, row): &(Function, &Row)| {
        let has_heap = || {
            HEAP.iter().all(|&(name, ty)| job.module.function(name).is_none_or(|it| it.value_type() == ty(job.module)))
        };
        let is_undefined = function.is_declaration() || function.linkage() == Linkage::AvailableExternally;
        is_undefined
            && function.is_used()
            && fits(job.module, function.value_type(), row.signature)
            && (!row.needs_heap || has_heap())
    };
    FUNCTIONS.iter().filter_map(|row| Some((job.module.function(row.name)?, row))).filter(is_wanted).collect()
}

/// Some front ends pass a pointer as an integer, or declare a result that they never use as `void`.
fn fits(module: Module, ty: Type, signature: &[Slot]) -> bool {
    let fits = |(part, slot): (Type, &Slot)| match (part.kind(), slot) {
        (TypeKind::Void, _) | (TypeKind::Pointer { .. }, Slot::Pointer) | (TypeKind::Int(8..), Slot::Int) => true,
        (TypeKind::Int(128), Slot::Int128) | (TypeKind::Float, Slot::Float) | (TypeKind::Double, Slot::Double) => true,
        (TypeKind::Int(width), Slot::Pointer) => width == module.word_bits(),
        _ => false,
    };
    !ty.is_variadic() && ty.subtypes().len() == signature.len() && ty.subtypes().into_iter().zip(signature).all(fits)
}

fn define(job: &mut Job, function: Function, row: &Row) {
    let (result, generic) = (function.value_type().result(), job.module.pointer(GENERIC));
    // This also drops a declaration's debug information, which a definition may not have.
    function.delete_body();
    function.define(|builder, parameters| {
        let typed = parameters.iter().zip(&row.signature[1..]).map(|(&parameter, &slot)| {
            if slot == Slot::Pointer && parameter.ty().int_width().is_some() {
                parameter.convert(generic)
            } else {
                parameter
            }
        });
        let value = (row.body)(builder, &typed.collect::<Vec<_>>());
        if result.kind() == TypeKind::Void { value } else { value.convert_signed(result) }
    });
    function.add_attribute("nounwind");
    job.changed();
}

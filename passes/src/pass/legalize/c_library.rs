//! Gives bodies to the functions of `emit::c_library` that a module declares.

use crate::emit::c_library::{HEAP, Row, Slot, block_sizes, functions};
use crate::job::{Job, front_end};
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
        if row.is_lent && !is_users_own && !function.has_attribute("nobuiltin") {
            define(job, function, row);
            function.set_linkage(Linkage::AvailableExternally);
            function.add_attribute("inlinehint");
        }
    }
}

/// Defines those that are still called.
pub fn supply(job: &mut Job) {
    let module = job.module;
    let lacks_realloc = module.function(block_sizes::REALLOC).is_some_and(|it| it.is_declaration() && it.is_used());
    functions().for_each(|row| supply_unprototyped(job, row));
    for (function, row) in wanted(job) {
        if row.waits {
            check_lanes_can_wait(job, function);
        }
        define(job, function, row);
        // On a CPU, `llvm.memcpy` inside a function named memcpy would call itself.
        function.set_name(&format!("{}.supplied", function.name()));
    }
    if lacks_realloc {
        block_sizes::record(module);
    }
}

/// Below sm_70 a lane that waits keeps the others of its warp from running.
fn check_lanes_can_wait(job: &mut Job, function: Function) {
    let Some(target) = job.target().filter(|target| target.sm.number < 70) else { return };
    for call in function.calls() {
        let message = format!("a static with a run-time initialiser needs sm_70; the target is {}", target.sm);
        let help =
            "give it a constant initialiser, or build with -fno-threadsafe-statics and let one thread reach it first";
        job.error(call, message, help);
    }
}

fn has_heap_for(job: &Job, row: &Row) -> bool {
    let mut heap = HEAP.iter().filter_map(|&(name, ty)| Some((job.module.function(name)?, ty(job.module))));
    if row.name != block_sizes::REALLOC {
        return !row.needs_heap || heap.all(|(function, ty)| function.value_type() == ty);
    }
    // Ours knows only the blocks that it sees allocated. A heap of the user's own may have been inlined, and CUDA's or
    // OpenMP's link may bring a `realloc` that knows them all.
    let may_be_linked = front_end::is_offload(job.module) && !job.sees_whole_program();
    !may_be_linked && heap.all(|(function, ty)| function.is_declaration() && function.value_type() == ty)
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
        if fits(module, ty, row.signature) && has_heap_for(job, row) {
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
        let is_undefined = function.is_declaration() || function.linkage() == Linkage::AvailableExternally;
        is_undefined
            && function.is_used()
            && fits(job.module, function.value_type(), row.signature)
            && has_heap_for(job, row)
    };
    functions().filter_map(|row| Some((job.module.function(row.name)?, row))).filter(is_wanted).collect()
}

/// Some front ends pass a pointer as an integer, or declare a result that they never use as `void`.
fn fits(module: Module, ty: Type, signature: &[Slot]) -> bool {
    let fits = |(part, slot): (Type, &Slot)| match (part.kind(), slot) {
        (TypeKind::Void, _) | (TypeKind::Pointer { .. }, Slot::Pointer) | (TypeKind::Int(8..), Slot::Int) => true,
        (TypeKind::Int(128), Slot::Int128) | (TypeKind::Float, Slot::Float) | (TypeKind::Double, Slot::Double) => true,
        (TypeKind::Int(_), Slot::Flag) => true,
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
        let typed = parameters.iter().zip(&row.signature[1..]).map(|(&parameter, &slot)| match slot {
            Slot::Pointer if parameter.ty().int_width().is_some() => parameter.convert(generic),
            Slot::Flag => parameter.ne(0),
            _ => parameter,
        });
        let value = (row.body)(builder, &typed.collect::<Vec<_>>());
        if result.kind() == TypeKind::Void { value } else { value.convert_signed(result) }
    });
    function.add_attribute("nounwind");
    job.changed();
}

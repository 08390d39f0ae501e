//! `nvptx-lower-printf`: turns `printf` and its family into calls of the device's `vprintf` that print what C says.
//!
//! ```llvm
//! call i32 (ptr, ...) @printf(ptr @"%zu: ", i64 %n)              ; before
//! call i32 (ptr, ...) @printf(ptr @"%.*f\n", i32 2, double %x)
//!
//! call i32 @vprintf(ptr @"%llu: %.2f\n", ptr %printf_arguments)  ; after, with %n at offset 0 and %x at 8
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes=nvptx-lower-printf`

mod check;
mod device;
mod emit;
mod family;
mod format;
mod loop_exits;
mod merge;
mod message;
mod origins;
mod packed;
mod plan;
mod run_time;
mod spell;
mod text_functions;

use crate::analysis::calls::reachable;
use crate::analysis::printf_stand_in::{self, STAND_IN};
use crate::job::Job;
use crate::job::invocation;
use crate::llvm::{Function, Inst, Type, Value};
use crate::tables::stdio::VPRINTF;
use check::Complaint;
use family::Member;
use plan::{Output, Plan};
use std::collections::{HashMap, HashSet};

/// Unpacks the front end's `vprintf` calls before the optimiser reshapes their buffers.
pub fn raise(job: &mut Job) {
    let module = job.module;
    if let Some(stand_in) = module.function(STAND_IN).filter(|stand_in| stand_in.is_local()) {
        packed::keep_opaque(stand_in);
        job.changed();
    }
    if job.options.external_printf {
        return;
    }
    family::drop_borrowed_bodies(job);
    let own = module.function("printf").filter(|printf| !printf.is_declaration() && !printf.is_local());
    let unpack = |vprintf| packed::unpack(vprintf, own.is_none() && !job.defers_to_link());
    if devices_vprintf(job).is_some_and(unpack) {
        job.changed();
    }
    if let Some(own) = own {
        printf_stand_in::calls_meant_for(own).into_iter().for_each(|call| call.redirect(own));
        if job.defers_to_link() {
            // Other units' calls do not name it yet.
            own.keep_through_link();
        }
        job.changed();
    }
}

pub fn lower(job: &mut Job) {
    raise(job);
    let members = family::members(job);
    for &member in &members {
        family::wrap_if_address_taken(job, member);
    }
    let plans = plan_calls(job, &members);
    if !plans.is_empty() {
        rewrite(job, plans, &members);
    }
    let stand_in = job.module.function(STAND_IN);
    if stand_in.is_some_and(|stand_in| stand_in.erase_if_unused()) {
        job.changed();
    }
}

/// The plans of each function that has any, in the module's order. Faulty calls are reported and left out.
fn plan_calls<'m>(job: &mut Job<'m>, members: &[Member<'m>]) -> Vec<Vec<Plan<'m>>> {
    let calls = members.iter().flat_map(|&(function, row)| function.calls().into_iter().map(move |call| (call, row)));
    let rows: HashMap<_, _> = calls.chain(lists_to_repair(job).into_iter().map(|call| (call, &VPRINTF))).collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let callers: HashSet<_> = rows.keys().map(|call| call.function()).collect();
    let (mut tracer, mut said, mut all_plans) = (origins::Tracer::default(), HashSet::new(), Vec::new());
    // Inlining and unrolling copy a call. With no source line, only the words tell that two complaints are one.
    let mut is_new = |call: Inst, complaint: &Complaint, or_in: Option<Function<'m>>| {
        let place = call.frames().swap_remove(0).location.ok_or(or_in);
        said.insert((place, complaint.message.clone()))
    };
    for caller in job.module.definitions().filter(|function| callers.contains(function)) {
        let mut plans = Vec::new();
        for (call, row) in caller.instructions().filter_map(|inst| Some((inst, *rows.get(&inst)?))) {
            match plan::plan(call, row, &mut tracer) {
                Ok(plan) => {
                    for warning in plan.warnings.iter().filter(|warning| is_new(call, warning, None)) {
                        warn(job, call, warning);
                    }
                    plans.push(plan);
                }
                Err(error) if is_new(call, &error, Some(caller)) => job.error(call, error.message, error.help),
                Err(_) => {}
            }
        }
        all_plans.extend((!plans.is_empty()).then_some(plans));
    }
    all_plans
}

/// The calls of the device's own `vprintf` that could not be unpacked, and whose format it may get wrong.
fn lists_to_repair<'m>(job: &Job<'m>) -> Vec<Inst<'m>> {
    let mut calls = devices_vprintf(job).map_or(Vec::new(), Function::calls);
    calls.retain(|call| {
        call.call_type() == device::vprintf_type(job.module)
            && !call.has_tag(device::LOWERED)
            && plan::may_need_repair(call.operand(0))
    });
    calls
}

fn devices_vprintf<'m>(job: &Job<'m>) -> Option<Function<'m>> {
    let vprintf = job.module.function("vprintf").filter(|_| !job.options.external_printf)?;
    (vprintf.is_declaration() && vprintf.value_type() == device::vprintf_type(job.module)).then_some(vprintf)
}

fn warn<'m>(job: &mut Job, call: Inst<'m>, Complaint { message, help, .. }: &Complaint) {
    if invocation::takes_format_warnings() {
        job.warning(call, message, help);
    } else {
        job.missed(call, || format!("{message}; {help}"));
    }
}

fn rewrite<'m>(job: &mut Job<'m>, mut all_plans: Vec<Vec<Plan<'m>>>, members: &[Member<'m>]) {
    let module = job.module;
    let (asserts, prints): (Vec<_>, Vec<_>) = (all_plans.iter().flatten())
        .filter(|plan| !matches!(&plan.output, Output::Message(message) if message.pieces.is_empty()))
        .partition(|plan| matches!(plan.output, Output::Assertion(_)));
    let vprintf = routine(job, "vprintf", device::vprintf_type(module), &prints);
    let assertfail = routine(job, "__assertfail", device::assertfail_type(module), &asserts);
    let (Ok(vprintf), Ok(assertfail)) = (vprintf, assertfail) else { return };
    let routines =
        emit::Routines { device: vprintf.map(device::Device::new), assertfail, functions: Default::default() };

    let arguments = all_plans.iter().flatten().flat_map(|plan| plan.call.arguments());
    let texts = arguments.filter(|argument| argument.as_c_string().is_some()).map(Value::pointed_object);
    let texts: HashSet<_> = texts.filter_map(Value::as_global).filter(|text| text.is_local()).collect();
    let uses_streams = members.iter().any(|(function, row)| function.is_used() && row.names_stream());

    for plans in &mut all_plans {
        for plan in plans.iter() {
            job.rewrote(plan.call, || format!("{} is lowered for the device", plan.name));
        }
        let function = plans[0].call.function();
        if job.may_simplify(function) {
            loop_exits::put_exits_after_loops(function);
            merge::merge(plans, |plan| {
                job.rewrote(plan.call, || format!("{} is merged with the next call", plan.name))
            });
        }
        emit::emit(plans, &routines);
    }

    if uses_streams {
        family::remove_streams(module);
    }
    for unused in members.iter().map(|(function, _)| **function).chain(texts) {
        unused.erase_if_unused();
    }
}

struct Refused;

/// Declares one of the device's routines, if there are calls that need it.
fn routine<'m>(
    job: &mut Job<'m>,
    name: &str,
    ty: Type<'m>,
    users: &[&Plan<'m>],
) -> Result<Option<Function<'m>>, Refused> {
    let Some(first) = users.first() else { return Ok(None) };
    job.changed();
    let routine = job.module.declare(name, ty);
    // The user's own routine will do, unless it is built on the calls that would come to call it.
    let inside = reachable(routine);
    let culprit = users.iter().find(|plan| inside.contains(&plan.call.function()));
    if routine.is_some() && culprit.is_none() {
        return Ok(routine);
    }
    let plan = culprit.unwrap_or(first);
    let message = format!("{} needs the device's {name}, but this module has another {name}", plan.name);
    job.error(plan.call, message, format!("rename yours, or declare it as '{ty}'"));
    Err(Refused)
}

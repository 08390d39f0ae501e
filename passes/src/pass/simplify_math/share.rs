//! In a module of many kernels, keeps one copy of each long math function for the calls outside loops.
//!
//! Inlined copies are what such a module's compile time goes on, in LLVM and again in ptxas. A call costs about eight
//! instructions, which is little beside a long function that a thread runs once.

use crate::analysis::math::{self, Call};
use crate::emit;
use crate::job::Job;
use crate::llvm::{Analyses, Builder, FastMath, Function, Type};
use crate::tables::math::{Math, Precision};
use crate::target::denormals;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A smaller module compiles quickly anyway, so it gives up no speed.
const FEWEST_KERNELS: usize = 8;
const FEWEST_CALLS: usize = 64;

const FEWEST_CALLS_OF_ONE_FUNCTION: usize = 3;

pub fn run(job: &mut Job) {
    let calls = candidates(job);
    let kernels: HashSet<_> = calls.iter().map(|call| call.inst.function()).collect();
    if kernels.len() < FEWEST_KERNELS || calls.len() < FEWEST_CALLS {
        return;
    }
    let mut by_function = BTreeMap::<_, Vec<_>>::new();
    for call in calls {
        let flushes = call.precision == Precision::Float && denormals::library_flushes(call.inst.function());
        by_function.entry((call.function.name, call.inst.ty().to_string(), flushes)).or_default().push(call);
    }
    for ((name, ty, flushes), calls) in by_function {
        if calls.len() < FEWEST_CALLS_OF_ONE_FUNCTION {
            continue;
        }
        let shared = job.module.add_function(&format!("__nvptx_shared_{name}_{ty}"), signature(calls[0]));
        super::fast_path::define_out_of_line(shared, flushes, |_, arguments| {
            emit::math::call(calls[0].function.id, arguments)
        });
        shared.remove_attribute("speculatable");
        for call in calls {
            job.rewrote(call.inst, || format!("{name} stays a call, to a copy that the module's kernels share"));
            let builder = Builder::before(call.inst);
            let arguments: Vec<_> = call.inst.arguments().into_iter().map(|argument| builder.expr(argument)).collect();
            call.inst.replace(builder.call(shared, &arguments));
        }
    }
}

fn signature<'m>(call: Call<'m>) -> Type<'m> {
    call.inst.ty().function(&vec![call.inst.ty(); call.inst.arguments().len()])
}

/// The calls that lose nothing but the inlining: no constant to specialise on, and no work to share with another.
fn candidates<'m>(job: &Job<'m>) -> Vec<Call<'m>> {
    let mut calls: Vec<_> = math::callees(job.module).into_iter().flat_map(|callee| callee.calls()).collect();
    calls.retain(|&call| is_long(call) && !call.is_opaque() && job.may_simplify(call.inst.function()));
    if calls.len() < FEWEST_CALLS {
        return Vec::new();
    }
    let family = |call: &Call<'m>| {
        (call.inst.operand(0), if call.function.id == Math::Cos { Math::Sin } else { call.function.id })
    };
    let mut relatives = HashMap::<_, usize>::new();
    calls.iter().for_each(|call| *relatives.entry(family(call)).or_default() += 1);

    let callers: HashSet<_> = calls.iter().map(|call| call.inst.function()).collect();
    let may_call: HashSet<_> = callers.into_iter().filter(|&function| super::may_make_calls(function)).collect();
    let mut analyses = HashMap::<Function, Analyses>::new();
    calls.retain(|call| {
        let function = call.inst.function();
        function.is_kernel()
            && relatives[&family(call)] == 1
            && !call.inst.arguments().iter().any(|argument| argument.is_constant())
            && may_call.contains(&function)
            && analyses.entry(function).or_insert_with(|| job.analyses(function)).loop_of(call.inst.block()).is_none()
    });
    calls
}

fn is_long(call: Call) -> bool {
    let is_approximate = call.precision == Precision::Float && call.inst.fast_math().contains(FastMath::AFN);
    call.function.long_in.contains(&call.precision) && !is_approximate
}

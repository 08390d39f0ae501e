//! Inlines calls that LLVM found too large. Behind a call a pointer loses its address space and its `restrict`, and
//! what it points to stays on the stack.

use crate::analysis::convergence;
use crate::analysis::cost;
use crate::analysis::pressure::Pressures;
use crate::job::{Job, registers};
use crate::llvm::{Function, Inst};
use std::collections::{HashMap, HashSet};

/// What the copies of one callee may add to a caller, beyond the first.
const MOST_REPEATED: u32 = 6_000;
/// No caller grows past this, which bounds the time that ptxas takes.
const LARGEST_CALLER: u32 = 30_000;
/// ptxas fits a callee of its own into few registers. Inlined, one whose high estimate passes the kernel's limit by more than
/// this would spill.
const EXCESS: u32 = 32;
const HIGHEST_LIMIT: u32 = 128;
/// A callee's own calls are inlined in the next round.
const ROUNDS: usize = 4;

/// The part of what LLVM does after inlining that its later passes do not repeat.
const SIMPLIFY: &str = "sroa,early-cse<memssa>,correlated-propagation,simplifycfg,instcombine<no-verify-fixpoint>,\
                        loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion,loop-unroll-full),sroa,gvn,sccp,memcpyopt,\
                        dse,adce,instcombine<no-verify-fixpoint>,simplifycfg";

pub fn run(job: &mut Job) {
    let mut changed = super::TUNED.candidates(job);
    let mut callees = Vec::new();
    // Only a kernel knows where its pointers point.
    changed.retain(|&kernel| {
        kernel.is_kernel() && !kernel.has_attribute("optsize") && inline_into(job, kernel, &mut callees)
    });
    job.run_function_passes(&changed, SIMPLIFY);
    let callees: HashSet<_> = callees.into_iter().collect();
    for callee in job.module.definitions().filter(|it| it.is_local() && callees.contains(it)) {
        callee.erase_if_unused();
    }
}

/// Says whether it inlined any, and adds those to `inlined`.
fn inline_into<'m>(job: &mut Job, kernel: Function<'m>, inlined: &mut Vec<Function<'m>>) -> bool {
    let before = inlined.len();
    let has_call = kernel.instructions().any(|call| gaining_callee(job, call).is_some());
    if !has_call || Pressures::default().of(kernel).high > registers::limit(kernel).unwrap_or(HIGHEST_LIMIT) + EXCESS {
        return false;
    }
    for _ in 0..ROUNDS {
        let calls: Vec<_> = kernel.instructions().filter_map(|call| Some((call, gaining_callee(job, call)?))).collect();
        if calls.is_empty() {
            break;
        }
        let mut counts = HashMap::<_, u32>::new();
        calls.iter().for_each(|&(_, callee)| *counts.entry(callee).or_default() += 1);
        let viable = counts.keys().filter(|&&callee| is_viable(callee, kernel));
        let sizes: HashMap<_, _> = viable.map(|&callee| (callee, cost::of_all(callee.instructions()))).collect();
        let (mut total, done) = (cost::of_all(kernel.instructions()), inlined.len());
        for (call, callee) in calls.into_iter().rev() {
            let Some(&size) = sizes.get(&callee) else { continue };
            if size.saturating_mul(counts[&callee] - 1) <= MOST_REPEATED && total.saturating_add(size) <= LARGEST_CALLER
            {
                super::TUNED.rewrote(job, call, || format!("{} is inlined", callee.demangled_name()));
                kernel.merge_attributes_of(callee);
                inlined.extend(call.inline().then_some(callee));
                total += size;
            }
        }
        if inlined.len() == done {
            break;
        }
    }
    inlined.len() > before
}

/// This reads the whole callee, so it is not asked for each call.
fn is_viable(callee: Function, kernel: Function) -> bool {
    callee.can_be_inlined_into(kernel) && !callee.instructions().any(convergence::is_unique)
}

/// The callee, if it may be inlined and takes a pointer.
fn gaining_callee<'m>(job: &Job, call: Inst<'m>) -> Option<Function<'m>> {
    let callee = call.callee().filter(|it| !it.is_declaration() && !it.is_interposable() && !it.is_kernel())?;
    let is_refused = |name| call.has_call_attribute(name) || callee.has_attribute(name);
    (job.may_simplify(callee)
        && !["noinline", "cold"].into_iter().any(is_refused)
        && call.arguments().iter().any(|argument| argument.ty().address_space().is_some())
        && call.call_type() == callee.value_type())
    .then_some(callee)
}

//! `nvptx-simplify-math`: cheaper code for math calls and divisions, at the same documented accuracy.
//!
//! A rewrite is straight-line code for ordinary arguments, and where needed one test that sends the rest to the
//! library, out of line. What such code repeats or does not change in a loop is then merged and hoisted by LLVM.
//!
//! ```llvm
//! %r = call double @llvm.pow.f64(double %x, double 3.0)  ; before
//! %square = fmul double %x, %x                           ; after
//! %r = fmul double %x, %square
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes=nvptx-simplify-math`

mod branches;
mod constant_pool;
mod division;
mod exp_log;
mod general_power;
mod guard;
mod linear_time;
mod open_coded;
mod pair;
mod range;
mod real;
mod relaxed;
mod root_power;
mod rules;
mod share;
mod site;
mod trig;
mod unroll;
mod whole_power;

pub use branches::run as branch_on_guards;
pub use constant_pool::run as pool_constants;
pub use linear_time::run as keep_code_generation_linear;
pub use share::run as share_long_functions;
pub use unroll::run as unroll_math_loops;

use crate::job::Job;
use crate::llvm::{Builder, Function, Inst, Value};
use crate::math;
use crate::registers::{self, Room};
use rules::{Bound, Rule};
use site::Site;
use std::collections::HashSet;

const SHARE: &str = "early-cse";
const SHARE_AND_HOIST: &str = "early-cse,loop-mssa(licm)";

/// Merges repeated calls and hoists those that a loop does not change: all but the slow ones from behind its
/// conditions too.
pub fn hoist_calls(job: &mut Job) {
    let mut callers = HashSet::new();
    for callee in math::callees(job.module).into_iter().filter(|callee| callee.is_costly_and_pure()) {
        callers.extend(callee.calls().into_iter().filter(|call| !call.is_opaque()).map(|call| call.inst.function()));
        callee.mark_pure();
        job.changed();
    }
    let callers: Vec<_> = candidates(job).filter(|&it| callers.contains(&it) && Room::of(it) == Room::Plenty).collect();
    job.module.run_function_passes(&callers, &job.cpu(), SHARE_AND_HOIST);
}

/// Rewrites calls, before libdevice hides what they are.
pub fn simplify_calls(job: &mut Job) {
    apply(job, rules::CALLS);
}

/// Rewrites divisions and square roots, after the unroller, which gives them neighbours.
pub fn simplify_divisions(job: &mut Job) {
    apply(job, rules::DIVISIONS);
}

fn candidates(job: &Job) -> impl Iterator<Item = Function> {
    let is_ours = |function| guard::is_guard(function) || guard::is_cold_path(function);
    job.module.definitions().filter(move |&function| job.may_simplify(function) && !is_ours(function))
}

/// Under separate compilation, any call makes ptxas wait for each `wgmma` before it starts the next.
fn may_make_calls(function: Function) -> bool {
    let is_warpgroup_product = |called: Value| match called.as_inline_assembly() {
        Some(assembly) => assembly.text.contains("wgmma."),
        None => called.name().starts_with("llvm.nvvm.wgmma."),
    };
    !function.instructions().filter_map(Inst::called_value).any(is_warpgroup_product)
}

fn apply(job: &mut Job, rules: &'static [Rule]) {
    let mut changed = Vec::new();
    for function in candidates(job).collect::<Vec<_>>() {
        let sites = site::find(function, |operation| rules.iter().any(|rule| rule.operations.contains(&operation)));
        let plans: Vec<_> = sites.into_iter().filter_map(|site| Some((choose(job, rules, &site)?, site))).collect();
        if !plans.is_empty() {
            changed.push(function);
        }
        // From the end, so that a rule still finds the operands that it matched.
        for (rule, site) in plans.into_iter().rev() {
            rewrite(job, rule, &site);
        }
    }
    let (roomy, tight): (Vec<_>, Vec<_>) = changed.into_iter().partition(|&it| Room::of(it) == Room::Plenty);
    job.module.run_function_passes(&roomy, &job.cpu(), SHARE_AND_HOIST);
    job.module.run_function_passes(&tight, &job.cpu(), SHARE);
}

fn choose(job: &mut Job, rules: &'static [Rule], site: &Site) -> Option<&'static Rule> {
    let mut fitting = rules.iter().filter(|rule| {
        rule.operations.contains(&site.operation) && site.room >= rule.room && (rule.applies)(site)
    });
    fitting.find(|rule| match rule.bound {
        Bound::Needs { flags, absorbed, option, gain } if !site.flags_shared_with(absorbed).contains(flags) => {
            job.missed(site.inst, || format!("{option} would allow {}, {gain}", rule.name));
            false
        }
        _ => true,
    })
}

fn rewrite(job: &mut Job, rule: &Rule, site: &Site) {
    job.rewrote(site.inst, || format!("{} ({})", rule.name, rule.bound));
    registers::note_change(job, site.inst.function());
    let builder = Builder::before(site.inst);
    let operands: Vec<_> = site::operands(site.inst).into_iter().map(|operand| builder.expr(operand)).collect();
    site.inst.replace((rule.build)(site, &operands));
    math::steps::fix_built_steps(&builder);
}

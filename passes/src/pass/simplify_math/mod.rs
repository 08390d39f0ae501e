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

mod approximate;
mod branches;
mod cold_path;
mod constant_pool;
mod detour;
mod division;
mod exp_log;
mod fast_path;
mod general_power;
mod guarded;
mod hoist;
mod linear_time;
mod open_coded;
mod operation;
mod relaxed;
mod root_power;
mod rules;
mod share;
mod site;
mod trig;
mod unroll;
mod whole_power;

pub use branches::run as branch_to_cold_paths;
pub use constant_pool::run as pool_constants;
pub use hoist::run as hoist_calls;
pub use linear_time::run as keep_code_generation_linear;
pub use share::run as share_long_functions;
pub use unroll::run as unroll_math_loops;

use crate::emit;
use crate::job::Job;
use crate::job::registers;
use crate::llvm::{Builder, Function, Inst, Value};
use rules::{Bound, Rule};
use site::Site;

const SHARE_AND_HOIST: &str = "early-cse,loop-mssa(licm)";

/// Rewrites calls, before libdevice hides what they are.
pub fn simplify_calls(job: &mut Job) {
    apply(job, rules::CALLS);
    apply(job, rules::APPROXIMATIONS);
}

/// Rewrites divisions and square roots, after the unroller, which gives them neighbours.
pub fn simplify_divisions(job: &mut Job) {
    guarded::run(job);
    apply(job, rules::DIVISIONS);
}

fn candidates<'m>(job: &Job<'m>) -> impl Iterator<Item = Function<'m>> {
    let is_ours = |function| detour::is_detour(function) || detour::is_cold_path(function);
    job.module
        .definitions()
        .filter(move |&function| job.may_simplify(function) && registers::has_room(function) && !is_ours(function))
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
        let sites =
            site::find(job, function, |operation| rules.iter().any(|rule| rule.operations.contains(&operation)));
        let plans: Vec<_> = sites.into_iter().filter_map(|site| Some((choose(job, rules, &site)?, site))).collect();
        if !plans.is_empty() {
            changed.push(function);
        }
        // From the end, so that a rule still finds the operands that it matched.
        for (rule, site) in plans.into_iter().rev() {
            rewrite(job, rule, &site);
        }
    }
    job.run_function_passes(&changed, SHARE_AND_HOIST);
}

fn choose(job: &mut Job, rules: &'static [Rule], site: &Site) -> Option<&'static Rule> {
    let mut fitting = rules.iter().filter(|rule| rule.operations.contains(&site.operation) && (rule.applies)(site));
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
    emit::math::steps::fix_built_steps(builder);
}

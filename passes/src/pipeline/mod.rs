//! Runs the passes' steps around LLVM's optimiser.

mod llvm_version;
mod steps;

pub use llvm_version::check_llvm_version;

use crate::diagnostic::{Diagnostic, Report};
use crate::job::Job;
use crate::job::front_end;
use crate::llvm::Point::{Last, Middle, Start};
use crate::llvm::{self, Hook, Module};
use crate::options::{Options, Pass};
use crate::tables;
use crate::target::Target;
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use steps::{STEPS, STEPS_BEFORE_LINK, Step};

/// The start of an optimising pipeline with no LTO.
const PLAIN_START: Hook = Hook { point: Start, optimize: true, before_link: false, thin: false };

impl Options {
    /// Whether LLVM's passes are to see libm as available. Call it before feeding TargetLibraryInfo.
    pub fn feeds_libm(&self) -> bool {
        llvm::declare_libm(tables::math::known_to_llvm());
        !self.disabled.contains(&Pass::RemapLibm)
    }
}

/// Runs one pass, or the whole job. A module for another target is left as it is; one with no triple is taken for
/// NVPTX when `options` names an architecture.
pub fn run(module: &inkwell::module::Module, pass: Pass, options: &Options) -> Report {
    let (module, mut report) = (Module::from(module), Report::default());
    if module.triple().is_empty() && options.sm.is_some() {
        module.set_triple("nvptx64-nvidia-cuda");
        report.changed = true;
    }
    if !is_nvptx(module) {
        return report;
    }
    if pass == Pass::All {
        run_whole_job(module, options, &mut report);
    } else {
        let chosen = |(step, points, _): &&Step| *step == pass && (!options.raise || points.contains(&Start));
        run_steps(module, options, None, STEPS.iter().filter(chosen), &mut report);
    }
    without_repeats(report)
}

/// Does what belongs at one point of a host's default pipeline.
///
/// Hosts go on to code generation after an error, where they may crash, so the last hook empties a refused module.
pub fn run_hook(module: &inkwell::module::Module, hook: Hook, options: &Options) -> bool {
    let (handle, mut report) = (Module::from(module), Report::default());
    if !is_nvptx(handle) {
        return false;
    }
    run_point(handle, options, hook.with_phase_of(handle), &mut report);
    let report = without_repeats(report);
    report.emit(module);
    let refused = hook.point == Last && handle.host_has_errors();
    if refused {
        handle.discard_contents();
    }
    report.changed || refused
}

/// The whole job for a host that only generates code, such as llc. At `-O0` LLVM's optimiser is left out.
pub fn run_before_code_generation(module: &inkwell::module::Module, optimize: bool, options: &Options) -> Report {
    if optimize {
        return run(module, Pass::All, options);
    }
    let (module, mut report) = (Module::from(module), Report::default());
    for point in [Start, Middle, Last].into_iter().filter(|_| is_nvptx(module)) {
        run_point(module, options, Hook { point, optimize, ..PLAIN_START }, &mut report);
    }
    without_repeats(report)
}

fn is_nvptx(module: Module) -> bool {
    module.triple().starts_with("nvptx")
}

fn run_whole_job(module: Module, options: &Options, report: &mut Report) {
    // The optimiser may delete the functions that name the target.
    let target = Target::of(module, options.sm, options.ptx);
    let options = &Options { sm: target.map(|it| it.sm), ptx: target.map(|it| it.ptx), ..options.clone() };
    // Run ahead of the pipeline, whose first pass would otherwise answer reflect queries its own way.
    run_point(module, options, PLAIN_START, report);
    let cpu = target.map_or(String::new(), |target| target.sm.to_string());
    module.optimize(&cpu, options.feeds_libm(), |hook| {
        report.changed = false;
        if hook.point != Start {
            run_point(module, options, hook, report);
        }
        report.changed
    });
    report.changed = true;
}

fn run_point(module: Module, options: &Options, hook: Hook, report: &mut Report) {
    let steps = if front_end::waits_for_link(module, hook.before_link) { STEPS_BEFORE_LINK } else { STEPS };
    // A step that has run before would only repeat its errors.
    let refused = report.has_errors() || module.host_has_errors();
    let chosen = |(pass, points, _): &&Step| {
        points.iter().take(if refused { 1 } else { points.len() }).any(|&point| point == hook.point)
            && !options.disabled.contains(pass)
    };
    run_steps(module, options, Some(hook), steps.iter().filter(chosen), report);
}

fn run_steps<'a>(
    module: Module,
    options: &Options,
    hook: Option<Hook>,
    steps: impl Iterator<Item = &'a Step>,
    report: &mut Report,
) {
    for &(pass, _, step) in steps {
        let mut job = Job::new(module, options, hook, pass.c_name(), report);
        if catch_unwind(AssertUnwindSafe(|| step(&mut job))).is_err() {
            let mut help = "please report it with this input".to_owned();
            if Pass::switchable().any(|it| it == pass) {
                help += &format!("; `{}` turns the pass off", pass.off_switch());
            }
            job.report(Diagnostic::error(format!("internal error in {}", pass.name()), help));
            // What the pass left may not be valid IR.
            module.discard_contents();
            return job.changed();
        }
    }
}

/// Inlining, unrolling and repeated steps find one fault many times.
fn without_repeats(mut report: Report) -> Report {
    let mut seen = HashSet::new();
    report.diagnostics.retain(|it| {
        let place = it.location.clone().ok_or_else(|| it.call_chain.clone());
        seen.insert((place, it.message.clone(), it.help.clone()))
    });
    report
}

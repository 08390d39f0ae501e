//! Runs the passes' steps around LLVM's optimiser.

mod host;
mod llvm_version;
mod points;
mod steps;

pub use host::register;
pub use llvm_version::check_llvm_version;

use crate::diagnostic::{Diagnostic, Report};
use crate::job::{Job, Stage, front_end};
use crate::llvm::{self, AnalysisCache, AnalysisManager, Module, Optimizer, Scope};
use crate::options::{Options, Pass};
use crate::tables;
use crate::target::{Ptx, Target};
use inkwell::module::Module as HostModule;
use inkwell::targets::TargetTriple;
use points::Hook;
use points::Point::{self, Last, Middle, Start};
use std::cell::RefCell;
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use steps::{STEPS, STEPS_BEFORE_LINK, Step};

/// Runs one pass, or the whole job. A module for another target is left as it is; one with no triple is taken for
/// NVPTX when `options` names an architecture.
pub fn run(module: &HostModule, pass: Pass, options: &Options) -> Report {
    run_in(module, None, pass, options)
}

fn run_in(module: &HostModule, analyses: Option<AnalysisManager>, pass: Pass, options: &Options) -> Report {
    let mut report = Report::default();
    if module.get_triple().as_str().is_empty() && options.sm.is_some() {
        module.set_triple(&TargetTriple::create("nvptx64-nvidia-cuda"));
        report.changed = true;
    }
    if !is_nvptx(module) {
        return report;
    }
    let scope = Scope::open(module);
    // What a host has worked out for a module with no triple is not about this target.
    let run = Run { module: scope.module(), analyses: analyses.filter(|_| !report.changed), options };
    if pass == Pass::All {
        run.whole_job(&mut report);
    } else {
        let chosen = |(step, points, _): &&Step| *step == pass && (!options.raise || points.contains(&Start));
        run.steps(None, STEPS.iter().filter(chosen), &mut report);
    }
    without_repeats(report)
}

/// The whole job for a host that only generates code, such as llc. At `-O0` LLVM's optimiser is left out.
pub fn run_before_code_generation(module: &HostModule, optimize: bool, options: &Options) -> Report {
    if optimize {
        return run(module, Pass::All, options);
    }
    let (scope, mut report) = (Scope::open(module), Report::default());
    let run = Run { module: scope.module(), analyses: None, options };
    for point in [Start, Middle, Last].into_iter().filter(|_| is_nvptx(module)) {
        run.at(point, Stage { optimize, ..Stage::PLAIN }, &mut report);
    }
    without_repeats(report)
}

/// The target for a compiler that has no other word on it than the options and the module. Unless the options name one,
/// the PTX version is at least CUDA 12.0's, or CUDA 10.2's for the cards that CUDA 12 dropped.
pub fn choose_target(module: &HostModule, options: &Options) -> Option<Target> {
    let stated = Target::of(Scope::open(module).module(), options.sm, options.ptx)?;
    let versions = tables::capabilities::ptx_versions(stated.sm);
    let usual =
        stated.ptx.max(Ptx(if stated.sm.number < 50 { 65 } else { 80 })).max(*versions.start()).min(*versions.end());
    Some(Target { ptx: options.ptx.unwrap_or(usual), ..stated })
}

fn is_nvptx(module: &HostModule) -> bool {
    module.get_triple().as_str().to_bytes().starts_with(b"nvptx")
}

/// Whether LLVM's passes are to see libm as available. Call it before feeding TargetLibraryInfo.
fn feeds_libm(options: &Options) -> bool {
    llvm::declare_libm(tables::math::known_to_llvm());
    !options.disabled.contains(&Pass::RemapLibm)
}

/// A module, and what its steps are given.
#[derive(Clone, Copy)]
struct Run<'a> {
    module: Module<'a>,
    /// The host's, up to date as the first step starts.
    analyses: Option<AnalysisManager<'a>>,
    options: &'a Options,
}

impl Run<'_> {
    fn whole_job(self, report: &mut Report) {
        // The optimiser may delete the functions that name the target.
        let (module, target) = (self.module, Target::of(self.module, self.options.sm, self.options.ptx));
        let options = &Options { sm: target.map(|it| it.sm), ptx: target.map(|it| it.ptx), ..self.options.clone() };
        // Run ahead of the pipeline, whose first pass would otherwise answer reflect queries its own way.
        Run { options, ..self }.at(Start, Stage::PLAIN, report);
        let shared = RefCell::new(&mut *report);
        let at_hook = |Hook { analyses, point, stage, .. }: Hook| {
            let mut report = shared.borrow_mut();
            report.changed = false;
            if point != Start {
                Run { module, analyses: Some(analyses), options }.at(point, stage, &mut report);
            }
            report.changed
        };
        Optimizer::new(module, &Target::cpu(target))
            .run_default_pipeline(module, |builder| points::hook_pipelines(builder, at_hook, || feeds_libm(options)));
        report.changed = true;
    }

    fn at(self, point: Point, stage: Stage, report: &mut Report) {
        let steps = if front_end::waits_for_link(self.module, stage.before_link) { STEPS_BEFORE_LINK } else { STEPS };
        // A step that has run before would only repeat its errors.
        let refused = report.has_errors() || self.module.host_has_errors();
        let chosen = |(pass, points, _): &&Step| {
            points.iter().take(if refused { 1 } else { points.len() }).any(|&at| at == point)
                && !self.options.disabled.contains(pass)
        };
        self.steps(Some(stage), steps.iter().filter(chosen), report);
    }

    fn steps<'s>(self, stage: Option<Stage>, steps: impl Iterator<Item = &'s Step>, report: &mut Report) {
        let cache = AnalysisCache::new(self.module, self.analyses);
        // The next step may hide what this one broke.
        let verifies = cfg!(debug_assertions) && self.module.is_valid();
        for &(pass, _, step) in steps {
            let mut job = Job::new(self.module, self.options, stage, pass, &cache, report);
            if catch_unwind(AssertUnwindSafe(|| step(&mut job))).is_err() || verifies && !self.module.is_valid() {
                let mut help = "please report it with this input".to_owned();
                if Pass::switchable().any(|it| it == pass) {
                    help += &format!("; `{}` turns the pass off", pass.off_switch());
                }
                job.report(Diagnostic::error(format!("internal error in {}", pass.name()), help));
                // What the pass left may not be valid IR.
                self.module.discard_contents();
                return job.changed();
            }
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

//! The passes by name, and their order around LLVM's optimiser.

use crate::diagnostic::{Diagnostic, Report};
use crate::job::Job;
use crate::llvm::Point::{Last, Middle, Start};
use crate::llvm::{self, Hook, Module, Point};
use crate::options::Options;
use crate::target::Target;
use crate::{
    form_dp4a, front_end, legalize, link_libdevice, lower_builtins, lower_printf, opt_out, print_requirements,
    registers, remap_libm, resolve_arch, simplify_math, tables, thin_link, verify_sm,
};
use std::collections::HashSet;
use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// The whole job, LLVM's optimiser included.
    All,
    ResolveArch,
    LowerBuiltins,
    PrintBuiltins,
    FormDp4a,
    SimplifyMath,
    LowerPrintf,
    Legalize,
    RemapLibm,
    LinkLibdevice,
    VerifySm,
    PrintRequirements,
}

const NAMES: &[(Pass, &CStr)] = &[
    (Pass::All, c"nvptx-passes"),
    (Pass::ResolveArch, c"nvptx-resolve-arch"),
    (Pass::LowerBuiltins, c"nvptx-lower-builtins"),
    (Pass::PrintBuiltins, c"nvptx-print-builtins"),
    (Pass::FormDp4a, c"nvptx-form-dp4a"),
    (Pass::SimplifyMath, c"nvptx-simplify-math"),
    (Pass::LowerPrintf, c"nvptx-lower-printf"),
    (Pass::Legalize, c"nvptx-legalize"),
    (Pass::RemapLibm, c"nvptx-remap-libm"),
    (Pass::LinkLibdevice, c"nvptx-link-libdevice"),
    (Pass::VerifySm, c"nvptx-verify-sm"),
    (Pass::PrintRequirements, c"print<nvptx-requirements>"),
];

/// A pass, the points of the default pipelines at which this part of it runs, and the part.
type Step = (Pass, &'static [Point], fn(&mut Job));

/// In the order they run. A pass named alone runs each of its steps once.
///
/// Math is lowered in the middle so that LLVM's last clean-up sees libdevice's code, and again last for any call that
/// the clean-up invents.
const STEPS: &[Step] = &[
    (Pass::All, &[Start], thin_link::hide_defined),
    (Pass::All, &[Start], opt_out::mark),
    (Pass::Legalize, &[Start], legalize::drop_flushing_of_results_alone),
    (Pass::ResolveArch, &[Start], resolve_arch::run),
    (Pass::LowerBuiltins, &[Start], lower_builtins::lower_names),
    (Pass::LowerBuiltins, &[Start, Last], lower_builtins::add_fallbacks),
    (Pass::PrintBuiltins, &[], lower_builtins::print_header),
    (Pass::RemapLibm, &[Start], remap_libm::raise),
    (Pass::LowerPrintf, &[Start], lower_printf::raise),
    (Pass::Legalize, &[Start], legalize::prepare),
    (Pass::Legalize, &[Middle], legalize::complete),
    (Pass::FormDp4a, &[Middle], form_dp4a::run),
    (Pass::LowerPrintf, &[Middle], lower_printf::lower),
    (Pass::Legalize, &[Last], legalize::repair),
    (Pass::RemapLibm, &[Middle], remap_libm::tidy),
    (Pass::SimplifyMath, &[], remap_libm::tidy),
    (Pass::All, &[Middle], registers::plan),
    (Pass::SimplifyMath, &[Middle], simplify_math::hoist_calls),
    (Pass::SimplifyMath, &[Middle], simplify_math::share_long_functions),
    (Pass::SimplifyMath, &[Middle], simplify_math::simplify_calls),
    (Pass::RemapLibm, &[Middle, Last], remap_libm::lower),
    (Pass::LinkLibdevice, &[Middle, Last], link_libdevice::run),
    (Pass::SimplifyMath, &[Middle], simplify_math::unroll_math_loops),
    (Pass::SimplifyMath, &[Last], simplify_math::simplify_divisions),
    (Pass::SimplifyMath, &[Last], simplify_math::branch_on_guards),
    (Pass::SimplifyMath, &[Last], simplify_math::pool_constants),
    (Pass::SimplifyMath, &[Last], simplify_math::keep_code_generation_linear),
    (Pass::All, &[Last], registers::enforce_limits),
    (Pass::VerifySm, &[Last], verify_sm::run),
    (Pass::PrintRequirements, &[], print_requirements::run),
    (Pass::All, &[Last], thin_link::reveal_defined),
];

/// What runs in place of those before an LTO link, which may still define what they would lower or refuse.
const STEPS_BEFORE_LINK: &[Step] = &[
    (Pass::All, &[Start], opt_out::mark),
    (Pass::Legalize, &[Start], legalize::drop_flushing_of_results_alone),
    (Pass::ResolveArch, &[Start], resolve_arch::run),
    (Pass::RemapLibm, &[Start], remap_libm::defer_to_link),
    (Pass::LowerPrintf, &[Start], lower_printf::raise),
    (Pass::Legalize, &[Start], legalize::prepare),
    (Pass::All, &[Last], thin_link::announce),
];

/// The start of an optimising pipeline with no LTO.
const PLAIN_START: Hook = Hook { point: Start, optimize: true, before_link: false, thin: false };

impl Pass {
    pub fn named(name: &str) -> Option<Pass> {
        NAMES.iter().find(|(_, known)| known.to_bytes() == name.as_bytes()).map(|&(pass, _)| pass)
    }

    /// The pass that an element of a pipeline string names, such as `nvptx-verify-sm<sm=90>`, and its parameters.
    pub fn with_parameters(element: &str) -> Option<(Pass, &str)> {
        let alone = Pass::named(element).map(|pass| (pass, ""));
        alone.or_else(|| {
            let (name, parameters) = element.strip_suffix('>')?.rsplit_once('<')?;
            Some((Pass::named(name)?, parameters))
        })
    }

    pub fn all() -> impl Iterator<Item = Pass> {
        NAMES.iter().map(|&(pass, _)| pass)
    }

    fn c_name(self) -> &'static CStr {
        NAMES.iter().find(|(pass, _)| *pass == self).expect("every pass has a name").1
    }

    /// The name in a pipeline string.
    pub fn name(self) -> &'static str {
        self.c_name().to_str().expect("names are ASCII")
    }

    /// The passes that make up the whole job.
    pub(crate) fn switchable() -> impl Iterator<Item = Pass> {
        let runs_by_default = |pass: &Pass| STEPS.iter().any(|(step, points, _)| step == pass && !points.is_empty());
        Pass::all().filter(|&pass| pass != Pass::All).filter(runs_by_default)
    }

    pub(crate) fn off_switch(self) -> String {
        self.name().replacen("nvptx-", "no-", 1)
    }
}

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

//! `nvptx-verify-sm`: refuses what llc or ptxas would fail on, or get wrong, for a target. It changes nothing.
//!
//! ```text
//! reduce.cu:14:9: error: llvm.nvvm.redux.sync.add needs sm_80 and PTX 7.0; the target is sm_75 with PTX 7.8
//!   in warp_sum(int), called from kernel histogram(int*) at reduce.cu:31
//!   help: build for sm_80 or later, or guard this path with `__CUDA_ARCH__ >= 800`
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='nvptx-verify-sm<sm=75;ptx=78>' -disable-output`

use crate::analysis::needs::memory::{self, Footprint};
use crate::analysis::needs::{self, Advice, Live, Need, Survey};
use crate::analysis::{opencl_library, reflect};
use crate::diagnostic::Diagnostic;
use crate::job::Job;
use crate::job::front_end;
use crate::llvm::{Global, Linkage, Type, Value};
use crate::tables::address_spaces::SHARED;
use crate::tables::capabilities::{self, Requirement, documented};
use crate::tables::symbols::{self, HostOnly};
use crate::target::{Ptx, Sm, Suffix, Target};
use std::cell::OnceCell;
use std::collections::HashSet;

/// One target's view of the module. With no target, only what works nowhere is refused.
struct Judge<'a> {
    target: Option<Target>,
    survey: &'a Survey<'a>,
    live: OnceCell<Live<'a>>,
}

fn refuses(target: Option<Target>, requirement: Requirement) -> bool {
    target.map_or(requirement == Requirement::NEVER, |target| !requirement.allows(target))
}

impl<'m> Judge<'m> {
    /// A module with nothing to object to never pays for this.
    fn live(&self) -> &Live<'m> {
        self.live.get_or_init(|| self.survey.live_on(self.target))
    }

    fn objects_to(&self, need: &Need) -> bool {
        refuses(self.target, need.requirement) && need.at.is_none_or(|at| self.live().finds(at, &self.live().emitted))
    }
}

pub fn run(job: &mut Job) {
    // The link may yet define, inline or drop whatever would be refused.
    if job.stage.before_link {
        return;
    }
    let listed = job.options.targets.iter().map(|&(sm, ptx)| Target::of(job.module, Some(sm), ptx.or(job.options.ptx)));
    let targets: Vec<Option<Target>> =
        if job.options.targets.is_empty() { vec![job.target()] } else { listed.collect() };
    let matters = |requirement| targets.iter().any(|&target| refuses(target, requirement));
    let survey = Survey::of(job.module, &matters);
    let judges: Vec<Judge> =
        targets.iter().map(|&target| Judge { target, survey: &survey, live: OnceCell::new() }).collect();

    targets.iter().flatten().for_each(|&target| check_ptx_version(job, target));
    check_needs(job, &survey.needs, &judges);
    check_undefined_symbols(job, &survey, &judges);
    judges.iter().for_each(|judge| check_sizes(job, judge));
}

fn check_ptx_version(job: &mut Job, Target { sm, ptx }: Target) {
    let versions = capabilities::ptx_versions(sm);
    if !versions.contains(&ptx) {
        let (bound, others) =
            if ptx < *versions.start() { (versions.start(), "later") } else { (versions.end(), "older") };
        job.report(Diagnostic::error(
            format!("{sm} needs {bound} or {others}; the target has {ptx}"),
            way_to_ptx(*bound, others),
        ));
    }
}

fn check_needs<'m>(job: &mut Job, needs: &[Need<'m>], judges: &[Judge<'m>]) {
    let mut told = HashSet::new();
    for need in needs {
        let Need { at, what, requirement, advice } = need;
        // An instruction can fall short in several ways; each target hears of the first. Assembly holds many instructions.
        let part = if what.ends_with("inline assembly") { what.as_str() } else { "" };
        let place = at.filter(|at| at.as_inst().is_some()).map(|at| (at, part));
        let objecting = judges
            .iter()
            .filter(|judge| judge.objects_to(need) && place.is_none_or(|place| told.insert((place, judge.target))));
        let targets: Vec<Option<Target>> = objecting.map(|judge| judge.target).collect();
        targets.iter().flatten().for_each(|&target| ask_for_ptx(job, *requirement, target));
        let (message, help) = match targets.first() {
            None => continue,
            Some(&Some(Target { sm, .. })) if *advice == needs::INEXACT && *requirement != Requirement::NEVER => {
                (format!("{what} {} on {sm}", advice.problem), advice.help.to_owned())
            }
            Some(&Some(first)) if *requirement != Requirement::NEVER => {
                let names: Vec<String> = targets.iter().flatten().map(Target::to_string).collect();
                let verb = if names.len() == 1 { "target is" } else { "targets are" };
                (
                    format!("{what} needs {requirement}; the {verb} {}", names.join(", ")),
                    way_to(*requirement, first, *advice),
                )
            }
            Some(_) => (format!("{what} {}", advice.problem).trim_end().to_owned(), advice.help.to_owned()),
        };
        match at {
            Some(at) => job.error(*at, message, help),
            None => job.report(Diagnostic::error(message, help)),
        }
    }
}

fn ask_for_ptx(job: &mut Job, requirement: Requirement, target: Target) {
    if let Some(versions) = requirement.versions_on(target.sm) {
        job.ask_for_ptx(*versions.start());
    }
}

fn way_to_ptx(version: Ptx, others: &str) -> String {
    format!("build for {version} or {others}: ptx={0}, or --cuda-feature=+ptx{0} in clang", version.0)
}

/// How to get from `target` to one that meets `requirement`.
fn way_to(requirement: Requirement, target: Target, advice: Advice) -> String {
    let Target { sm, ptx } = target;
    if let Some(versions) = requirement.versions_on(sm) {
        let (version, others) =
            if ptx < *versions.start() { (*versions.start(), "later") } else { (*versions.end(), "older") };
        return way_to_ptx(version, others);
    }
    match requirement.next_after(sm) {
        Some((later, true)) => {
            format!(
                "build for {later} or later, or guard this path with `__CUDA_ARCH__ >= {}`",
                u32::from(later.number) * 10
            )
        }
        Some((later @ Sm { suffix: Suffix::None, .. }, false)) => {
            format!("build for {later}, or guard this path with `__CUDA_ARCH__`")
        }
        Some((later, false)) => format!("build for {later}, suffix included, or guard this path with `__CUDA_ARCH__`"),
        None => format!("build for one of those targets, or {}", advice.help),
    }
}

fn check_undefined_symbols<'m>(job: &mut Job, survey: &Survey<'m>, judges: &[Judge<'m>]) {
    let is_plain_reference =
        |symbol: &Global| symbol.linkage() == Linkage::External && symbol.ty().address_space() != Some(SHARED);
    for symbol in
        survey.module.symbols().filter(|symbol| symbol.is_declaration() && symbol.is_used()).filter(is_plain_reference)
    {
        let name = symbol.name();
        let is_promised = job.options.external_printf && name == "printf";
        if name.starts_with("llvm.")
            || reflect::FUNCTIONS.contains(&name.as_str())
            || symbols::is_supplied(&name)
            || is_promised
        {
            continue;
        }
        // A personality routine is an operand of its function, and the back end drops it.
        let is_live = |at: &Value| {
            at.as_function().is_none() && judges.iter().any(|judge| judge.live().finds(*at, &judge.live().used))
        };
        let mut uses = survey.mentions(symbol).into_iter().filter(is_live);
        let title = symbol.demangled_name();
        if let Some(host) = symbols::host_only(&name).filter(|host| is_the_hosts(job, symbol, host)) {
            let message = format!("{title} is host-only: the GPU has no access to the host's {}", host.topic);
            uses.for_each(|at| job.error(at, &message, host.help));
        } else if let Some((name, missing)) = symbol.as_function().and_then(opencl_library::unsupplied) {
            let message = format!("{name} is not supplied: it belongs to {}", missing.feature);
            uses.for_each(|at| job.error(at, &message, missing.help));
        } else if let Some(at) = uses.next().filter(|_| !job.stage.thin) {
            if job.options.whole_program {
                job.error(
                    at,
                    format!("{title} is undefined in the whole program"),
                    "define it, or link its module in before this pass",
                );
            } else if let Some(at) = at.as_inst() {
                job.missed(at, || format!("{title} is left for a later link to define"));
            }
        }
    }
}

/// Whether a symbol with a host-only name cannot be a device function that another unit defines.
fn is_the_hosts(job: &Job, symbol: Global, host: &HostOnly) -> bool {
    let has_its_type = |shape: &str| {
        let Some(function) = symbol.as_function() else { return false };
        let letter = |ty: &Type| {
            if ty.address_space().is_some() {
                'p'
            } else if ty.is_real() {
                'f'
            } else {
                'i'
            }
        };
        function.value_type().parameters().iter().map(letter).eq(shape.chars())
    };
    // CUDA's front end lets device code call only what was declared for the device.
    job.sees_whole_program() || (!front_end::is_offload(job.module) && host.parameters.is_none_or(has_its_type))
}

fn check_sizes(job: &mut Job, judge: &Judge) {
    let module = job.module;
    let constant = Footprint::constant(module);
    if constant.bytes > documented::CONSTANT_BYTES {
        let constant = constant.among(&judge.live().emitted);
        let Footprint { bytes, variables, .. } = &constant;
        if let Some(&(largest, _)) =
            variables.iter().max_by_key(|(_, size)| size).filter(|_| *bytes > documented::CONSTANT_BYTES)
        {
            let message = format!(
                "{bytes} bytes of constant memory exceed the limit of {}: {}",
                documented::CONSTANT_BYTES,
                constant.largest()
            );
            job.error(largest, message, "move some of the variables to global memory");
        }
    }

    let excess = |sizes: &[(u64, Requirement)], bytes: u64| {
        let limit = documented::limit_on(sizes, judge.target);
        if bytes <= limit {
            return None;
        }
        let place = judge.target.map_or("on any target".to_owned(), |target| format!("on {target}"));
        let elsewhere =
            Some(documented::requirement_of(sizes, bytes)).filter(|&requirement| requirement != Requirement::NEVER);
        let elsewhere = elsewhere.map_or(String::new(), |requirement| format!("; this size needs {requirement}"));
        Some((format!("exceed the limit of {limit} {place}"), elsewhere))
    };
    let all_shared = Footprint::shared(module);
    let shared_may_exceed = excess(&documented::SHARED_BYTES, all_shared.bytes).is_some();
    for kernel in module.definitions().filter(|function| function.is_kernel()) {
        let bytes = memory::parameter_bytes(kernel);
        if let Some((exceed, elsewhere)) = excess(&documented::PARAMETER_BYTES, bytes) {
            if let Some(target) = judge.target {
                ask_for_ptx(job, documented::requirement_of(&documented::PARAMETER_BYTES, bytes), target);
            }
            job.error(
                kernel,
                format!("{bytes} bytes of kernel parameters {exceed}"),
                format!("pass a pointer to the data{elsewhere}"),
            );
        }
        if shared_may_exceed {
            let reached = judge.live().guards.reach(judge.survey.references(), [*kernel]);
            let shared = all_shared.among(&reached);
            if let Some((exceed, elsewhere)) = excess(&documented::SHARED_BYTES, shared.bytes) {
                let message = format!("{} bytes of static shared memory {exceed}: {}", shared.bytes, shared.largest());
                job.error(
                    kernel,
                    message,
                    format!("use less, or declare it `extern __shared__` and size it at the launch{elsewhere}"),
                );
            }
        }
    }
}

//! `print<nvptx-requirements>`: tells for each kernel which targets it runs on, and why not the others.
//!
//! ```text
//! kernel histogram(int*)
//!   runs on: sm_80 and later
//!   lowest PTX: 7.0
//!   bytes: 1024 shared, 0 constant, 8 of parameters
//!   llvm.nvvm.redux.sync.add needs sm_80 and PTX 7.0, at reduce.cu:14:9 in warp_sum(int)
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='print<nvptx-requirements>' -disable-output`, or with `<json>` after it

mod render;

use crate::analysis::guards::{self, Guards};
use crate::analysis::needs::memory::{self, Footprint};
use crate::analysis::needs::{Need, Survey};
use crate::job::Job;
use crate::llvm::{Function, Global, Value};
use crate::tables::capabilities::{self, MEASURED, Requirement, documented};
use crate::target::releases::PTX_VERSIONS;
use crate::target::{Ptx, Sm, Target};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Something that keeps a kernel off a target or raises its PTX version.
struct Feature<'m> {
    what: String,
    requirement: Requirement,
    problem: &'static str,
    at: Option<Value<'m>>,
}

#[derive(Default)]
struct Summary<'m> {
    /// Each architecture that runs the kernel, with the lowest PTX version for it.
    targets: Vec<(Sm, Ptx)>,
    /// By name and need, which lists each once and in a fixed order; each with the targets that it denies.
    features: BTreeMap<(String, String), (Feature<'m>, HashSet<Target>)>,
    shared_bytes: u64,
    constant_bytes: u64,
    parameter_bytes: u64,
}

/// What one kernel comes to under one architecture's guards.
struct Usage<'m> {
    features: Vec<Feature<'m>>,
    shared_bytes: u64,
    constant_bytes: u64,
}

struct Inventory<'a> {
    survey: &'a Survey<'a>,
    needs: HashMap<Option<Global<'a>>, Vec<(usize, &'a Need<'a>)>>,
    shared: Footprint<'a>,
    constant: Footprint<'a>,
}

impl<'a> Inventory<'a> {
    fn usage(&self, kernel: Function<'a>, guards: &Guards<'a>) -> Usage<'a> {
        let reached = guards.reach(self.survey.references(), [*kernel]);
        let owners = reached.iter().copied().map(Some).chain([None]);
        let mut needs: Vec<_> = owners.filter_map(|owner| self.needs.get(&owner)).flatten().collect();
        needs.retain(|(_, need)| !need.at.and_then(Value::as_inst).is_some_and(|inst| guards.rule_out(inst.block())));
        needs.sort_unstable_by_key(|(order, _)| order);
        let mut seen = HashSet::new();
        let first_of_each =
            needs.into_iter().map(|(_, need)| need).filter(|need| seen.insert((&need.what, need.requirement)));
        let mut features: Vec<Feature> = first_of_each
            .map(|need| Feature {
                what: need.what.clone(),
                requirement: need.requirement,
                problem: need.advice.problem,
                at: need.at,
            })
            .collect();

        let (shared_bytes, constant_bytes) = (self.shared.among(&reached).bytes, self.constant.among(&reached).bytes);
        let sizes: [(&str, u64, &[_]); 3] = [
            ("static shared memory", shared_bytes, &documented::SHARED_BYTES),
            ("constant memory", constant_bytes, &[(documented::CONSTANT_BYTES, Requirement::ANY)]),
            ("kernel parameters", memory::parameter_bytes(kernel), &documented::PARAMETER_BYTES),
        ];
        features.extend(sizes.map(|(memory, bytes, limits)| Feature {
            what: format!("having {bytes} bytes of {memory}"),
            requirement: documented::requirement_of(limits, bytes),
            problem: "exceeds the limit of every target",
            at: Some(kernel.into()),
        }));
        Usage { features, shared_bytes, constant_bytes }
    }
}

impl<'m> Summary<'m> {
    fn add(&mut self, sm: Sm, usage: &Usage) {
        let existing = capabilities::ptx_versions(sm);
        let windows: Vec<_> = usage.features.iter().map(|feature| feature.requirement.versions_on(sm)).collect();
        let all = || windows.iter().flatten().chain([&existing]);
        let oldest = all().map(|window| *window.start()).max().unwrap_or(*existing.start());
        let runs = windows.iter().all(Option::is_some) && all().all(|window| window.contains(&oldest));
        self.targets.extend(runs.then_some((sm, oldest)));
        self.shared_bytes = self.shared_bytes.max(usage.shared_bytes);
        self.constant_bytes = self.constant_bytes.max(usage.constant_bytes);
    }
}

pub fn run(job: &mut Job) {
    let module = job.module;
    let survey = Survey::of(module, &|_| true);
    let mut needs = HashMap::<_, Vec<_>>::new();
    for (order, need) in survey.needs.iter().enumerate() {
        let owner = need.at.and_then(|at| at.as_inst().map_or(at.as_global(), |inst| Some(*inst.function())));
        needs.entry(owner).or_default().push((order, need));
    }
    let inventory =
        Inventory { survey: &survey, needs, shared: Footprint::shared(module), constant: Footprint::constant(module) };

    // Guards see only an architecture's number, and without guards all architectures share one answer.
    let has_guards = guards::exist(module);
    let groups: Vec<(Guards, Vec<Sm>)> = (MEASURED.chunk_by(|(a, _), (b, _)| !has_guards || a.number == b.number))
        .map(|group| {
            let target = Target { sm: group[0].0, ptx: *group[0].1.start() };
            (Guards::on(module, target), group.iter().map(|&(sm, _)| sm).collect())
        })
        .collect();
    let kernels = module.definitions().filter(|function| function.is_kernel());
    let summaries: Vec<(Function, Summary)> =
        kernels.map(|kernel| (kernel, summarise(kernel, &inventory, &groups))).collect();

    job.print(&if job.options.json { render::json(&summaries) } else { render::text(&summaries) });
}

fn summarise<'m>(kernel: Function<'m>, inventory: &Inventory<'m>, groups: &[(Guards<'m>, Vec<Sm>)]) -> Summary<'m> {
    let mut summary = Summary { parameter_bytes: memory::parameter_bytes(kernel), ..Summary::default() };
    for (guards, architectures) in groups {
        let usage = inventory.usage(kernel, guards);
        architectures.iter().for_each(|&sm| summary.add(sm, &usage));
        for feature in usage.features {
            let denied = |&sm: &Sm| {
                let versions = PTX_VERSIONS.iter().map(|&ptx| Ptx(ptx));
                let (existing, allowed) = (capabilities::ptx_versions(sm), feature.requirement.versions_on(sm));
                let is_denied =
                    move |ptx: &Ptx| existing.contains(ptx) && !allowed.as_ref().is_some_and(|it| it.contains(ptx));
                versions.filter(is_denied).map(move |ptx| Target { sm, ptx })
            };
            let denied: Vec<Target> = architectures.iter().flat_map(denied).collect();
            if !denied.is_empty() {
                let key = (feature.what.clone(), feature.requirement.to_string());
                summary.features.entry(key).or_insert((feature, HashSet::new())).1.extend(denied);
            }
        }
    }
    summary
}

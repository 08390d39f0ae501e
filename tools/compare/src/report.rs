//! The results, in the shape of the JSON.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use crate::kernel_names::{self, Match};
use crate::outputs::{self, Comparison, Output, Verdict};
use crate::process::Deadline;
use crate::program::Program;
use crate::resources::Resources;
use crate::run::{End, Run};
use crate::schedule::Trial;
use crate::summary::Summary;
use crate::timer_log::Launch;
use crate::timing;
use crate::toolchain::{NVCC, STOCK_CLANG, Toolchain};

/// Keeps the report small. A program's total counts every kernel.
const MOST_KERNELS: usize = 100;

pub type ByBuild<T> = BTreeMap<String, T>;

#[derive(Serialize)]
pub struct Report {
    pub sm: String,
    pub builds: Vec<String>,
    pub seconds: f64,
    pub cut_short: bool,
    pub programs: Vec<ProgramReport>,
    pub summary: ByBuild<Summary>,
}

#[derive(Serialize)]
pub struct ProgramReport {
    pub name: String,
    pub builds: ByBuild<BuildReport>,
    /// The longest first.
    pub kernels: Vec<KernelReport>,
}

#[derive(Default, Serialize)]
pub struct BuildReport {
    pub problem: Option<String>,
    pub end: Option<String>,
    pub run_seconds: Option<f64>,
    pub microseconds: Option<f64>,
    /// Speed against nvcc and stock clang: above 1 is faster.
    pub speed: ByBuild<f64>,
    pub speed_in_each_run: ByBuild<Vec<f64>>,
    pub verdict: Option<Verdict>,
    /// Against the first build that ran, which has none itself.
    pub output: Option<Comparison>,
    pub device_compile_seconds: Option<f64>,
    /// Against stock clang, over all kernels, launched or not.
    pub lost_block_sizes: Vec<LostBlockSize>,
}

#[derive(Serialize)]
pub struct LostBlockSize {
    pub kernel: String,
    pub from: u32,
    pub to: u32,
}

#[derive(Serialize)]
pub struct KernelReport {
    pub name: String,
    /// Those that every timed build made.
    pub launches: usize,
    pub builds: ByBuild<KernelInBuild>,
}

#[derive(Serialize)]
pub struct KernelInBuild {
    pub microseconds: Option<f64>,
    pub registers: u32,
    pub spill_bytes: Option<u32>,
    pub stack_bytes: Option<u32>,
    pub largest_block: u32,
}

impl Report {
    pub fn new(programs: &[Program], toolchain: &Toolchain, trials: &[Vec<Trial>], deadline: &Deadline) -> Self {
        let (seconds, cut_short) = (rounded(deadline.elapsed().as_secs_f64()), deadline.has_passed());
        let builds: Vec<_> = toolchain.compilers.iter().map(|compiler| compiler.name.clone()).collect();
        let report = |(program, trials): (&Program, &Vec<Trial>)| {
            ProgramReport::new(program, &builds.iter().map(String::as_str).zip(trials).collect::<Vec<_>>(), cut_short)
        };
        let programs: Vec<_> = programs.iter().zip(trials).map(report).collect();
        let summary = builds.iter().map(|build| (build.clone(), Summary::new(build, &programs))).collect();
        Self { sm: toolchain.sm.clone(), builds, seconds, cut_short, programs, summary }
    }
}

pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

type NamedTrial<'a> = (&'a str, &'a Trial);

impl ProgramReport {
    fn new(program: &Program, trials: &[NamedTrial], cut_short: bool) -> Self {
        let mut builds: ByBuild<_> =
            trials.iter().map(|&named| (named.0.to_owned(), build_report(named, trials, cut_short))).collect();
        let timed = comparable(trials);
        let symbols: Vec<_> = timed.iter().map(|(_, trial)| launched_symbols(trial)).collect();
        let matches = kernel_names::match_kernels(&symbols);
        let totals = |run: Option<usize>| {
            let times: Vec<_> =
                matches.iter().map(|kernel| timing::common_times(&launches(kernel, &timed, run)).1).collect();
            (0..timed.len()).map(|build| times.iter().map(|times| times[build]).sum()).collect::<Vec<f64>>()
        };
        let runs = timed.iter().map(|(_, trial)| trial.timed.len()).min().unwrap_or(0);
        let (overall, each_run): (_, Vec<_>) = (totals(None), (0..runs).map(|run| totals(Some(run))).collect());
        for (index, (name, _)) in timed.iter().enumerate() {
            let build = builds.get_mut(*name).expect("every trial has a report");
            if overall[index] == 0.0 {
                build.problem.get_or_insert("no kernel was launched by every build".into());
                continue;
            }
            build.microseconds = Some(rounded(overall[index] / 1e3));
            for (peer, &(peer_name, _)) in timed.iter().enumerate().take(index) {
                if [NVCC, STOCK_CLANG].contains(&peer_name) {
                    let speed = |totals: &Vec<f64>| rounded(totals[peer] / totals[index]);
                    build.speed.insert(peer_name.into(), speed(&overall));
                    build.speed_in_each_run.insert(peer_name.into(), each_run.iter().map(speed).collect());
                }
            }
        }

        let mut kernels: Vec<_> = matches.iter().map(|kernel| kernel_report(kernel, &timed)).collect();
        let longest =
            |kernel: &KernelReport| kernel.builds.values().filter_map(|build| build.microseconds).fold(0.0, f64::max);
        kernels.sort_by(|a, b| longest(b).total_cmp(&longest(a)));
        kernels.truncate(MOST_KERNELS);
        Self { name: program.name.clone(), builds, kernels }
    }
}

/// A build that broke down would leave the others only its first launches to be compared on.
fn comparable<'a>(trials: &[NamedTrial<'a>]) -> Vec<NamedTrial<'a>> {
    let mut timed = trials.to_vec();
    timed.retain(|(_, trial)| trial.timed.iter().any(|run| !run.log.launches.is_empty()));
    let is_sound = |(_, trial): &NamedTrial| trial.timed.iter().any(|run| !run.end.is_fault());
    if timed.iter().any(is_sound) {
        timed.retain(is_sound);
    }
    timed
}

fn launched_symbols(trial: &Trial) -> Vec<&str> {
    let mut seen = HashSet::new();
    let launches = trial.timed.iter().flat_map(|run| &run.log.launches);
    launches.map(|launch| &*launch.symbol).filter(|&symbol| seen.insert(symbol)).collect()
}

/// Each build's launches of a kernel, in one run or at their fastest over all.
fn launches<'a>(kernel: &Match, trials: &[NamedTrial<'a>], only_run: Option<usize>) -> Vec<Vec<&'a Launch>> {
    let in_build = |(&(_, trial), symbols): (&NamedTrial<'a>, &Vec<&str>)| {
        let runs = only_run.map_or(&trial.timed[..], |run| &trial.timed[run..=run]);
        let is_kernel = |launch: &&Launch| symbols.contains(&&*launch.symbol);
        timing::fastest(runs.iter().map(|run| run.log.launches.iter().filter(is_kernel).collect()))
    };
    trials.iter().zip(&kernel.symbols).map(in_build).collect()
}

fn kernel_report(kernel: &Match, trials: &[NamedTrial]) -> KernelReport {
    let launches = launches(kernel, trials, None);
    let (count, times) = timing::common_times(&launches);
    let builds = trials.iter().zip(&launches).zip(times).filter_map(|((&(name, trial), launches), time)| {
        let launch = launches.first()?;
        let compiled = trial.built()?.kernels.get(&*launch.symbol).copied();
        let resources = compiled
            .map_or(Resources { registers: launch.registers, ..Resources::default() }, |compiled| {
                linked(compiled, Some(launch))
            });
        let in_build = KernelInBuild {
            microseconds: (count > 0).then(|| rounded(time / 1e3)),
            registers: resources.registers,
            spill_bytes: compiled.map(|kernel| kernel.spill_bytes),
            stack_bytes: compiled.map(|kernel| kernel.stack_bytes),
            largest_block: resources.largest_block(),
        };
        Some((name.to_owned(), in_build))
    });
    KernelReport { name: format!("{:.200}", kernel.name), launches: count, builds: builds.collect() }
}

/// A device link can raise the registers above what ptxas reported.
fn linked(compiled: Resources, launch: Option<&Launch>) -> Resources {
    Resources { registers: compiled.registers.max(launch.map_or(0, |launch| launch.registers)), ..compiled }
}

fn output(run: &Run) -> Output<'_> {
    Output { end: run.end, lines: &run.lines }
}

fn build_report((name, trial): NamedTrial, all: &[NamedTrial], cut_short: bool) -> BuildReport {
    let run = trial.fullest_run();
    let earlier = || all.iter().take_while(|(other, _)| *other != name);
    let reference = earlier().find_map(|(_, trial)| trial.fullest_run());
    let stock = earlier().find(|(name, _)| *name == STOCK_CLANG);
    BuildReport {
        problem: problem(trial, cut_short).map(|problem| format!("{problem:.300}")),
        end: run.map(|run| run.end.to_string()),
        run_seconds: run.map(|run| rounded(run.seconds)),
        verdict: run.and_then(|run| Some(output(run).verdict()?.0)),
        output: reference.zip(run).map(|(reference, run)| outputs::compare(output(reference), output(run))),
        device_compile_seconds: trial.built().and_then(|built| built.device_compile_seconds).map(rounded),
        lost_block_sizes: stock.map(|(_, stock)| lost_block_sizes(stock, trial)).unwrap_or_default(),
        ..BuildReport::default()
    }
}

fn problem(trial: &Trial, cut_short: bool) -> Option<String> {
    if let Some(Err(error)) = &trial.built {
        return Some(format!("the build failed: {error:#}"));
    }
    let Some(run) = trial.fullest_run() else {
        let why = trial.why_not_run.as_deref().or(cut_short.then_some("time ran out"))?;
        return Some(format!("not run: {why}"));
    };
    let has_kernels = trial.timed.iter().any(|run| !run.log.launches.is_empty());
    let what = match run.end {
        End::Exit(0) | End::Budget | End::WallLimit | End::OutputLimit if has_kernels => return None,
        end if has_kernels => end.to_string(),
        end => format!("{end}, with no kernel timed"),
    };
    let last_words = run.last_error_line.as_ref().or(run.lines.last());
    Some(last_words.map_or(what.clone(), |line| format!("{what}: {line}")))
}

fn lost_block_sizes(stock: &Trial, trial: &Trial) -> Vec<LostBlockSize> {
    let largest_blocks = |trial: &Trial| {
        let launches: BTreeMap<_, _> =
            trial.timed.iter().flat_map(|run| &run.log.launches).map(|launch| (&*launch.symbol, launch)).collect();
        let kernels = trial.built().into_iter().flat_map(|built| &built.kernels);
        let block = |symbol: &str, kernel| linked(kernel, launches.get(symbol).copied()).largest_block();
        kernels
            .map(|(symbol, &kernel)| (kernel_names::readable(symbol), block(symbol, kernel)))
            .collect::<BTreeMap<_, _>>()
    };
    let before = largest_blocks(stock);
    let lost = largest_blocks(trial).into_iter().filter_map(|(kernel, to)| {
        let from = *before.get(&kernel)?;
        (to < from).then(|| LostBlockSize { kernel: format!("{kernel:.200}"), from, to })
    });
    lost.take(MOST_KERNELS).collect()
}

//! Builds on every core, and runs each program as soon as its builds are made.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard};
use std::thread;

use crate::build::{Build, Built};
use crate::options::Options;
use crate::process::{Deadline, POLL};
use crate::program::Program;
use crate::run::{End, Round, Run, Runner};
use crate::toolchain::Toolchain;

/// All that is known of one program under one compiler.
#[derive(Default)]
pub struct Trial {
    pub built: Option<anyhow::Result<Built>>,
    pub timed: Vec<Run>,
    pub to_end: Option<Run>,
    pub why_not_run: Option<String>,
}

impl Trial {
    pub fn built(&self) -> Option<&Built> {
        self.built.as_ref()?.as_ref().ok()
    }

    pub fn timer_failure(&self) -> Option<&str> {
        self.timed.iter().find_map(|run| run.log.failure.as_deref())
    }

    /// The run that says most about its output: a fault in any run counts.
    pub fn fullest_run(&self) -> Option<&Run> {
        self.timed.iter().chain(&self.to_end).min_by_key(|run| {
            let has_failed = run.end != End::Exit(0);
            (run.end.is_stop(), !run.end.is_stop() && !has_failed, usize::MAX - run.lines.len())
        })
    }
}

pub struct Plan<'a> {
    pub options: &'a Options,
    pub programs: &'a [Program],
    pub toolchain: &'a Toolchain,
    pub runner: Option<&'a Runner<'a>>,
    pub work: &'a Path,
    pub deadline: &'a Deadline,
}

struct Progress {
    /// By program, then by compiler.
    trials: Vec<Vec<Trial>>,
    /// Earlier rounds go first, so that a time limit finds every program measured once.
    ready: BTreeSet<(Round, usize)>,
    programs_being_timed: usize,
}

fn lock(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().expect("no thread panics with the lock")
}

impl Plan<'_> {
    pub fn carry_out(&self) -> Vec<Vec<Trial>> {
        let no_trials = |_| self.toolchain.compilers.iter().map(|_| Trial::default()).collect();
        let trials = self.programs.iter().map(no_trials).collect();
        let progress =
            Mutex::new(Progress { trials, ready: BTreeSet::new(), programs_being_timed: self.programs.len() });
        let next_build = AtomicUsize::new(0);
        thread::scope(|scope| {
            for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
                scope.spawn(|| self.keep_building(&next_build, &progress));
            }
            if let Some(runner) = self.runner {
                for _ in 0..self.options.at_once.get() {
                    scope.spawn(|| self.keep_running(runner, &progress));
                }
            }
        });
        progress.into_inner().expect("no thread panics with the lock").trials
    }

    fn keep_building(&self, next: &AtomicUsize, progress: &Mutex<Progress>) {
        // Compilers inherit this thread's priority, and so give way to the program that holds the GPU.
        let _ = rustix::process::nice(10);
        let Toolchain { compilers, toolkit, .. } = self.toolchain;
        while !self.deadline.has_passed() {
            let job = next.fetch_add(1, SeqCst);
            let (index, build) = (job / compilers.len(), job % compilers.len());
            let (Some(program), compiler) = (self.programs.get(index), &compilers[build]) else { return };
            let folder = self.work.join(&program.name).join(&compiler.name);
            let built = Build { program, compiler, toolkit, folder }.make(self.options.build_limit, self.deadline);
            if let Err(error) = &built {
                self.tell(program, &format!("the {} build failed: {error:#}", compiler.name));
            }
            let mut progress = lock(progress);
            progress.trials[index][build].built = built.transpose();
            if progress.trials[index].iter().all(|trial| trial.built.is_some()) {
                progress.ready.insert((Round::Timed(0), index));
            }
        }
    }

    fn keep_running(&self, runner: &Runner, progress: &Mutex<Progress>) {
        while !self.deadline.has_passed() {
            let mut guard = lock(progress);
            let is_timing = guard.programs_being_timed > 0;
            // An untimed run takes no turns, so it would slow the kernels being timed.
            let may_start = guard.ready.first().is_some_and(|&(round, _)| round != Round::ToEnd || !is_timing);
            let job = if may_start { guard.ready.pop_first() } else { None };
            drop(guard);
            match job {
                Some((round, index)) => self.run_round(runner, round, index, progress),
                None if is_timing => thread::sleep(POLL),
                None => return,
            }
        }
    }

    /// A program's builds run one after another, as they may write the same files.
    fn run_round(&self, runner: &Runner, round: Round, index: usize, progress: &Mutex<Progress>) {
        let program = &self.programs[index];
        let mut trials = std::mem::take(&mut lock(progress).trials[index]);
        let mut ends = Vec::new();
        let mut is_set_up_too_slow = false;
        for (trial, compiler) in trials.iter_mut().zip(&self.toolchain.compilers) {
            let is_needed = round != Round::ToEnd || trial.fullest_run().is_some_and(|run| run.end == End::Budget);
            let Some(built) = trial.built().filter(|_| is_needed && !self.deadline.has_passed()) else { continue };
            if is_set_up_too_slow {
                trial.why_not_run = Some("the first build reached the wall limit before any kernel".into());
                continue;
            }
            match runner.run(program, &built.executable, round, self.deadline) {
                Ok(Some(run)) => {
                    let has_no_kernel = round != Round::ToEnd && run.log.launches.is_empty();
                    is_set_up_too_slow = ends.is_empty() && has_no_kernel && run.end == End::WallLimit;
                    ends.push(format!("{} {} after {:.1} s", compiler.name, run.end, run.seconds));
                    match round {
                        Round::Timed(_) => trial.timed.push(run),
                        Round::ToEnd => trial.to_end = Some(run),
                    }
                }
                Ok(None) => {}
                Err(error) => trial.why_not_run = Some(format!("{error:#}")),
            }
            if trial.timer_failure().is_some() {
                self.deadline.cancel();
            }
        }
        if !ends.is_empty() {
            self.tell(program, &ends.join(", "));
        }

        let has_kernels = trials.iter().flat_map(|trial| &trial.timed).any(|run| !run.log.launches.is_empty());
        let mut progress = lock(progress);
        progress.trials[index] = trials;
        match round {
            Round::Timed(done) if has_kernels && done + 1 < self.options.repeat.get() => {
                progress.ready.insert((Round::Timed(done + 1), index));
            }
            Round::Timed(_) => {
                progress.programs_being_timed -= 1;
                progress.ready.extend(self.options.to_end.then_some((Round::ToEnd, index)));
            }
            Round::ToEnd => {}
        }
    }

    fn tell(&self, program: &Program, news: &str) {
        eprintln!("[{:4.0} s] {}: {news:.300}", self.deadline.elapsed().as_secs_f64(), program.name);
    }
}

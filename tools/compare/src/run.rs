//! Runs one build of one program.

use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fmt};

use anyhow::{Context, Result};

use crate::options::Options;
use crate::process::{self, Deadline, Outcome};
use crate::program::Program;
use crate::timer_log::TimerLog;
use crate::toolchain::{self, Toolchain};

const MOST_OUTPUT_BYTES: u64 = 64 << 20;
const FIRST_LINES_KEPT: usize = 10_000;
const LAST_LINES_KEPT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Exit(i32),
    Signal(i32),
    CudaError(i32),
    Budget,
    WallLimit,
    KernelLimit,
    OutputLimit,
}

impl End {
    /// Whether we stopped it, so that it had more to print.
    pub fn is_stop(self) -> bool {
        matches!(self, Self::Budget | Self::WallLimit | Self::KernelLimit | Self::OutputLimit)
    }

    pub fn is_fault(self) -> bool {
        matches!(self, Self::Signal(_) | Self::CudaError(_) | Self::KernelLimit)
    }
}

impl fmt::Display for End {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exit(code) => write!(out, "exit {code}"),
            Self::Signal(signal) => write!(out, "signal {signal}"),
            Self::CudaError(code) => write!(out, "CUDA error {code}"),
            Self::Budget => write!(out, "budget"),
            Self::WallLimit => write!(out, "wall limit"),
            Self::KernelLimit => write!(out, "kernel limit"),
            Self::OutputLimit => write!(out, "output limit"),
        }
    }
}

pub struct Run {
    pub end: End,
    pub lines: Vec<String>,
    pub last_error_line: Option<String>,
    pub seconds: f64,
    pub log: TimerLog,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Round {
    Timed(usize),
    /// With no timer and no budget.
    ToEnd,
}

pub struct Runner<'a> {
    options: &'a Options,
    toolkit: &'a Path,
    timer: PathBuf,
    cupti: PathBuf,
    lock: PathBuf,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Options, toolchain: &'a Toolchain, work: &Path) -> Result<Self> {
        let toolkit = &toolchain.toolkit;
        let timer = toolchain::find_file(options.timer.as_deref(), "libkernel_timer.so")?;
        let cupti = match &options.cupti {
            Some(file) => toolchain::find_file(Some(file), "")?,
            None => find_cupti(toolkit).context("cannot find libcupti; give it with --cupti")?,
        };
        Ok(Self { options, toolkit, timer, cupti, lock: work.join("gpu.lock") })
    }

    /// Gives `None` if the deadline came first.
    pub fn run(&self, program: &Program, executable: &Path, round: Round, deadline: &Deadline) -> Result<Option<Run>> {
        let [stdout, stderr, log] = ["out", "err", "kernels"].map(|extension| match round {
            Round::Timed(index) => executable.with_file_name(format!("run-{}.{extension}", index + 1)),
            Round::ToEnd => executable.with_file_name(format!("to-end.{extension}")),
        });
        File::create(&log)?;
        let mut command = Command::new(executable);
        // The same in every build, as programs print it.
        command.arg0(format!("./{}", program.name)).args(&program.arguments).current_dir(&program.folder);
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let libraries = toolchain::library_folders(self.toolkit);
        command.env("LD_LIBRARY_PATH", toolchain::extended_path("LD_LIBRARY_PATH", &libraries)?);
        if round != Round::ToEnd {
            command.env("CUDA_INJECTION64_PATH", &self.timer).env("KERNEL_TIMER_CUPTI", &self.cupti);
            command.env("KERNEL_TIMER_LOG", &log).env("KERNEL_TIMER_LOCK", &self.lock);
            command.env("KERNEL_TIMER_BUDGET", self.options.budget.as_secs_f64().to_string());
            command.env("KERNEL_TIMER_LIMIT", self.options.kernel_limit.as_secs_f64().to_string());
        }

        let is_flooding =
            || [&stdout, &stderr].into_iter().flat_map(fs::metadata).any(|file| file.len() > MOST_OUTPUT_BYTES);
        let is_late = |time: Duration| {
            let log = TimerLog::read(&log);
            !log.is_waiting && time.saturating_sub(log.waited) > self.options.wall
        };
        let start = deadline.elapsed();
        let outcome =
            process::run(&mut command, deadline, |time| is_flooding() || (time > self.options.wall && is_late(time)))?;
        let seconds = (deadline.elapsed() - start).as_secs_f64();
        let log = TimerLog::read(&log);
        let end = match (outcome, log.first_cuda_error) {
            (Outcome::Cancelled, _) => return Ok(None),
            (_, Some(code)) => End::CudaError(code),
            _ if log.has_hung => End::KernelLimit,
            _ if log.is_budget_spent => End::Budget,
            (Outcome::OverLimit, _) if is_flooding() => End::OutputLimit,
            (Outcome::OverLimit, _) => End::WallLimit,
            (Outcome::Ended(status), _) => status.code().map_or(End::Signal(status.signal().unwrap_or(0)), End::Exit),
        };
        let was_cut_short = end.is_stop() || log.is_budget_spent;
        let (lines, last_error_line) = (read_lines(&stdout, was_cut_short)?, read_lines(&stderr, false)?.pop());
        Ok(Some(Run { end, lines, last_error_line, seconds, log }))
    }
}

fn read_lines(path: &Path, was_cut_short: bool) -> Result<Vec<String>> {
    let bytes = fs::read(path)?;
    let text = String::from_utf8_lossy(&bytes);
    let whole_lines = text.split_inclusive('\n').filter(|line| !was_cut_short || line.ends_with('\n'));
    let mut lines = whole_lines.map(str::trim).filter(|line| !line.is_empty());
    let mut kept: Vec<_> = lines.by_ref().take(FIRST_LINES_KEPT).collect();
    if !was_cut_short {
        kept.extend(lines.rev().take(LAST_LINES_KEPT).collect::<Vec<_>>().into_iter().rev());
    }
    Ok(kept.into_iter().map(String::from).collect())
}

fn find_cupti(toolkit: &Path) -> Option<PathBuf> {
    let search_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let own = toolchain::library_folders(toolkit).into_iter().chain([toolkit.join("extras/CUPTI/lib64")]);
    let files = own.chain(env::split_paths(&search_path)).flat_map(fs::read_dir).flatten().flatten();
    files
        .filter(|file| file.file_name().to_string_lossy().starts_with("libcupti.so"))
        .find_map(|file| file.path().canonicalize().ok())
}

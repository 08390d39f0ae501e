//! Builds CUDA programs with nvcc, stock clang and clang with the plugin, times their kernels, and compares what they
//! print. `docs/compare.md` is the manual.

mod build;
mod chart;
mod compile_time;
mod kernel_names;
mod launch_bounds;
mod options;
mod outputs;
mod process;
mod program;
mod report;
mod resources;
mod run;
mod schedule;
mod summary;
mod table;
mod timer_log;
mod timing;
mod toolchain;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use options::Options;
use process::Deadline;
use report::Report;
use run::Runner;
use toolchain::Toolchain;

fn main() -> ExitCode {
    let Err(error) = compare() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn compare() -> Result<()> {
    let options = Options::from_command_line()?;
    let deadline = Deadline::start(options.time_limit)?;
    let programs = options.programs()?;
    let toolchain = Toolchain::find(&options)?;
    let temporary = tempfile::Builder::new().prefix("compare-").tempdir()?;
    let work = path::absolute(options.work.as_deref().unwrap_or(temporary.path()))?;
    fs::create_dir_all(&work).with_context(|| format!("cannot make {}", work.display()))?;
    let runner = (!options.build_only).then(|| Runner::new(&options, &toolchain, &work)).transpose()?;
    let create = |path| File::create(path).with_context(|| format!("cannot write {}", path::Path::display(path)));
    let json = options.json.as_deref().map(create).transpose()?;
    let chart = options.chart.as_deref().map(create).transpose()?;

    let plan = schedule::Plan {
        options: &options,
        programs: &programs,
        toolchain: &toolchain,
        runner: runner.as_ref(),
        work: &work,
        deadline: &deadline,
    };
    let trials = plan.carry_out();
    let report = Report::new(&programs, &toolchain, &trials, &deadline);
    if let Some(mut json) = json {
        json.write_all(&serde_json::to_vec(&report)?)?;
    }
    table::write(&mut io::stdout().lock(), &report)?;
    if let Some(failure) = trials.iter().flatten().find_map(schedule::Trial::timer_failure) {
        bail!("kernels cannot be timed: {failure}\n  help: give libcupti with --cupti");
    }
    ensure!(trials.iter().flatten().any(|trial| matches!(trial.built, Some(Ok(_)))), "nothing was built");
    if let Some(mut chart) = chart {
        let svg =
            chart::svg(&report).context("--chart needs a program that was timed with nvcc and with the plugin")?;
        chart.write_all(svg.as_bytes())?;
    }
    Ok(())
}

//! Checks a range of seeds in worker processes, so that a crash or a hang costs one module.

use crate::check::{Checker, WHOLE_JOB};
use crate::generate;
use anyhow::Result;
use std::ops::Range;
use std::process::Command;
use testkit::tools;

const SEEDS_PER_WORKER: u64 = 100;

/// A program that is stopped once it has used more CPU time than a worker's modules could need.
fn limited(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = tools::tool("prlimit");
    command.args(["--cpu=40", "--core=0"]).arg(program);
    command
}

/// Stops at the first module that fails.
pub fn work(seeds: Range<u64>) -> Result<()> {
    for seed in seeds {
        println!("stage generator");
        let is_accepted = Checker::new(generate::target(seed)).check(&generate::module(seed)?, seed % 4 == 0)?;
        println!("{}", if is_accepted { "accepted" } else { "refused" });
    }
    Ok(())
}

fn stock_optimiser_fails(seed: u64) -> Result<bool> {
    let mut opt = limited("opt");
    opt.args(["-O3", "-mtriple=nvptx64-nvidia-cuda", "-disable-output"])
        .arg(format!("-mcpu={}", generate::target(seed).sm));
    Ok(tools::capture(&mut opt, &generate::module(seed)?)?.code != Some(0))
}

/// Prints each failure and the counts, and returns the number of failures.
pub fn run(seeds: Range<u64>) -> Result<u64> {
    let (mut seed, mut accepted, mut refused, mut stock, mut failed) = (seeds.start, 0, 0, 0, 0);
    while seed < seeds.end {
        let end = seeds.end.min(seed + SEEDS_PER_WORKER);
        let output = tools::capture(
            limited(std::env::current_exe()?).arg("work").args([seed, end].map(|it| it.to_string())),
            "",
        )?;
        let count = |verdict| output.stdout.lines().filter(|&line| line == verdict).count() as u64;
        accepted += count("accepted");
        refused += count("refused");
        seed += count("accepted") + count("refused");
        if seed < end {
            let stage = output.stdout.lines().rev().find_map(|line| line.strip_prefix("stage ")).unwrap_or("start");
            let is_stock = stage == WHOLE_JOB && stock_optimiser_fails(seed)?;
            *if is_stock { &mut stock } else { &mut failed } += 1;
            let (sm, stage) = (generate::target(seed).sm, if is_stock { "stock opt" } else { stage });
            let message: Vec<_> = output.stderr.lines().take(3).collect();
            println!("seed {seed}, {sm}, {stage}: exit code {:?}: {}", output.code, message.join(" "));
            seed += 1;
        }
    }
    let total = seed - seeds.start;
    println!(
        "{total} modules: {accepted} accepted, {refused} refused, {stock} that stop stock opt too, {failed} failed"
    );
    Ok(failed)
}

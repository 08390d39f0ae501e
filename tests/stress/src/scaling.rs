//! Measures how time and memory grow with a module.

use crate::check::{Checker, WHOLE_JOB};
use crate::shapes::{self, SHAPES};
use anyhow::{Context as _, Error, Result};
use nvptx_compiler::Context;
use std::process::Command;
use std::{env, fs, thread};
use testkit::{DEFAULT_TARGET, tools};

/// An eighth of the usual, so that recursion shows at modest depths.
const STACK_BYTES: usize = 1 << 20;

/// The first number after `key` in a file of /proc.
fn figure(file: &str, key: &str) -> Result<f64> {
    let text = fs::read_to_string(file)?;
    let number = text.split_once(key).and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(number.with_context(|| format!("{file} lacks {key}"))?.parse()?)
}

fn cpu_milliseconds() -> Result<f64> {
    Ok(figure("/proc/thread-self/schedstat", "")? / 1e6)
}

/// Runs `passes` on one module, and prints the milliseconds that each took and the growth of peak memory in MiB.
pub fn measure(name: &str, size: usize, passes: &[&str]) -> Result<()> {
    let (_, shape) = SHAPES.iter().find(|(known, _)| *known == name).context("no such shape")?;
    let work = || {
        let (checker, context) = (Checker::new(DEFAULT_TARGET), Context::create());
        // Tables are built on first use.
        let small = checker.parse(&context, &shapes::module(*shape, 2))?;
        passes.iter().for_each(|pass| drop(checker.run(pass, &small)));
        let before = figure("/proc/self/status", "VmHWM:")?;
        let module = checker.parse(&context, &shapes::module(*shape, size))?;
        for pass in passes {
            let start = cpu_milliseconds()?;
            checker.run(pass, &module);
            println!("{:.0} {pass}", cpu_milliseconds()? - start);
        }
        println!("{:.1} MiB", (figure("/proc/self/status", "VmHWM:")? - before) / 1024.0);
        module.verify().map_err(Error::msg)
    };
    thread::scope(|scope| {
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?.join().expect("it does not panic")
    })
}

/// The milliseconds and the MiB of the whole job, from a process of its own.
fn whole_job(name: &str, size: usize) -> Result<Vec<String>> {
    let output =
        tools::run(Command::new(env::current_exe()?).args(["measure", name, &size.to_string(), WHOLE_JOB]), "")?;
    Ok(output.stdout.lines().filter_map(|line| Some(line.split_once(' ')?.0.to_owned())).collect())
}

/// Prints a Markdown table for `size` and ten times that.
pub fn table(size: usize) -> Result<()> {
    println!("| shape | ms at {size} | ms at {0} | MiB at {size} | MiB at {0} |", 10 * size);
    println!("|---|---:|---:|---:|---:|");
    for (name, _) in SHAPES {
        let (small, large) = (whole_job(name, size)?, whole_job(name, 10 * size)?);
        println!("| {name} | {} | {} | {} | {} |", small[0], large[0], small[1], large[1]);
    }
    Ok(())
}

//! The report as text.

use std::io::{Result, Write};

use crate::outputs::Agreement;
use crate::report::{BuildReport, KernelReport, ProgramReport, Report};
use crate::summary::{SLOW, Summary};
use crate::toolchain::{NVCC, STOCK_CLANG};

pub fn write(out: &mut impl Write, report: &Report) -> Result<()> {
    for program in &report.programs {
        write_program(out, program, &report.builds)?;
    }
    writeln!(out, "Summary for {}, after {:.0} s", report.sm, report.seconds)?;
    if report.cut_short {
        writeln!(out, "  The comparison was cut short.")?;
    }
    report.builds.iter().try_for_each(|build| write_summary(out, build, &report.summary[build]))
}

fn or_dash<T>(value: Option<T>, show: impl Fn(T) -> String) -> String {
    value.map_or("-".into(), show)
}

fn time(microseconds: Option<f64>) -> String {
    or_dash(microseconds, |time| if time < 1e3 { format!("{time:.1} us") } else { format!("{:.2} ms", time / 1e3) })
}

fn ratio(value: Option<f64>) -> String {
    or_dash(value, |value| format!("{value:.2}x"))
}

fn write_program(out: &mut impl Write, program: &ProgramReport, builds: &[String]) -> Result<()> {
    let width = builds.iter().map(|build| build.len() + 2).chain([program.name.len()]).max().unwrap_or(0);
    writeln!(out, "{:width$}     kernels  vs nvcc  vs clang   compile  end            output", program.name)?;
    for name in builds {
        let build = &program.builds[name];
        let [nvcc, clang] = [NVCC, STOCK_CLANG].map(|peer| ratio(build.speed.get(peer).copied()));
        let compile = or_dash(build.device_compile_seconds, |seconds| format!("{seconds:.2} s"));
        let (total, end) = (time(build.microseconds), build.end.as_deref().unwrap_or("-"));
        let output = build.output.as_ref().map_or("-", |output| output.agreement.text());
        writeln!(
            out,
            "{:width$} {total:>11} {nvcc:>8} {clang:>9} {compile:>9}  {end:14} {output}",
            format!("  {name}")
        )?;
    }
    builds.iter().try_for_each(|name| write_notes(out, name, &program.builds[name]))?;
    program.kernels.iter().try_for_each(|kernel| write_kernel(out, kernel, builds, width))?;
    writeln!(out)
}

fn write_notes(out: &mut impl Write, name: &str, build: &BuildReport) -> Result<()> {
    if let Some(problem) = &build.problem {
        writeln!(out, "  ! {name}: {problem}")?;
    }
    if let Some([expected, found]) = build.output.as_ref().and_then(|output| output.difference.as_ref()) {
        writeln!(out, "  ! {name}: {found:?} in place of {expected:?}")?;
    }
    for lost in &build.lost_block_sizes {
        writeln!(out, "  ! {name}: the largest block falls from {} to {} in {}", lost.from, lost.to, lost.kernel)?;
    }
    Ok(())
}

fn write_kernel(out: &mut impl Write, kernel: &KernelReport, builds: &[String], width: usize) -> Result<()> {
    writeln!(out, "  {:.100}, launches compared: {}", kernel.name, kernel.launches)?;
    for (name, build) in builds.iter().filter_map(|name| Some((name, kernel.builds.get(name)?))) {
        let speed = |peer| Some(kernel.builds.get(peer)?.microseconds? / build.microseconds?);
        let [nvcc, clang] = [NVCC, STOCK_CLANG].map(|peer| ratio(speed(peer).filter(|_| name != peer && name != NVCC)));
        let (time, spills) = (time(build.microseconds), or_dash(build.spill_bytes, |bytes| bytes.to_string()));
        let resources =
            format!("{:3} registers, {spills} bytes of spills, blocks to {}", build.registers, build.largest_block);
        writeln!(out, "  {:width$} {time:>9} {nvcc:>8} {clang:>9}   {resources}", format!("  {name}"))?;
    }
    Ok(())
}

fn write_summary(out: &mut impl Write, build: &str, summary: &Summary) -> Result<()> {
    let mut lines = Vec::new();
    for (peer, speed) in summary.speed.iter().rev() {
        lines.push(format!("{:.3}x {peer}'s speed, geometric mean of {}", speed.geometric_mean, speed.programs));
        let slow: Vec<_> = speed.slow.iter().map(|(program, speed)| format!("{program} {speed:.2}")).collect();
        lines.extend((!slow.is_empty()).then(|| format!("  {} under {SLOW}x: {}", slow.len(), slow.join(", "))));
    }
    if let Some(time) = &summary.device_compile_time {
        lines.push(format!(
            "{:.2}x clang's device compile time in all, {:.2}x as a geometric mean",
            time.total, time.geometric_mean
        ));
    }
    let counts: Vec<_> =
        summary.outputs.iter().map(|(agreement, names)| format!("{} {}", names.len(), agreement.text())).collect();
    lines.extend((!counts.is_empty()).then(|| format!("outputs: {}", counts.join(", "))));
    let differences = summary.outputs.range(Agreement::Different..).map(|(agreement, names)| (agreement.text(), names));
    for (what, names) in
        differences.chain([("lost block sizes", &summary.lost_block_sizes), ("problems", &summary.problems)])
    {
        lines.extend((!names.is_empty()).then(|| format!("! {what}: {}", names.join(", "))));
    }
    if !lines.is_empty() {
        writeln!(out, "  {build}\n    {}", lines.join("\n    "))?;
    }
    Ok(())
}

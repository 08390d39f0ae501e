//! Compiles each kernel in `kernels/` with nvcc, stock clang and clang with the plugin, runs them all on the GPU,
//! checks that they agree, and writes a table and a chart. `kernel.rs` says how to add a kernel.

mod chart;
mod compile;
mod data;
mod kernel;
mod measure;
mod report;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Error, Result, bail, ensure};
use gpu_runner::Gpu;
use lexopt::prelude::*;
use nvptx_compiler::{Ptx, Target};
use testkit::tools;

use compile::{Build, Compiler};

const USAGE: &str = "\
usage: bench [OPTION...] [FILTER...]

A FILTER keeps the kernels whose name, file or kind contains it.
  --compile-only    stop after compiling for sm_90, which needs no GPU
  --no-fast-math    leave out the three fast-math builds
  --report FOLDER   where the table and the chart go

PTX and cubins, and by default the report, go to bench-results/ beside this program.";

struct Options {
    filters: Vec<String>,
    compile_only: bool,
    compilers: Vec<Compiler>,
    report: Option<PathBuf>,
}

fn parse_options() -> Result<Option<Options>> {
    let mut options =
        Options { filters: Vec::new(), compile_only: false, compilers: Compiler::ALL.to_vec(), report: None };
    let mut parser = lexopt::Parser::from_env();
    while let Some(word) = parser.next()? {
        match word {
            Long("compile-only") => options.compile_only = true,
            Long("no-fast-math") => options.compilers.retain(|compiler| !compiler.is_fast_math()),
            Long("report") => options.report = Some(parser.value()?.into()),
            Long("help") | Short('h') => return Ok(None),
            Value(filter) => options.filters.push(filter.string()?),
            _ => bail!("{}\n{USAGE}", word.unexpected()),
        }
    }
    Ok(Some(options))
}

fn main() -> Result<()> {
    let Some(options) = parse_options()? else {
        println!("{USAGE}");
        return Ok(());
    };
    let mut kernels = kernel::discover()?;
    kernels.retain(|kernel| options.filters.is_empty() || options.filters.iter().any(|filter| kernel.matches(filter)));
    ensure!(!kernels.is_empty(), "no kernel matches {}", options.filters.join(" or "));

    let gpu = (!options.compile_only).then(Gpu::open).transpose()?;
    let sm = gpu.as_ref().map_or(Ok(90), Gpu::sm)?;
    let target = Target { sm: sm.to_string().parse().map_err(Error::msg)?, ptx: Ptx(88) };
    let build = Build { folder: tools::profile_folder().join("bench-results"), target, compilers: options.compilers };
    let start = Instant::now();
    build.compile(&kernels)?;
    eprintln!("Compiled into {} in {:.1?}", build.folder.display(), start.elapsed());
    let Some(gpu) = gpu else { return Ok(()) };

    let rows = kernels.iter().map(|kernel| measure::measure(&gpu, &build, kernel)).collect::<Result<Vec<_>>>()?;
    let tables = report::markdown(&rows, &gpu.name()?);
    let folder = options.report.unwrap_or(build.folder);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("benchmark-results.md"), &tables)?;
    fs::write(folder.join("benchmark-chart.svg"), chart::svg(&rows, &gpu.name()?))?;
    println!("{tables}");
    eprintln!("Wrote the report to {} after {:.1?}", folder.display(), start.elapsed());

    let faults: Vec<_> = rows.iter().flat_map(|row| &row.faults).map(String::as_str).collect();
    ensure!(faults.is_empty(), "wrong results:\n{}", faults.join("\n"));
    Ok(())
}

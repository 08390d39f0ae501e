//! Measures what llc and ptxas accept on each target, and writes the verifier's capability tables.

mod cache;
mod cell;
mod check;
mod grid;
#[path = "../../../passes/src/tables/capabilities/instruction_form.rs"]
mod instruction_form;
mod measure;
mod probes;
mod search;
mod support;
mod tables;
mod tools;

use anyhow::{Context, Result, bail, ensure};
use cache::Cache;
use cell::Cell;
use check::Check;
use grid::Grid;
use measure::Bench;
use pico_args::Arguments;
use std::path::{Path, PathBuf};
use tools::llvm::Llvm;
use tools::ptxas::Assemblers;

const USAGE: &str = "\
usage: probe COMMAND --llvm-config FILE --ptxas FILE [--ptxas FILE]... [--cache FILE] OPTIONS

  intrinsics   --out FOLDER   write intrinsics-llvmNN.txt
  constructs   --out FOLDER   write constructs-llvmNN.txt
  instructions --out FOLDER   write instructions.txt
  check --plugin FILE --targets 70/60,90a/80,... [--sample N] [--seed N] [--llc]
        [--only intrinsics|constructs|assembly]
                              compare nvptx-verify-sm with the back end and ptxas

A target goes to the first ptxas that knows it.";

fn main() -> Result<()> {
    let mut args = Arguments::from_env();
    match args.subcommand()?.as_deref() {
        Some("serve") => tools::back_end_server::serve(),
        Some(table @ ("intrinsics" | "constructs" | "instructions")) => {
            write_table(table, &bench(&mut args)?, &args.value_from_str::<_, PathBuf>("--out")?)
        }
        Some("check") => check(&bench(&mut args)?, &mut args),
        _ => bail!(USAGE),
    }
}

fn bench(args: &mut Arguments) -> Result<Bench> {
    let cache = args.opt_value_from_str::<_, PathBuf>("--cache")?;
    Ok(Bench {
        llvm: Llvm::find(&args.value_from_str::<_, PathBuf>("--llvm-config")?)?,
        assemblers: Assemblers::find(&args.values_from_str("--ptxas")?)?,
        cache: cache.map_or_else(|| Ok(Cache::default()), |path| Cache::open(&path))?,
    })
}

fn check(bench: &Bench, args: &mut Arguments) -> Result<()> {
    let targets: String = args.value_from_str("--targets")?;
    let check = Check {
        plugin: args.value_from_str("--plugin")?,
        cells: targets.split(',').map(Cell::parse).collect::<Option<_>>().context("write each target as SM/PTX")?,
        sample: args.opt_value_from_str("--sample")?,
        seed: args.opt_value_from_str("--seed")?.unwrap_or(0),
        runs_llc: args.contains("--llc"),
    };
    let calls = check.sampled(probes::intrinsics::calls(&probes::intrinsics::all(&bench.llvm.intrinsic_records()?)?));
    let only: Option<String> = args.opt_value_from_str("--only")?;
    let is_chosen = |kind: &str| only.as_ref().is_none_or(|only| only == kind);
    let harvest_from = if is_chosen("assembly") { &calls[..] } else { &[] };
    let assembly = check.sampled(tables::instruction_probes(harvest_from, &check.cells)?);
    let kinds =
        [("intrinsics", calls), ("constructs", check.sampled(probes::constructs::all())), ("assembly", assembly)];
    let disagreements = kinds
        .iter()
        .filter(|(kind, _)| is_chosen(kind))
        .map(|(kind, probes)| check.disagreements(bench, kind, probes))
        .sum::<Result<usize>>()?;
    ensure!(disagreements == 0, "the verifier is wrong in {disagreements} cells");
    Ok(())
}

fn write_table(table: &str, bench: &Bench, folder: &Path) -> Result<()> {
    let Bench { llvm, assemblers, .. } = bench;
    let grid = Grid::measure(llvm, assemblers)?;
    let intrinsics = || probes::intrinsics::all(&llvm.intrinsic_records()?);
    let per_llvm = format!("{table}-llvm{}.txt", nvptx_compiler::LLVM_VERSION);
    let (file, rows) = match table {
        "intrinsics" => (per_llvm, tables::intrinsics(bench, &intrinsics()?, &grid)?),
        "constructs" => (per_llvm, tables::constructs(bench, &grid)?),
        _ => {
            let probes = tables::instruction_probes(&probes::intrinsics::calls(&intrinsics()?), &grid.unlike_cells())?;
            (format!("{table}.txt"), tables::instructions(bench, &probes, &grid)?)
        }
    };
    let heading =
        format!("Written by `probe {table}` with LLVM {} and ptxas {}.", llvm.version, assemblers.versions.join(", "));
    Ok(std::fs::write(folder.join(file), tables::text(&heading, &rows, &grid))?)
}

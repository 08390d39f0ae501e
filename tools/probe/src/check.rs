//! The differential test: the verifier's verdict on each probe beside that of llc and ptxas.

use crate::cache::Cache;
use crate::cell::Cell;
use crate::measure::Bench;
use crate::probes::instructions::registers_for;
use crate::probes::{Probe, Source, kernel};
use crate::tools::back_end::{BackEnd, Compiled};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

pub struct Check {
    pub plugin: PathBuf,
    pub cells: Vec<Cell>,
    /// How many probes of each kind to take; all by default.
    pub sample: Option<usize>,
    pub seed: u64,
    /// Whether to start llc for each probe, which is slow but shares nothing with the way the tables were made.
    pub runs_llc: bool,
}

impl Check {
    pub fn sampled(&self, mut probes: Vec<Probe>) -> Vec<Probe> {
        probes.sort_by_cached_key(|probe| Cache::identity((self.seed, &probe.source)));
        probes.truncate(self.sample.unwrap_or(usize::MAX));
        probes
    }

    /// Prints each disagreement and returns their number.
    pub fn disagreements(&self, bench: &Bench, kind: &str, probes: &[Probe]) -> Result<usize> {
        let mut back_end = BackEnd::new();
        let mut valid = Vec::new();
        for probe in probes {
            if !matches!(&probe.source, Source::Ir(ir) if matches!(back_end.compile(ir, self.cells[0])?, Compiled::InvalidIr))
            {
                valid.push(probe);
            }
        }
        if self.runs_llc {
            back_end = BackEnd::Program(bench.llvm.bin.join("llc"));
        }
        let truths =
            self.cells.iter().map(|&cell| bench.measure(&mut back_end, &valid, cell)).collect::<Result<Vec<_>>>()?;
        // Assembly that is wrong everywhere is left to ptxas.
        let is_judged =
            |&index: &usize| matches!(valid[index].source, Source::Ir(_)) || truths.iter().any(|works| works[index]);
        let judged: Vec<usize> = (0..valid.len()).filter(is_judged).collect();

        let (mut false_accepts, mut false_refusals, mut refusals) = (0, 0, 0);
        for (&cell, works) in self.cells.iter().zip(&truths) {
            let refused = self.refused(bench, &valid, cell)?;
            refusals += judged.iter().filter(|&&index| !works[index]).count();
            for &index in judged.iter().filter(|&&index| works[index] == refused.contains(&index)) {
                let (count, fault) =
                    if works[index] { (&mut false_refusals, "refusal") } else { (&mut false_accepts, "accept") };
                *count += 1;
                let name = if let Source::Instruction(text) = &valid[index].source { text } else { &valid[index].key };
                println!("false {fault} on {} with PTX {}: {name}", cell.arch, cell.ptx);
            }
        }
        println!(
            "{kind}: {} probes on {} targets, {refusals} failing cells, {false_accepts} false accepts, {false_refusals} false refusals",
            judged.len(),
            self.cells.len()
        );
        Ok(false_accepts + false_refusals)
    }

    /// The probes that the verifier's errors name, when it is given them all in one module.
    fn refused(&self, bench: &Bench, probes: &[&Probe], cell: Cell) -> Result<BTreeSet<usize>> {
        let (mut declarations, mut definitions) = (BTreeSet::new(), String::new());
        for (index, probe) in probes.iter().enumerate() {
            let ir = match &probe.source {
                Source::Ir(ir) => ir.clone(),
                Source::Instruction(text) => {
                    kernel("", &format!("call void asm sideeffect \"{{ {} {text}; }}\", \"\"()", registers_for(text)))
                }
            };
            let ir = ir.replace("probe", &format!("probe{index}")).replace("!0", &format!("!{index}"));
            for line in ir.lines().map(|line| format!("{line}\n")) {
                if line.starts_with("declare") { _ = declarations.insert(line) } else { definitions += &line }
            }
        }
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, String::from_iter(declarations) + &definitions)?;
        let output = Command::new(bench.llvm.bin.join("opt"))
            .arg(format!("-load-pass-plugin={}", self.plugin.display()))
            .arg(format!("-passes=nvptx-verify-sm<sm={};ptx={};whole-program>", cell.arch, cell.ptx))
            .args(["-mtriple=nvptx64-nvidia-cuda", "-disable-output"])
            .arg(file.path())
            .output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success() || errors.contains("  help: "), "opt failed: {errors}");
        Ok(errors
            .split("probe")
            .skip(1)
            .filter_map(|after| after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
            .collect())
    }
}

//! Asks ptxas about many pieces of PTX at once.

use super::output_of;
use crate::cell::{Arch, Cell, Version};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Every PTX version that has been published, and room for those to come.
const CANDIDATE_VERSIONS: std::ops::RangeInclusive<u32> = 10..=120;
/// Makes ptxas stop after it has checked the text, before it generates code.
const STOPPER: &str = ".entry stopper() { mov.u32 undeclared, 0; }\n";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    CheckText,
    GenerateCode,
}

struct Ptxas {
    path: PathBuf,
    archs: BTreeSet<Arch>,
    newest_ptx: Version,
}

/// Several releases of ptxas. A cell goes to the first that knows it.
pub struct Assemblers {
    releases: Vec<Ptxas>,
    pub versions: Vec<String>,
}

impl Ptxas {
    fn inspect(path: &Path) -> Result<Self> {
        let help = output_of(Command::new(path).arg("--help"))?;
        let archs = help.split('\'').filter_map(Arch::parse).collect();
        let mut ptxas = Self { path: path.to_owned(), archs, newest_ptx: Version(0) };
        let arch = *ptxas.archs.first().context("ptxas lists no architecture")?;
        for ptx in CANDIDATE_VERSIONS.rev().map(Version) {
            if ptxas.errors(arch, &Cell { arch, ptx }.header())?.is_none() {
                ptxas.newest_ptx = ptx;
                break;
            }
        }
        Ok(ptxas)
    }

    /// The `-arch` for a module whose `.target` is `target`. ptxas checks the text against `.target`, even one so
    /// old that it no longer generates code for it.
    fn arch_for(&self, target: Arch) -> Option<Arch> {
        let oldest = *self.archs.first()?;
        if target < oldest { Some(oldest) } else { self.archs.get(&target).copied() }
    }

    /// Returns the complaints if the module is refused.
    fn errors(&self, arch: Arch, module: &str) -> Result<Option<String>> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("m.ptx"), module)?;
        let mut command = Command::new(std::path::absolute(&self.path)?);
        let output = command.current_dir(folder.path()).args([&format!("-arch={arch}"), "m.ptx"]).output()?;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Ok((!output.status.success()).then_some(text))
    }
}

/// The text of a PTX module after its header.
pub fn body_of(ptx: &str) -> &str {
    ptx.split_once(".address_size 64\n").map_or(ptx, |(_, body)| body)
}

fn is_complaint(line: &str) -> bool {
    line.contains("error ") || line.contains("fatal ")
}

fn line_number(complaint: &str) -> Option<usize> {
    complaint.split_once("m.ptx, line ")?.1.split_once(';')?.0.parse().ok()
}

impl Assemblers {
    pub fn find(paths: &[PathBuf]) -> Result<Self> {
        let version = |path: &PathBuf| {
            let text = output_of(Command::new(path).arg("--version"))?;
            Ok(text.split_whitespace().find_map(|word| word.strip_prefix('V')).context("odd ptxas version")?.to_owned())
        };
        Ok(Self {
            releases: paths.iter().map(|path| Ptxas::inspect(path)).collect::<Result<_>>()?,
            versions: paths.iter().map(version).collect::<Result<_>>()?,
        })
    }

    /// The ptxas that judges `cell`, and its `-arch`.
    fn judge(&self, cell: Cell) -> Option<(&Ptxas, Arch)> {
        let current = self.releases.iter().filter(|ptxas| cell.ptx <= ptxas.newest_ptx);
        current.filter_map(|ptxas| Some((ptxas, ptxas.arch_for(cell.arch)?))).next()
    }

    /// Tells for each piece, a module without its header, whether ptxas accepts it. Pieces must not share symbols.
    pub fn accepts(&self, cell: Cell, pieces: &[&str], depth: Depth) -> Result<Vec<bool>> {
        let mut accepted = vec![false; pieces.len()];
        let Some((ptxas, arch)) = self.judge(cell) else { return Ok(accepted) };
        let mut batches = vec![(0..pieces.len()).collect::<Vec<_>>()];
        while let Some(mut batch) = batches.pop() {
            if batch.is_empty() {
                continue;
            }
            let mut module = cell.header();
            let mut first_lines = vec![module.lines().count() + 1];
            for &index in &batch {
                module.extend([pieces[index], "\n"]);
                first_lines.push(first_lines[first_lines.len() - 1] + pieces[index].matches('\n').count() + 1);
            }
            if depth == Depth::CheckText {
                module += STOPPER;
            }
            let Some(errors) = ptxas.errors(arch, &module)? else {
                batch.iter().for_each(|&index| accepted[index] = true);
                continue;
            };
            let blamed: BTreeSet<usize> = (errors.lines().filter(|line| is_complaint(line)).filter_map(line_number))
                .filter_map(|line| first_lines.partition_point(|&first| first <= line).checked_sub(1))
                .collect();
            let reached_stopper = depth == Depth::CheckText && blamed.contains(&batch.len());
            let innocent: Vec<usize> = (0..batch.len()).filter(|at| !blamed.contains(at)).map(|at| batch[at]).collect();
            if reached_stopper {
                innocent.iter().for_each(|&index| accepted[index] = true);
            } else if innocent.len() < batch.len() {
                batches.push(innocent);
            } else if batch.len() > 1 {
                batches.push(batch.split_off(batch.len() / 2));
                batches.push(batch);
            }
        }
        Ok(accepted)
    }
}

//! The cells that exist: each architecture with the PTX versions in which an empty kernel compiles for it.

use crate::cell::{Arch, Cell, Version};
use crate::probes::kernel;
use crate::tools::back_end::{BackEnd, Compiled};
use crate::tools::llvm::Llvm;
use crate::tools::ptxas::{Assemblers, Depth, body_of};
use anyhow::Result;
use std::collections::{BTreeMap, VecDeque};

const FIRST_GENERATION: [Arch; 4] = [Arch::plain(10), Arch::plain(11), Arch::plain(12), Arch::plain(13)];

/// PTX versions, oldest first, by architecture.
pub struct Grid(pub BTreeMap<Arch, Vec<Version>>);

impl Grid {
    /// The cells that both LLVM and ptxas know.
    pub fn measure(llvm: &Llvm, assemblers: &Assemblers) -> Result<Self> {
        let mut back_end = BackEnd::new();
        let mut exists = |cell: Cell| match back_end.compile(&kernel("", ""), cell.for_llvm())? {
            Compiled::Ptx(ptx) => Ok(assemblers.accepts(cell, &[body_of(&ptx)], Depth::GenerateCode)?[0]),
            _ => anyhow::Ok(false),
        };
        let mut grid = BTreeMap::new();
        for &arch in FIRST_GENERATION.iter().chain(&llvm.archs) {
            let mut versions = VecDeque::from_iter(llvm.ptx_versions.iter().copied());
            while versions.back().map(|&ptx| exists(Cell { arch, ptx })).transpose()? == Some(false) {
                versions.pop_back();
            }
            while versions.front().map(|&ptx| exists(Cell { arch, ptx })).transpose()? == Some(false) {
                versions.pop_front();
            }
            if !versions.is_empty() {
                grid.insert(arch, versions.into());
            }
        }
        Ok(Self(grid))
    }

    /// Each architecture with its oldest and newest PTX version, as in `90a:8.0-9.0`.
    pub fn spelling(&self) -> String {
        let term = |(arch, versions): (&Arch, &Vec<Version>)| {
            format!("{arch}:{}-{}", versions[0], versions[versions.len() - 1])
        };
        self.0.iter().map(term).collect::<Vec<_>>().join(" ").replace("sm_", "")
    }

    pub fn plain_archs(&self) -> Vec<Arch> {
        self.0.keys().copied().filter(|arch| arch.suffix.is_none()).collect()
    }

    /// A few cells that between them have nearly every feature.
    pub fn unlike_cells(&self) -> Vec<Cell> {
        let newest = |name: &str| self.cells().filter(|cell| cell.arch.to_string() == name).last();
        ["sm_100a", "sm_120a", "sm_90a", "sm_60"].into_iter().filter_map(newest).collect()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(|(&arch, versions)| versions.iter().map(move |&ptx| Cell { arch, ptx }))
    }
}

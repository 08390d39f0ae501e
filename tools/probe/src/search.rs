//! Finds where a probe works from a few dozen of the grid's several hundred cells.
//!
//! It assumes that an architecture's PTX versions work in one unbroken range, that the architectures between two
//! which agree agree as well, and that `sm_Na` includes `sm_Nf`, which includes `sm_N`. `probe check` tests the
//! result on cells picked with no regard to this.

use crate::cell::{Arch, Cell, Version};
use crate::grid::Grid;
use crate::support::{Support, Window};
use std::collections::{BTreeMap, BTreeSet};

/// Architectures that are always measured, besides the oldest and the newest.
const LANDMARKS: [u32; 5] = [20, 60, 75, 90, 100];

/// A cell that must be measured before the search can go on.
pub struct Unmeasured(pub Cell);

struct Search<'a> {
    grid: &'a Grid,
    measured: &'a BTreeMap<Cell, bool>,
    found: BTreeMap<Arch, Option<Window>>,
    /// Versions at which support began or ended on other architectures: the likeliest places to look.
    boundaries: BTreeSet<Version>,
}

pub fn support(grid: &Grid, measured: &BTreeMap<Cell, bool>) -> Result<Support, Unmeasured> {
    let mut search = Search { grid, measured, found: BTreeMap::new(), boundaries: BTreeSet::new() };
    search.plain_archs()?;
    search.suffixed_archs()?;
    Ok(Support(search.found.into_iter().filter_map(|(arch, window)| Some((arch, window?))).collect()))
}

impl Search<'_> {
    fn plain_archs(&mut self) -> Result<(), Unmeasured> {
        let archs = self.grid.plain_archs();
        let is_landmark = |&at: &usize| at == 0 || at + 1 == archs.len() || LANDMARKS.contains(&archs[at].number);
        let landmarks: Vec<usize> = (0..archs.len()).filter(is_landmark).collect();
        for &at in &landmarks {
            self.measure(archs[at])?;
        }
        let mut gaps: Vec<&[Arch]> = landmarks.windows(2).map(|pair| &archs[pair[0]..=pair[1]]).collect();
        while let Some(gap) = gaps.pop() {
            let [older, between @ .., newer] = gap else { continue };
            if between.is_empty() {
                continue;
            }
            let window = self.found[older];
            if window.is_some() == self.found[newer].is_some() && self.carry(window, *newer) == self.found[newer] {
                for &arch in between {
                    self.found.insert(arch, self.carry(window, arch));
                }
            } else {
                let middle = gap.len() / 2;
                self.measure(gap[middle])?;
                gaps.extend([&gap[..=middle], &gap[middle..]]);
            }
        }
        Ok(())
    }

    fn suffixed_archs(&mut self) -> Result<(), Unmeasured> {
        for &arch in self.grid.0.keys().filter(|arch| arch.suffix.is_some()) {
            let plain = self.found.get(&Arch::plain(arch.number)).copied().flatten();
            if plain == Some(Window::default()) {
                self.found.insert(arch, plain);
            } else if self.found.get(&Arch { suffix: Some('a'), ..arch }) == Some(&None) {
                self.found.insert(arch, None);
            } else {
                self.measure(arch)?;
            }
        }
        Ok(())
    }

    fn carry(&self, window: Option<Window>, to: Arch) -> Option<Window> {
        window?.within(&self.grid.0[&to])
    }

    fn works(&self, arch: Arch, ptx: Version) -> Result<bool, Unmeasured> {
        let cell = Cell { arch, ptx };
        self.measured.get(&cell).copied().ok_or(Unmeasured(cell))
    }

    fn measure(&mut self, arch: Arch) -> Result<(), Unmeasured> {
        let versions = self.grid.0[&arch].as_slice();
        let last = versions.len() - 1;
        // A form that came late and was removed works at neither end, but does where it last worked on other GPUs.
        let removals = self.found.values().filter_map(|window| versions.binary_search(&(*window)?.newest?).ok());
        let mut working = None;
        for at in [0, last].into_iter().chain(removals) {
            if self.works(arch, versions[at])? {
                working = Some(at);
                break;
            }
        }
        let window = match working {
            None => None,
            Some(at) => Some(Window {
                oldest: if at == 0 { None } else { Some(versions[self.boundary(arch, 0, at, true)?]) },
                newest: match self.works(arch, versions[last])? {
                    true => None,
                    false => Some(versions[self.boundary(arch, at, last, false)? - 1]),
                },
            }),
        };
        self.found.insert(arch, window);
        Ok(())
    }

    /// The index of the first version whose answer is `answer`, given that the one at `after` has it and the one at
    /// `before` has not.
    fn boundary(&mut self, arch: Arch, mut before: usize, mut after: usize, answer: bool) -> Result<usize, Unmeasured> {
        let versions = &self.grid.0[&arch];
        while before + 1 < after {
            let is_likely = |&at: &usize| versions[at..=at + 1].iter().any(|ptx| self.boundaries.contains(ptx));
            let at = (before + 1..after).find(is_likely).unwrap_or((before + after) / 2);
            *(if self.works(arch, versions[at])? == answer { &mut after } else { &mut before }) = at;
        }
        self.boundaries.insert(versions[after]);
        Ok(after)
    }
}

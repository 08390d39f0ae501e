//! The set of cells in which something works, and its spelling in the tables.

use crate::cell::{Arch, Cell, Version};
use crate::grid::Grid;
use std::collections::BTreeMap;

/// A range of PTX versions. A bound is absent when it excludes no version that its architecture has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Window {
    pub oldest: Option<Version>,
    pub newest: Option<Version>,
}

impl Window {
    pub fn contains(self, ptx: Version) -> bool {
        self.oldest.is_none_or(|oldest| oldest <= ptx) && self.newest.is_none_or(|newest| ptx <= newest)
    }

    /// What this window leaves of an architecture's `versions`.
    pub fn within(self, versions: &[Version]) -> Option<Self> {
        Self::covering(versions, |ptx| self.contains(ptx))
    }

    fn covering(versions: &[Version], works: impl Fn(Version) -> bool) -> Option<Self> {
        let first = versions.iter().position(|&ptx| works(ptx))?;
        let last = versions.iter().rposition(|&ptx| works(ptx))?;
        Some(Self {
            oldest: (first > 0).then(|| versions[first]),
            newest: (last + 1 < versions.len()).then(|| versions[last]),
        })
    }

    fn spelling(self) -> String {
        match (self.oldest, self.newest) {
            (None, None) => String::new(),
            (Some(oldest), None) => format!(":{oldest}+"),
            (oldest, Some(newest)) => format!(":{}-{newest}", oldest.unwrap_or(Version(10))),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Support(pub BTreeMap<Arch, Window>);

impl Support {
    pub fn everywhere(grid: &Grid) -> Self {
        Self(grid.0.keys().map(|&arch| (arch, Window::default())).collect())
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.0.get(&cell.arch).is_some_and(|window| window.contains(cell.ptx))
    }

    fn of_cells(grid: &Grid, works: impl Fn(Cell) -> bool) -> Self {
        let window = |(&arch, versions): (&Arch, &Vec<Version>)| {
            Some((arch, Window::covering(versions, |ptx| works(Cell { arch, ptx }))?))
        };
        Self(grid.0.iter().filter_map(window).collect())
    }

    pub fn union(&self, other: &Self, grid: &Grid) -> Self {
        if self == other {
            self.clone()
        } else {
            Self::of_cells(grid, |cell| self.contains(cell) || other.contains(cell))
        }
    }

    pub fn intersection(&self, other: &Self, grid: &Grid) -> Self {
        if self == other {
            self.clone()
        } else {
            Self::of_cells(grid, |cell| self.contains(cell) && other.contains(cell))
        }
    }

    /// Terms such as `70+`, `30-62`, `89:8.1+` and `100a`; `capabilities/requirement.rs` reads them.
    pub fn spelling(&self, grid: &Grid) -> String {
        let plain = grid.plain_archs();
        let mut terms = Vec::new();
        let mut inherited = BTreeMap::new();
        let mut rest = plain.as_slice();
        while let Some(first) = rest.first() {
            let Some(&window) = self.0.get(first) else {
                rest = &rest[1..];
                continue;
            };
            let fits = |arch: &&Arch| self.0.get(arch).is_some_and(|&own| window.within(&grid.0[arch]) == Some(own));
            let (run, after) = rest.split_at(rest.iter().take_while(fits).count());
            let end = match run {
                _ if after.is_empty() => "+".to_owned(),
                [_, .., last] => format!("-{}", last.number),
                _ => String::new(),
            };
            terms.push(format!("{}{end}{}", first.number, window.spelling()));
            inherited.extend(run.iter().map(|arch| (arch.number, window)));
            rest = after;
        }
        for (arch, &window) in self.0.iter().filter(|(arch, _)| arch.suffix.is_some()) {
            if inherited.get(&arch.number).and_then(|plain| plain.within(&grid.0[arch])) != Some(window) {
                terms.push(format!("{}{}", arch.to_string().trim_start_matches("sm_"), window.spelling()));
            }
        }
        if terms.is_empty() { "never".to_owned() } else { terms.join(" ") }
    }
}

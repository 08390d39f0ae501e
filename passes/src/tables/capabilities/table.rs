//! A text file of sorted `KEY REQUIREMENT` lines, searched where it lies.

use super::Requirement;

#[derive(Clone, Copy)]
pub struct Table(pub &'static str);

impl Table {
    /// The rows whose keys start with `prefix`.
    pub fn starting_with(self, prefix: &str) -> impl Iterator<Item = (&'static str, Requirement)> {
        // `low` and `high` are always the starts of lines.
        let (mut low, mut high) = (0, self.0.len());
        while low < high {
            let start = self.0[..(low + high) / 2].rfind('\n').map_or(0, |newline| newline + 1);
            let line = self.0[start..].split_inclusive('\n').next().unwrap_or_default();
            if line < prefix { low = start + line.len() } else { high = start }
        }
        let rows = self.0[low..].lines().take_while(move |line| line.starts_with(prefix));
        rows.filter_map(|line| line.split_once(' ')).map(|(key, requirement)| (key, Requirement(requirement)))
    }

    pub fn get(self, key: &str) -> Option<Requirement> {
        self.starting_with(key).next().filter(|(found, _)| *found == key).map(|(_, requirement)| requirement)
    }
}

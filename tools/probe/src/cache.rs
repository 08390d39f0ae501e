//! Remembers measurements in a file, so that a run after a small change, or an interrupted one, costs little.

use crate::cell::{Arch, Cell, Version};
use anyhow::Result;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::path::Path;

#[derive(Default)]
pub struct Cache {
    earlier: HashMap<u64, BTreeMap<Cell, bool>>,
    file: Option<File>,
}

impl Cache {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::options().create(true).read(true).append(true).open(path)?;
        let mut text = String::new();
        file.read_to_string(&mut text)?;
        let mut earlier = HashMap::<_, BTreeMap<_, _>>::new();
        for (identity, cell, works) in text.lines().filter_map(parse_line) {
            earlier.entry(identity).or_default().insert(cell, works);
        }
        Ok(Self { earlier, file: Some(file) })
    }

    /// Names a probe by all that its results depend on.
    pub fn identity(inputs: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        inputs.hash(&mut hasher);
        hasher.finish()
    }

    pub fn results(&self, identity: u64) -> BTreeMap<Cell, bool> {
        self.earlier.get(&identity).cloned().unwrap_or_default()
    }

    pub fn record(&self, cell: Cell, results: impl Iterator<Item = (u64, bool)>) -> Result<()> {
        let Some(mut file) = self.file.as_ref() else { return Ok(()) };
        let lines = results.map(|(identity, works)| format!("{identity} {} {} {works}\n", cell.arch, cell.ptx.0));
        Ok(file.write_all(lines.collect::<String>().as_bytes())?)
    }
}

fn parse_line(line: &str) -> Option<(u64, Cell, bool)> {
    let mut words = line.split(' ');
    let identity = words.next()?.parse().ok()?;
    let cell = Cell { arch: Arch::parse(words.next()?)?, ptx: Version(words.next()?.parse().ok()?) };
    Some((identity, cell, words.next()?.parse().ok()?))
}

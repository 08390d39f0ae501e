//! How a PTX instruction finds its rows in the instruction table. The table's generator compiles this file too.

use std::collections::BTreeSet;
use std::fmt;

/// A mnemonic such as `ld.acquire.gpu.u32`, taken apart. PTX fixes the order of types, but not of other modifiers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form<'a> {
    pub opcode: &'a str,
    /// May hold shapes of the operands, such as `/4` for their count or `/sampler`.
    pub modifiers: BTreeSet<&'a str>,
    /// In a row, none stands for any.
    pub types: Vec<&'a str>,
}

fn is_type(word: &str) -> bool {
    let size = word.trim_start_matches(char::is_alphabetic);
    let kind = &word[..word.len() - size.len()];
    word == "pred"
        || (matches!(kind, "b" | "u" | "s" | "f" | "bf" | "tf" | "e" | "ue") && size.starts_with(char::is_numeric))
}

impl<'a> Form<'a> {
    pub fn parse(mnemonic: &'a str) -> Self {
        let mut words = mnemonic.split('.');
        let opcode = words.next().unwrap_or_default();
        let (types, modifiers): (Vec<_>, Vec<_>) = words.partition(|word| is_type(word));
        Self { opcode, modifiers: modifiers.into_iter().collect(), types }
    }

    /// Whether `other` is this form, perhaps with more modifiers.
    fn covers(&self, other: &Form) -> bool {
        self.opcode == other.opcode
            && (self.types.is_empty() || self.types == other.types)
            && self.modifiers.iter().all(|modifier| other.modifiers.contains(modifier))
    }

    /// The rows whose requirements all apply to this form: of those that cover it, the most specific. So
    /// `shfl.sync.up` answers to its own row and not to that of `shfl.up`, which newer targets lack.
    pub fn applicable<'r, T>(&self, rows: &'r [(Form<'r>, T)]) -> Vec<&'r (Form<'r>, T)> {
        let covering: Vec<_> = rows.iter().filter(|(row, _)| row.covers(self)).collect();
        let is_refined = |row: &Form| covering.iter().any(|(other, _)| other != row && row.covers(other));
        covering.iter().copied().filter(|(row, _)| !is_refined(row)).collect()
    }
}

impl fmt::Display for Form<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.opcode)?;
        self.modifiers.iter().chain(&self.types).try_for_each(|word| write!(f, ".{word}"))
    }
}

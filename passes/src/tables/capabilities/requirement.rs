//! A set of targets, as the tables spell it.
//!
//! A requirement is a list of terms, of which a target must meet one. `70+` is sm_70 and later, `30-62` a range, and
//! both include the `a` and `f` variants; `90a` is that variant alone. A term may end in PTX versions, as in `89:8.1+`
//! or `70-75:1.0-6.3`. `never` has no terms.

use crate::target::{Ptx, Sm, Suffix, Target};
use std::fmt;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Requirement(pub(super) &'static str);

/// The oldest version that LLVM writes, which is not worth a mention.
const BASE_PTX: Ptx = Ptx(32);
const OPEN: u16 = u16::MAX;

#[derive(Clone)]
struct Term {
    first: Sm,
    last: u16,
    ptx: RangeInclusive<Ptx>,
}

/// Reads `70`, `70+`, `30-62` or `1.0-6.3`.
fn range(text: &str) -> RangeInclusive<u16> {
    let number =
        |text: &str| text.bytes().filter(u8::is_ascii_digit).fold(0, |sum, digit| sum * 10 + u16::from(digit - b'0'));
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    number(first)..=if text.ends_with('+') { OPEN } else { number(last) }
}

impl Term {
    fn parse(text: &str) -> Term {
        let (sm, ptx) = text.split_once(':').unwrap_or((text, "0+"));
        let suffix = match sm.as_bytes().last() {
            Some(b'a') => Suffix::Specific,
            Some(b'f') => Suffix::Family,
            _ => Suffix::None,
        };
        let (sm, ptx) = (range(sm), range(ptx));
        Term { first: Sm { number: *sm.start(), suffix }, last: *sm.end(), ptx: Ptx(*ptx.start())..=Ptx(*ptx.end()) }
    }

    fn covers(&self, sm: Sm) -> bool {
        (self.first.number..=self.last).contains(&sm.number) && [Suffix::None, sm.suffix].contains(&self.first.suffix)
    }

    /// A variant's own term follows, and widens, that of its plain architecture.
    fn deciding(terms: impl Iterator<Item = Term>, sm: Sm) -> Option<Term> {
        terms.filter(|term| term.covers(sm)).last()
    }

    fn architectures(&self) -> String {
        match self.last {
            last if last == OPEN || last == self.first.number => self.first.to_string(),
            last => format!("{} to sm_{last}", self.first),
        }
    }

    fn oldest_ptx(&self) -> Ptx {
        self.first.first_ptx().unwrap_or(BASE_PTX).max(*self.ptx.start())
    }
}

impl Requirement {
    pub const ANY: Requirement = Requirement("10+");
    pub const NEVER: Requirement = Requirement("never");

    fn terms(self) -> impl Iterator<Item = Term> {
        self.0.split(' ').filter(|&term| term != "never").map(Term::parse)
    }

    /// The PTX versions in which `sm` meets this. An architecture that was not measured gets the benefit of the doubt.
    pub fn versions_on(self, sm: Sm) -> Option<RangeInclusive<Ptx>> {
        if self != Self::NEVER && !super::is_measured(sm) {
            return Some(Ptx(0)..=Ptx(OPEN));
        }
        Term::deciding(self.terms(), sm).map(|term| term.ptx)
    }

    /// Those of `architectures` that the terms name, each with its PTX versions.
    pub(super) fn versions_on_each(self, architectures: impl Iterator<Item = Sm>) -> Vec<(Sm, RangeInclusive<Ptx>)> {
        let terms: Vec<Term> = self.terms().collect();
        architectures.filter_map(|sm| Some((sm, Term::deciding(terms.iter().cloned(), sm)?.ptx))).collect()
    }

    pub fn allows(self, target: Target) -> bool {
        self.versions_on(target.sm).is_some_and(|versions| versions.contains(&target.ptx))
    }

    /// The first architecture after `sm` that meets this, and whether all later ones do.
    pub fn next_after(self, sm: Sm) -> Option<(Sm, bool)> {
        let later = self.terms().filter(|term| term.first > sm).map(|term| term.first).min()?;
        Some((later, later.suffix == Suffix::None && self.terms().any(|term| term.last == OPEN)))
    }
}

/// Completes "it needs ...".
impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (plain, variants): (Vec<_>, Vec<_>) = self.terms().partition(|term| term.first.suffix == Suffix::None);
        let mut choices: Vec<String> = (plain.iter())
            .map(|term| match (term.oldest_ptx(), *term.ptx.end()) {
                (_, newest) if newest != Ptx(OPEN) => format!("{} and {newest} or older", term.architectures()),
                (oldest, _) if oldest <= BASE_PTX => term.architectures(),
                (oldest, _) if term.first.number == 10 && term.last == OPEN => oldest.to_string(),
                (oldest, _) => format!("{} and {oldest}", term.architectures()),
            })
            .collect();
        if let Some(oldest) = variants.iter().map(Term::oldest_ptx).min() {
            let names: Vec<String> = variants.iter().map(Term::architectures).collect();
            choices.push(format!("{}{} and {oldest}", if names.len() > 1 { "one of " } else { "" }, names.join(", ")));
        }
        out.write_str(&if choices.is_empty() { "a feature that no target has".into() } else { choices.join(", or ") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(requirement: &'static str, sm: &str, ptx: u16) -> bool {
        Requirement(requirement).allows(Target { sm: sm.parse().unwrap(), ptx: Ptx(ptx) })
    }

    #[test]
    fn is_a_set_and_not_a_minimum() {
        assert!(allows("80+:7.4+", "90a", 80) && !allows("80+:7.4+", "80", 73) && !allows("80+", "75", 80));
        assert!(allows("90a", "90a", 80) && !allows("90a", "90", 80) && !allows("90a", "100a", 86));
        let removed = "30-62 70-75:1.0-6.3";
        assert!(allows(removed, "62", 80) && allows(removed, "70", 63));
        assert!(!allows(removed, "70", 64) && !allows(removed, "80", 70));
    }

    #[test]
    fn does_not_guess_about_newer_architectures() {
        assert!(allows("100a", "130a", 95) && !allows("never", "130a", 95));
    }

    #[test]
    fn reads_as_a_need() {
        assert_eq!(Requirement("80+").to_string(), "sm_80 and PTX 7.0");
        assert_eq!(Requirement("10+:7.1+").to_string(), "PTX 7.1");
        assert_eq!(Requirement("100a:8.7+ 103a").to_string(), "one of sm_100a, sm_103a and PTX 8.7");
        assert_eq!(
            Requirement("30-62 70-75:1.0-6.3").to_string(),
            "sm_30 to sm_62, or sm_70 to sm_75 and PTX 6.3 or older"
        );
    }
}

//! GPU architectures and PTX versions, however people spell them.

pub mod denormals;
pub mod releases;

use crate::llvm::Module;
use releases::{ARCHITECTURES, PTX_VERSIONS};
use std::fmt;
use std::str::FromStr;

/// An architecture such as `sm_90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sm {
    pub number: u16,
    pub suffix: Suffix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suffix {
    None,
    /// `f`: features shared by one family of architectures.
    Family,
    /// `a`: features of this architecture alone.
    Specific,
}

/// A PTX ISA version, times ten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ptx(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub sm: Sm,
    pub ptx: Ptx,
}

/// Numbers past the tables and below this are taken for releases newer than we are.
const PLAUSIBLE_LIMIT: u16 = 200;

impl Sm {
    /// The first PTX version that has this architecture, if the tables know it.
    pub fn first_ptx(self) -> Option<Ptx> {
        ARCHITECTURES.iter().find(|(sm, _)| *sm == self).map(|&(_, ptx)| ptx)
    }

    pub fn is_newer_than_tables(self) -> bool {
        ARCHITECTURES.iter().all(|(known, _)| self.number > known.number)
    }
}

impl Ptx {
    pub fn is_newer_than_tables(self) -> bool {
        PTX_VERSIONS.iter().all(|&known| self.0 > known)
    }
}

impl Target {
    /// LLVM's name for the architecture; empty when there is none.
    pub(crate) fn cpu(target: Option<Target>) -> String {
        target.map_or(String::new(), |target| target.sm.to_string())
    }

    /// Fills in what is not given from the first function that names a processor. With no PTX version anywhere it is
    /// the architecture's first, as in `llc`.
    pub(crate) fn of(module: Module, sm: Option<Sm>, ptx: Option<Ptx>) -> Option<Target> {
        let sm = sm.or_else(|| module.definitions().find_map(|each| each.attribute("target-cpu")?.parse().ok()))?;
        let stated = || {
            module.definitions().find_map(|function| {
                let features = function.attribute("target-features")?;
                features.split(',').filter_map(|feature| feature.strip_prefix("+ptx")?.parse().ok()).max().map(Ptx)
            })
        };
        let newest = Ptx(PTX_VERSIONS[PTX_VERSIONS.len() - 1]);
        Some(Target { sm, ptx: ptx.or_else(stated).or(sm.first_ptx()).unwrap_or(newest) })
    }
}

/// `9.0` and `90` are the same number.
fn parse_version(text: &str, prefixes: &[&str]) -> Option<u16> {
    let digits = prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
    match digits.split_once('.') {
        Some((major, minor)) if minor.len() == 1 => format!("{major}{minor}").parse().ok(),
        _ => digits.parse().ok(),
    }
    .filter(|&number| number < PLAUSIBLE_LIMIT)
}

impl FromStr for Sm {
    type Err = String;

    fn from_str(text: &str) -> Result<Sm, String> {
        let lower = text.trim().to_ascii_lowercase();
        let (digits, suffix) = match (lower.strip_suffix('a'), lower.strip_suffix('f')) {
            (Some(digits), _) => (digits, Suffix::Specific),
            (_, Some(digits)) => (digits, Suffix::Family),
            _ => (lower.as_str(), Suffix::None),
        };
        parse_version(digits, &["sm_", "sm", "compute_"])
            .map(|number| Sm { number, suffix })
            .filter(|sm| sm.first_ptx().is_some() || sm.is_newer_than_tables())
            .ok_or_else(|| format!("unknown GPU architecture '{text}'; write one such as 90, 90a or sm_90"))
    }
}

impl FromStr for Ptx {
    type Err = String;

    fn from_str(text: &str) -> Result<Ptx, String> {
        parse_version(&text.trim().to_ascii_lowercase(), &["+ptx", "ptx"])
            .map(Ptx)
            .filter(|ptx| PTX_VERSIONS.contains(&ptx.0) || ptx.is_newer_than_tables())
            .ok_or_else(|| format!("unknown PTX version '{text}'; write one such as 80, 8.0 or ptx80"))
    }
}

impl fmt::Display for Sm {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let suffix = match self.suffix {
            Suffix::None => "",
            Suffix::Family => "f",
            Suffix::Specific => "a",
        };
        write!(out, "sm_{}{suffix}", self.number)
    }
}

impl fmt::Display for Ptx {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "PTX {}.{}", self.0 / 10, self.0 % 10)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} with {}", self.sm, self.ptx)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for text in ["90", "sm_90", "SM_90", "sm90", "compute_90", "9.0"] {
            assert_eq!(text.parse::<Sm>().unwrap().to_string(), "sm_90");
        }
        assert_eq!("100f".parse::<Sm>().unwrap().to_string(), "sm_100f");
        for text in ["80", "8.0", "ptx80", "+ptx80"] {
            assert_eq!(text.parse(), Ok(Ptx(80)));
        }
    }

    #[test]
    fn refuses_what_never_existed_and_admits_what_may_come() {
        for text in ["", "91", "80a", "999", "hopper", "9.00", "-90"] {
            assert!(text.parse::<Sm>().is_err(), "{text}");
        }
        assert!("79".parse::<Ptx>().is_err());
        assert!("sm_130".parse::<Sm>().unwrap().is_newer_than_tables());
    }
}

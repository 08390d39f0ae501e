//! The coordinates of one measurement: a GPU architecture and a PTX version.

use nvptx_compiler::{Ptx, Sm, Suffix, Target};
use std::fmt;
use std::num::TryFromIntError;

/// An architecture: `sm_90` or, with a suffix, `sm_90a` and `sm_100f`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arch {
    pub number: u32,
    pub suffix: Option<char>,
}

impl Arch {
    pub const fn plain(number: u32) -> Self {
        Self { number, suffix: None }
    }

    pub fn parse(name: &str) -> Option<Self> {
        let name = name.strip_prefix("sm_")?;
        let digits = name.trim_end_matches(['a', 'f']);
        Some(Self { number: digits.parse().ok()?, suffix: name[digits.len()..].chars().next() })
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "sm_{}{}", self.number, self.suffix.map(String::from).unwrap_or_default())
    }
}

/// A PTX version, times ten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub arch: Arch,
    pub ptx: Version,
}

impl Cell {
    /// Reads `90a/80`.
    pub fn parse(text: &str) -> Option<Self> {
        let (arch, ptx) = text.split_once('/')?;
        Some(Self { arch: Arch::parse(&format!("sm_{arch}"))?, ptx: Version(ptx.parse().ok()?) })
    }

    /// What `parse` reads.
    pub fn spelling(self) -> String {
        format!("{}/{}", self.arch, self.ptx.0).replace("sm_", "")
    }

    /// Not made by parsing, which admits only what the tables already know.
    pub fn target(self) -> Result<Target, TryFromIntError> {
        let suffix = match self.arch.suffix {
            None => Suffix::None,
            Some('f') => Suffix::Family,
            Some(_) => Suffix::Specific,
        };
        Ok(Target { sm: Sm { number: self.arch.number.try_into()?, suffix }, ptx: Ptx(self.ptx.0.try_into()?) })
    }

    /// The cell to run the back end for: sm_1x gets the code for sm_20, of which ptxas then says whether it fits.
    pub fn for_llvm(self) -> Self {
        Self { arch: self.arch.max(Arch::plain(20)), ..self }
    }

    /// The directives that open a PTX module for this cell.
    pub fn header(self) -> String {
        format!(".version {}\n.target {}\n.address_size 64\n", self.ptx, self.arch)
    }
}

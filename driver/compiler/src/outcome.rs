//! What a compilation gives back.

use crate::{Diagnostic, Remark, Target};

#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Compiled {
    /// The PTX, or whatever else was asked for.
    pub output: Result<String, Refusal>,
    /// From the passes and from LLVM, in the order they arose. Without output, at least one is an error.
    pub diagnostics: Vec<Diagnostic>,
    /// Empty unless the options ask for them.
    pub remarks: Vec<Remark>,
    /// What the output is for, where that takes a target.
    pub target: Option<Target>,
}

/// Why there is no output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The input does not parse, verify or link, or is for another kind of machine.
    InvalidIr,
    /// A module states a version of NVVM IR that the settings rule out.
    OtherNvvmVersion,
    /// Nothing names an architecture, or it or the PTX version is newer than LLVM.
    NoTarget,
    /// The passes or the back end reported an error.
    Unsupported,
    /// The work stopped half-way, as it does at a fatal error of LLVM's. The memory that it held is not freed.
    Stopped,
}

impl Compiled {
    pub(crate) fn new(output: Result<String, Refusal>, diagnostics: Vec<Diagnostic>) -> Compiled {
        Compiled { output, diagnostics, remarks: Vec::new(), target: None }
    }
}

//! Probes for all that is not an `llvm.nvvm.*` intrinsic. Their keys are the ones the verifier builds.

mod atomics;
mod operations;
mod program;

use super::Probe;

pub fn all() -> Vec<Probe> {
    [atomics::all(), operations::all(), program::all()].concat()
}

/// The address spaces, by their names in keys.
const SPACES: [(&str, &str); 6] =
    [("generic", "p0"), ("global", "p1"), ("shared", "p3"), ("const", "p4"), ("local", "p5"), ("cluster", "p7")];

//! Refuses to run in another LLVM than the one built for, whose classes are laid out differently.

use crate::diagnostic::Diagnostic;
use crate::llvm::{LLVM_VERSION, running_version};
use std::ops::RangeInclusive;

const SUPPORTED: RangeInclusive<u32> = 18..=22;

/// Checks that the LLVM in this process is the one that the passes were built for.
pub fn check_llvm_version() -> Result<(), Box<Diagnostic>> {
    let running = running_version();
    if running == Some(LLVM_VERSION) {
        return Ok(());
    }
    let name = running.map_or("16 or older".to_owned(), |major| major.to_string());
    let otherwise = match running.filter(|major| SUPPORTED.contains(major)) {
        Some(major) => {
            format!(", or build it with `cargo build --release --no-default-features --features llvm{major}`")
        }
        None => format!("; it can be built for LLVM {} to {}", SUPPORTED.start(), SUPPORTED.end()),
    };
    Err(Box::new(Diagnostic::error(
        format!("nvptx-passes was built for LLVM {LLVM_VERSION}, but is loaded into LLVM {name}"),
        format!("use it with the tools of LLVM {LLVM_VERSION}{otherwise}"),
    )))
}

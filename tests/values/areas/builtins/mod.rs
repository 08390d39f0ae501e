//! CUDA's device functions by name, and the fallbacks for cards that lack an instruction.

mod against_nvidia;
mod by_hand;
mod cases;
mod samples;

use testkit::{Source, tools};

fn include_flag() -> String {
    format!("-I{}", tools::root().join("include").display())
}

/// CUDA with the project's header in place of a toolkit.
fn bare_cuda(text: &str) -> Source {
    Source::cuda(format!("#include <nvptx_builtins.h>\n{text}"))
        .flags(["-nocudainc", "-nocudalib"])
        .flag(include_flag())
}

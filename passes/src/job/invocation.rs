//! What clang's command line says and the module does not. In any other host, nothing is known.
//!
//! The arguments are those of `clang -cc1` where the driver starts a process for the device's code, and the driver's
//! own where it does not.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let arguments: Vec<_> = env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let program = arguments.first().and_then(|path| Path::new(path).file_name()?.to_str());
    if program.is_some_and(|name| name.contains("clang") || name.contains("flang")) { arguments } else { Vec::new() }
});

fn has_any(flags: &[&str]) -> bool {
    ARGUMENTS.iter().any(|argument| flags.contains(&argument.as_str()))
}

/// The libdevice that clang links, or the toolkit that it was told to take one from.
pub fn libdevice_or_toolkit() -> Option<PathBuf> {
    let linked = ARGUMENTS.windows(2).find(|pair| pair[0] == "-mlink-builtin-bitcode" && pair[1].contains("libdevice"));
    let toolkit = || ARGUMENTS.iter().rev().find_map(|argument| argument.strip_prefix("--cuda-path="));
    linked.map(|pair| pair[1].as_str()).or_else(toolkit).map(PathBuf::from)
}

/// Whether this is CUDA without separate compilation, so that no other unit's device code joins the module.
pub fn compiles_whole_cuda_program() -> bool {
    let may_link = |argument: &String| {
        ["@", "-flto", "-foffload-lto", "-fgpu-rdc", "-fcuda-rdc"].iter().any(|start| argument.starts_with(start))
    };
    has_any(&["-fcuda-is-device", "--cuda-device-only", "--offload-device-only"]) && !ARGUMENTS.iter().any(may_link)
}

/// Under `-Werror` a warning of ours would stop a build that works without us.
pub fn takes_format_warnings() -> bool {
    !has_any(&["-Wno-format", "-Werror"])
}

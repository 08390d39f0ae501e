//! Tells the user's source from the headers that come with a compiler, so that a message points at the former.

use crate::llvm::{Frame, Location};
use std::path::Path;

const OWN_HEADERS: [&str; 2] = ["nvptx_builtins.h", "nvptx_nvcc.h"];

/// The first of these frames that is in the user's own source.
pub fn innermost(frames: &[Frame]) -> Option<usize> {
    frames.iter().position(|frame| frame.location.as_ref().is_some_and(|location| !is_in_system_header(location)))
}

fn is_in_system_header(location: &Location) -> bool {
    let path = Path::new(&location.directory).join(&location.file);
    let folders: Vec<_> = path.iter().filter_map(|part| part.to_str()).collect();
    let Some(include) = folders.iter().rposition(|&folder| folder == "include") else {
        // Rust's own library.
        return path.starts_with("/rustc");
    };
    match folders[..include] {
        [.., "usr"] | [.., "clang", _] | [.., "nvidia", _] | [.., "targets", _] | [.., "gcc", _, _] => true,
        [.., toolkit] if toolkit == "cuda" || toolkit.starts_with("cuda-1") => true,
        _ => folders.get(include + 1) == Some(&"c++") || OWN_HEADERS.iter().any(|name| path.ends_with(name)),
    }
}

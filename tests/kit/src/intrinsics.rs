//! Which intrinsics the LLVM on PATH has, for tests that run with several versions.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use crate::tools::{self, or_fail};

/// LLVM's generated headers name each intrinsic in a comment.
static INTRINSICS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let headers = or_fail(tools::run(tools::tool("llvm-config").arg("--includedir"), "")).stdout;
    let folder = Path::new(headers.trim()).join("llvm/IR");
    let read = |name| std::fs::read_to_string(folder.join(name)).expect("LLVM's headers are installed");
    let text = read("IntrinsicEnums.inc") + &read("IntrinsicsNVPTX.h");
    text.split_whitespace().filter(|word| word.starts_with("llvm.")).map(str::to_owned).collect()
});

/// Whether LLVM has an intrinsic, named with no overloaded type or with a 16-bit one.
pub fn has_intrinsic(name: &str) -> bool {
    let overloaded = name.rsplit_once('.').filter(|(_, ty)| ["f16", "bf16", "v2f16", "v2bf16"].contains(ty));
    INTRINSICS.contains(name) || overloaded.is_some_and(|(base, _)| INTRINSICS.contains(base))
}

//! What the LLVM on PATH has, for tests that run with several versions.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use crate::tools::{self, or_fail};

fn llvm_config(question: &str) -> String {
    or_fail(tools::run(tools::tool("llvm-config").arg(question), "")).stdout.trim().to_owned()
}

pub fn llvm_version() -> u32 {
    static MAJOR: LazyLock<u32> =
        LazyLock::new(|| llvm_config("--version").split('.').next().unwrap().parse().expect("it is a number"));
    *MAJOR
}

/// LLVM's generated headers name each intrinsic in a comment.
static INTRINSICS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let folder = Path::new(&llvm_config("--includedir")).join("llvm/IR");
    let read = |name| std::fs::read_to_string(folder.join(name)).expect("LLVM's headers are installed");
    let text = read("IntrinsicEnums.inc") + &read("IntrinsicsNVPTX.h");
    text.split_whitespace().filter(|word| word.starts_with("llvm.")).map(str::to_owned).collect()
});

/// Whether LLVM has an intrinsic, named with no overloaded type or with a 16-bit one.
pub fn has_intrinsic(name: &str) -> bool {
    let overloaded = name.rsplit_once('.').filter(|(_, ty)| ["f16", "bf16", "v2f16", "v2bf16"].contains(ty));
    INTRINSICS.contains(name) || overloaded.is_some_and(|(base, _)| INTRINSICS.contains(base))
}

/// Ends a test early, saying why, on an LLVM older than this.
#[macro_export]
macro_rules! needs_llvm {
    ($major:literal, $why:literal) => {
        if $crate::llvm_version() < $major {
            // Written directly, so that the test harness does not hide it.
            let note = format!("skipped before LLVM {}: {}\n", $major, $why);
            return std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
        }
    };
}

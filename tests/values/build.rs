//! Sets the conditions that a test may need. The test runner can only be told at compile time that a test is ignored.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    let llvm = (18..=22).find(|major| env::var_os(format!("CARGO_FEATURE_LLVM{major}")).is_some());
    for major in 19..=22 {
        set(&format!("since_llvm{major}"), llvm >= Some(major));
    }

    let rustc = Command::new(env::var_os("RUSTC").expect("Cargo sets it")).arg("-vV").output().expect("rustc runs");
    let rustc = String::from_utf8_lossy(&rustc.stdout);
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.tools");
    let sysroot = tools.join(format!("rust-{}", rustc.split(' ').nth(1).expect("rustc names its version")));
    println!("cargo::rustc-env=RUST_SYSROOT={}", sysroot.display());
    set("has_rust_core", sysroot.exists() && rustc.contains("LLVM version: 22."));
    // Cargo takes a path that is missing for one that has changed.
    println!("cargo::rerun-if-changed={}", if sysroot.exists() { sysroot } else { tools }.display());
}

fn set(condition: &str, holds: bool) {
    println!("cargo::rustc-check-cfg=cfg({condition})");
    if holds {
        println!("cargo::rustc-cfg={condition}");
    }
}

//! Compiles the C++ shim.

use std::{env, fs, path::Path, process::Command};

/// llvm-sys reads the same variable.
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";

fn main() {
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    let llvm_config =
        env::var_os(PREFIX_VARIABLE).map_or("llvm-config-22".into(), |at| Path::new(&at).join("bin/llvm-config"));
    let Ok(output) = Command::new(&llvm_config).arg("--includedir").output() else {
        return println!("cargo::error={llvm_config:?} was not found: install llvm-22-dev, or set {PREFIX_VARIABLE}");
    };
    let llvm_headers = String::from_utf8(output.stdout).expect("the path is UTF-8").trim().to_owned();

    let shim = env::current_dir().expect("Cargo sets the directory").join("shim");
    let mut sources: Vec<_> = fs::read_dir(&shim).expect("shim/ exists").flatten().map(|entry| entry.path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    sources.sort();
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags(["-fno-rtti", "-fno-exceptions", "-fvisibility-inlines-hidden", "-isystem", &llvm_headers])
        .define("NDEBUG", None)
        .files(sources)
        .compile("nvptxpasses_shim");

    println!("cargo::rerun-if-changed=shim");
    println!("cargo::metadata=headers={}", shim.display());
    println!("cargo::metadata=llvm_headers={llvm_headers}");
}

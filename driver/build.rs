//! Links LLVM's archives in place of libLLVM, and makes the library a program as well.

use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

/// inkwell's modules may own an execution engine, and so need its destructor.
const COMPONENTS: [&str; 6] = ["nvptx", "passes", "irreader", "linker", "bitwriter", "executionengine"];

fn main() {
    let headers = env::var("DEP_NVPTX_PASSES_SHIM_LLVM_HEADERS").expect("the passes' build script sets it");
    // Debian links the headers into each LLVM's own prefix.
    let llvm_config = Path::new(&headers).with_file_name("bin").join("llvm-config");
    let answer = Command::new(&llvm_config).args(["--link-static", "--libfiles"]).args(COMPONENTS).output();
    let Some(answer) = answer.ok().filter(|answer| answer.status.success()) else {
        return println!("cargo::error={} names no static libraries: install llvm-22-dev", llvm_config.display());
    };

    // The crates below ask for -lLLVM and -lstdc++. Cargo has the linker look here first, where a script answers for each.
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let archives = String::from_utf8_lossy(&answer.stdout);
    let write =
        |name, inputs: &str| fs::write(out.join(name), format!("GROUP({inputs})")).expect("OUT_DIR is writable");
    write("libLLVM.so", &format!("{archives} -l:libzstd.a -lz"));
    write("libstdc++.so", "-l:libstdc++.a");
    println!("cargo::rustc-link-search=native={}", out.display());

    // With the C library's start-up code in it, the dynamic loader can run the library as a worker.
    for argument in ["-l:Scrt1.o", "-Wl,--entry=_start", "-Wl,--defsym=main=nvptxcMain", "-Wl,-soname,libnvptxc.so"] {
        println!("cargo::rustc-cdylib-link-arg={argument}");
    }
    for object in cc::Build::new().file("src/old_glibc.c").compile_intermediates() {
        println!("cargo::rustc-link-arg={}", object.display());
    }
    println!("cargo::rustc-link-arg=-Wl,--no-undefined");
    println!("cargo::rerun-if-changed=src/old_glibc.c");
    println!("cargo::rerun-if-changed=build.rs");
}

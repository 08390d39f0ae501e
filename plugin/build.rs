//! Compiles the registration shim against the LLVM that the passes use.

use std::env;

fn main() {
    let headers = |key| env::var(format!("DEP_NVPTX_PASSES_SHIM_{key}")).expect("the passes' build script sets it");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags(["-fno-rtti", "-fno-exceptions", "-fvisibility-inlines-hidden", "-isystem", &headers("LLVM_HEADERS")])
        .define("NDEBUG", None)
        .include(headers("HEADERS"))
        .file("src/register.cpp")
        .compile("nvptxpasses_register");
    println!("cargo::rerun-if-changed=src/register.cpp");
}

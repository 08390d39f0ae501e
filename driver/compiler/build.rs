//! Links libLLVM, which the passes otherwise take from the tool that loads them.

fn main() {
    let headers = std::env::var("DEP_NVPTX_PASSES_SHIM_LLVM_HEADERS").expect("the passes' build script sets it");
    println!("cargo::rustc-link-search=native={headers}/../lib");
    println!("cargo::rustc-link-lib=dylib=LLVM");
    println!("cargo::rerun-if-changed=build.rs");
}

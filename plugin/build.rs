//! Compiles the host shim against the LLVM that the passes use, and links so that any LLVM can load the result.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let headers = |key| env::var(format!("DEP_NVPTX_PASSES_SHIM_{key}")).expect("the passes' build script sets it");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags(["-fno-rtti", "-fno-exceptions", "-fvisibility-inlines-hidden", "-isystem", &headers("LLVM_HEADERS")])
        .define("NDEBUG", None)
        .file("src/host.cpp")
        .compile("nvptxpasses_host");
    println!("cargo::rerun-if-changed=src/host.cpp");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libnvptxpasses.so");

    // In the wrong LLVM the plugin must get as far as saying so, although functions that it would call are missing.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,lazy");
    if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "x86_64") {
        bind_c_api_lazily(&Path::new(&headers("LLVM_HEADERS")).join("llvm-c/Core.h"));
    }
}

/// On x86-64 Rust's calls bypass the PLT, so the loader would look them all up at once. This sends them through it.
fn bind_c_api_lazily(header: &Path) {
    let header = fs::read_to_string(header).expect("LLVM's headers were found");
    let called = header.split('(').filter_map(|before| before.rsplit([' ', '*', '\n']).next());
    let is_function = |name: &&str| name.starts_with("LLVM") && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    // The shim tests whether LLVMReplaceMDNodeOperandWith is there.
    let functions: BTreeSet<_> =
        called.filter(is_function).filter(|&name| name != "LLVMReplaceMDNodeOperandWith").collect();

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let stub = |name| format!(".section .text.{name}\n.globl __wrap_{name}\n__wrap_{name}: jmp __real_{name}@PLT\n");
    let stubs = functions.iter().map(stub).collect::<String>() + ".section .note.GNU-stack\n";
    fs::write(out.join("lazy.s"), stubs).expect("OUT_DIR is writable");
    for object in cc::Build::new().file(out.join("lazy.s")).compile_intermediates() {
        println!("cargo::rustc-cdylib-link-arg={}", object.display());
    }
    let wraps = functions.iter().map(|name| format!(",--wrap={name}")).collect::<String>();
    println!("cargo::rustc-cdylib-link-arg=-Wl{wraps}");
}

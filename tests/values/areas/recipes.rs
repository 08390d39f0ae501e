//! Runs the commands of docs/recipes.md, as they are and as debug builds, and checks what each kernel computes.

mod fortran_runtime;
mod offload;
mod rust_libm;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use testkit::tools::{self, tool};
use testkit::{Backend, Program, args, host_test, ulp_distance, value_test};

const PAGE: &str = include_str!("../../../docs/recipes.md");
const RUST_SYSROOT: &str = env!("RUST_SYSROOT");

/// Has each code generator print the IR that it is given, to be verified, and keeps the cubin's PTX as `*.ptx`.
/// `$DEBUG` asks for debug information.
const PRELUDE: &str = r#"set -euo pipefail
show=-print-before=nvptx-assign-valid-global-names
ptxas() { cp ./*.s unit.ptx; command ptxas "$@"; }
llc() { command llc $show "$@"; }
flang() { command flang $DEBUG "$@"; }
rustc() { command rustc --sysroot "$RUST_SYSROOT" -Cllvm-args=$show $DEBUG "$@"; }
cargo() { command cargo --quiet --offline --config "build.rustflags=['--sysroot', '$RUST_SYSROOT']" "$@" -Cllvm-args=$show; }
zig() { ZIG_GLOBAL_CACHE_DIR=$PWD/cache ZIG_LOCAL_CACHE_DIR=$PWD/cache command zig "$@" ${DEBUG:+-fno-strip}; }
clang() { case "$*" in
    *plugin-opt*) command clang -Xlinker --plugin-opt=$show -Xlinker --plugin-opt=jobs=1 $DEBUG "$@" ;;
    *) command clang -mllvm $show -fverify-intermediate-code $DEBUG "$@" ;;
esac; }
clang++() { case "$*" in
    *cudart*) command clang++ $DEBUG "$@"; rm ./*.ptx ;;
    *) command clang++ -mllvm $show -fverify-intermediate-code $DEBUG "$@" ;;
esac; }
"#;
const IR_FOLLOWS: &str = "*** IR Dump Before";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Build {
    AsShown,
    Debug,
    DebugUnoptimised,
}

/// The first block of a language under a heading.
fn block(heading: &str, language: &str) -> &'static str {
    let (_, section) = PAGE.split_once(&format!("# {heading}\n")).expect("the page has the heading");
    let (_, rest) = section.split_once(&format!("```{language}\n")).expect("a block follows");
    rest.split_once("```").expect("the block ends").0
}

/// The toolkit, with a ptxas that leaves a copy of its input in `folder`. clang deletes its own.
fn recording_toolkit(folder: &Path) -> PathBuf {
    let (real, toolkit) = (tools::cuda_toolkit(), folder.join("toolkit"));
    fs::create_dir_all(toolkit.join("bin")).unwrap();
    for entry in [real.clone(), real.join("bin")].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap()) {
        let original = entry.unwrap().path();
        if !original.ends_with("bin") && !original.ends_with("ptxas") {
            symlink(&original, toolkit.join(original.strip_prefix(&real).unwrap())).unwrap();
        }
    }
    let script = format!(
        "#!/bin/sh\nfor word; do case $word in *.s) cp \"$word\" '{}'/unit$$.ptx;; esac; done\nexec '{}' \"$@\"\n",
        folder.display(),
        real.join("bin/ptxas").display()
    );
    fs::write(toolkit.join("bin/ptxas"), script).unwrap();
    fs::set_permissions(toolkit.join("bin/ptxas"), fs::Permissions::from_mode(0o755)).unwrap();
    toolkit
}

/// A shell as the page sets it up, in a copy of examples/.
fn shell_in(folder: &Path) -> Command {
    tools::run(tool("cp").arg("-r").arg(tools::root().join("examples/.")).arg(folder), "").unwrap();
    let mut shell = tool("bash");
    shell.current_dir(folder).env("PLUGIN", tools::plugin()).env("CUDA", recording_toolkit(folder));
    // These would override the example's own settings for Cargo.
    shell.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS").env_remove("CARGO_TARGET_DIR");
    shell
}

/// The PTX files that ptxas was given.
fn recorded_ptx(folder: &Path) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let units = files.filter(|file| file.extension().is_some_and(|extension| extension == "ptx"));
    units.map(|file| fs::read_to_string(file).unwrap()).collect()
}

/// Runs a recipe, and returns the PTX files that became the cubin.
fn follow(heading: &str, build: Build, folder: &Path) -> Vec<String> {
    let mut commands = block(heading, "sh").to_owned();
    if build != Build::AsShown {
        commands = commands.replace(" --release", "");
    }
    if build == Build::DebugUnoptimised {
        commands = commands.replace("-O2", "-O0").replace("opt-level=2", "opt-level=0 -Cdebug-assertions=no");
        commands = commands.replace("-OReleaseFast", "-ODebug");
    }
    let mut shell = shell_in(folder);
    let debug = match build {
        Build::AsShown => "",
        Build::DebugUnoptimised if heading == "ThinLTO" => "-gline-directives-only",
        _ => "-g",
    };
    shell.env("DEBUG", debug).env("RUST_SYSROOT", RUST_SYSROOT);
    let said = tools::run(shell.arg("-c").arg(format!("{PRELUDE}{commands}")), "").unwrap().stderr;
    assert!(said.starts_with(IR_FOLLOWS) && !said.contains("warning:"), "{build:?} is not silent:\n{said}");

    let mut link = tool("llvm-link");
    for (index, dump) in said.split(IR_FOLLOWS).filter(|dump| dump.contains("\ndefine ")).enumerate() {
        let module = folder.join(format!("dump{index}.ll"));
        fs::write(&module, dump.split_once("***").unwrap().1).unwrap();
        link.arg(module);
    }
    // It verifies each module, and warns of bad debug information.
    let linked = tools::run(link.arg("-S"), "").unwrap();
    assert_eq!(linked.stderr, "");
    recorded_ptx(folder)
}

/// Which lines and values a recipe's kernel gives.
struct Expected {
    under: &'static str,
    sine: fn(f64) -> f64,
}

const LIBRARY: Expected = Expected { under: "Before you start", sine: f64::sin };
const OWN: Expected = Expected { under: "Separate compilation", sine: |x| x - x * x * x / 6.0 };

impl Expected {
    fn printed(&self) -> String {
        block(self.under, "console").split_inclusive('\n').filter(|line| !line.starts_with('$')).collect()
    }

    #[track_caller]
    fn check(&self, program: &Program, context: &str) {
        let mut wave = [0.0f64; 4];
        assert_eq!(program.run("hello", wave.len(), args![&mut wave]), self.printed(), "{context}");
        for (sample, t) in wave.into_iter().zip([0.5f64, 1.0, 1.5, 2.0]) {
            let right = (-t * t / 4.0).exp() * (self.sine)(3.0 * t);
            assert!(ulp_distance(sample, right) <= 4, "{context}: wave({t}) is {sample}, not {right}");
        }
    }
}

/// `source` is the file whose lines a debug build must keep, if the front end writes any.
fn check(heading: &str, source: Option<&str>, expected: Expected, on: Backend) {
    let builds = [Build::AsShown, Build::Debug, Build::DebugUnoptimised];
    // Cargo has one debug build, which its manifest describes.
    let count = if heading == "Cargo" { 2 } else { source.map_or(1, |_| 3) };
    for build in builds.into_iter().take(count) {
        let folder = tempfile::tempdir().unwrap();
        let ptx = follow(heading, build, folder.path());
        let cubin = fs::read(folder.path().join("hello.cubin")).unwrap();
        assert!(cubin.starts_with(b"\x7fELF"));
        let program = match on {
            Backend::Host => Program::from_ptx(&ptx, on),
            Backend::Gpu => Program::from_cubin(&cubin),
        };
        if let Some(source) = source.filter(|_| build != Build::AsShown) {
            let holds = |text: &str| cubin.windows(text.len()).any(|bytes| bytes == text.as_bytes());
            assert!(holds(".debug_line") && holds(source), "{build:?} has no lines of {source}");
        }

        expected.check(&program, &format!("{build:?}"));
        if heading == "CUDA" && on == Backend::Gpu {
            let whole = tools::run(&mut Command::new(folder.path().join("hello")), "").unwrap();
            assert_eq!(whole.stdout, expected.printed());
        }
    }
}

value_test! {
    fn c(on) { check("C", Some("hello.c"), LIBRARY, on) }
    fn cpp(on) { check("C++", Some("hello.cpp"), LIBRARY, on) }
    fn opencl(on) { check("OpenCL", Some("hello.cl"), LIBRARY, on) }
    fn cuda(on) { check("CUDA", Some("hello.cu"), LIBRARY, on) }
    fn fortran(on) { check("Fortran", Some("hello.f90"), LIBRARY, on) }
    fn mlir(on) { check("MLIR", None, LIBRARY, on) }
    fn llc(on) { check("llc", None, LIBRARY, on) }
    fn no_triple(on) { check("IR with no triple", None, LIBRARY, on) }
    fn zig(on) { check("Zig", Some("hello.zig"), LIBRARY, on) }
    fn llvm_link(on) { check("llvm-link", Some("own_library.c"), OWN, on) }
    fn full_lto(on) { check("Full LTO", Some("own_library.c"), OWN, on) }
    fn thin_lto(on) { check("ThinLTO", Some("own_library.c"), OWN, on) }

    fn rust(on) needs(has_rust_core, "needs a rustc with LLVM 22, and `core` for the GPU") {
        check("Rust", Some("hello.rs"), LIBRARY, on)
    }

    fn cargo(on) needs(has_rust_core, "needs a rustc with LLVM 22, and `core` for the GPU") {
        check("Cargo", Some("lib.rs"), LIBRARY, on)
    }
}

host_test! {
    /// rustc shows only some kinds of LLVM diagnostic, and makes errors of others.
    fn rustc_fails_on_errors_alone() needs(has_rust_core, "needs a rustc with LLVM 22, and `core` for the GPU") {
        let folder = tempfile::tempdir().unwrap();
        let compile = |callee: &str, libdevice: &str| {
            let mut rustc = tool("rustc");
            rustc.current_dir(&folder).env("RUSTC_BOOTSTRAP", "1").arg("--sysroot").arg(RUST_SYSROOT);
            rustc.args("--target nvptx64-nvidia-cuda -Ctarget-cpu=sm_90 --crate-type lib --emit asm -".split(' '));
            rustc.arg(tools::path_flag("-Zllvm-plugins=", &tools::plugin())).env("NVPTX_PASSES_LIBDEVICE", libdevice);
            let source = format!(
                "#![no_std] extern \"C\" {{ fn {callee}(x: f64) -> f64; }}
                 #[no_mangle] pub unsafe fn f(x: f64) -> f64 {{ {callee}(x) }}"
            );
            tools::capture(&mut rustc, &source).unwrap()
        };
        let silent = compile("elsewhere", "");
        assert!(silent.code == Some(0) && silent.stderr.is_empty(), "{silent:?}");
        let refused = compile("erf", "/no/such/libdevice");
        assert!(refused.code == Some(1) && refused.stderr.contains("/no/such/libdevice"), "{refused:?}");
    }
}

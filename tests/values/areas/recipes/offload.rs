//! The recipes whose device code travels inside a host program.

use super::{LIBRARY, block, recorded_ptx, shell_in};
use std::fs;
use std::process::Command;
use testkit::{Backend, Program, Source, tools, value_test};

/// Runs commands that must be silent, and gives their folder.
fn build(commands: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let said = tools::run(
        shell_in(folder.path()).arg("-euc").arg(format!("{}{commands}", block("An existing CUDA build", "sh"))),
        "",
    )
    .unwrap();
    assert_eq!(said.stderr, "");
    folder
}

fn check(commands: &str, on: Backend) {
    let folder = build(commands);
    if on == Backend::Gpu {
        let printed = tools::run(&mut Command::new(folder.path().join("hello")), "").unwrap().stdout;
        return assert_eq!(printed, LIBRARY.printed());
    }
    // CMake compiles programs of its own first.
    let mut units = recorded_ptx(folder.path());
    units.retain(|ptx| ptx.contains("hello") || ptx.contains("sample"));
    LIBRARY.check(&Program::from_ptx(&units, on), commands);
}

value_test! {
    fn cmake(on) { check(block("CMake", "sh"), on) }
    fn relocatable_device_code(on) { check(block("Relocatable device code", "sh"), on) }
    fn device_lto(on) { check(block("Device LTO", "sh"), on) }

    fn device_lto_with_the_plugin_at_the_link(on) {
        check(&block("Device LTO", "sh").replace("--offload-link", r#"--offload-link -Xoffload-linker --plugin-opt=-load-pass-plugin="$PLUGIN""#), on)
    }
}

/// The runtime that starts a target region is not to be had, so a kernel in C calls the region's math.
#[test]
fn openmp() {
    let empty_runtime = "clang --target=nvptx64-nvidia-cuda -c -emit-llvm -x c /dev/null -o libomptarget-nvptx.bc";
    let folder = build(&format!("{empty_runtime}\nexport LIBRARY_PATH=$PWD\n{}", block("OpenMP", "sh")));
    let mut units = recorded_ptx(folder.path());
    assert!(units[0].contains("__nvptx_cold_sin"), "the math is not the plugin's:\n{}", units[0]);
    let runtime = "int __kmpc_target_init(void *, void *) { __builtin_trap(); }
        int __kmpc_global_thread_num(void *) { __builtin_trap(); }
        void __kmpc_target_deinit(void) { __builtin_trap(); }
        void __kmpc_parallel_60(void *, int, int, int, int, void *, void *, void *, long, int) { __builtin_trap(); }
        void __kmpc_for_static_init_8u(void *, int, int, void *, void *, void *, void *, long, long) { __builtin_trap(); }
        void __kmpc_for_static_fini(void *, int) { __builtin_trap(); }";
    let kernel = fs::read_to_string(folder.path().join("launch_sample.c")).unwrap();
    units.push(Source::c(kernel + runtime).lower().ptx);
    LIBRARY.check(&Program::from_ptx(&units, Backend::Host), "OpenMP");
}

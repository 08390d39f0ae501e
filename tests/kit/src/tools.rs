//! Finds and runs the compilers. LLVM and ptxas come from PATH, which `scripts/env.sh` sets.

use std::ffi::OsString;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use nvptx_compiler::{Compiled, Settings, Target};

/// The repository's top folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the kit is inside the workspace")
}

/// `target/debug` or `target/release`, whichever holds the running binary.
pub fn profile_folder() -> PathBuf {
    let binary = env::current_exe().expect("the running binary has a path");
    let folder = binary.ancestors().skip(1).find(|folder| !folder.ends_with("deps") && !folder.ends_with("examples"));
    folder.expect("the running binary is in a folder").to_owned()
}

/// `NVPTX_PASSES_PLUGIN`, or else the plugin of the running binary's own profile.
pub fn plugin() -> PathBuf {
    env::var_os("NVPTX_PASSES_PLUGIN").map_or_else(|| profile_folder().join("libnvptxpasses.so"), PathBuf::from)
}

/// The CUDA 13 toolkit: nvcc, its ptxas and the headers.
pub fn cuda_toolkit() -> PathBuf {
    root().join(".tools/cuda13/nvidia/cu13")
}

/// A program on PATH.
pub fn tool(name: &str) -> Command {
    let path = which::which(name);
    Command::new(
        path.unwrap_or_else(|_| panic!("{name} is not on PATH: run scripts/setup.sh and source scripts/env.sh")),
    )
}

/// `prefix` and `path` as one argument.
pub fn path_flag(prefix: &str, path: &Path) -> OsString {
    OsString::from_iter([prefix.as_ref(), path.as_os_str()])
}

/// opt with the plugin loaded.
pub fn opt() -> Command {
    let mut opt = tool("opt");
    opt.arg(path_flag("-load-pass-plugin=", &plugin()));
    opt
}

/// The flags that load the plugin into clang, early enough for `-mllvm` to know its options.
pub fn clang_plugin_flags() -> [OsString; 2] {
    ["-fplugin=", "-fpass-plugin="].map(|flag| path_flag(flag, &plugin()))
}

/// clang in CUDA mode with NVIDIA's headers, for the device only and without the plugin.
pub fn clang_cuda(target: Target) -> Command {
    let mut clang = tool("clang");
    clang.args(["-x", "cuda", "--cuda-device-only", "--no-offload-new-driver", "--no-cuda-version-check"]);
    clang.arg(path_flag("-idirafter", &root().join("tests/kit/include")));
    clang.arg("-Wno-unknown-cuda-version").arg(path_flag("--cuda-path=", &cuda_toolkit()));
    clang.arg(format!("--cuda-gpu-arch={}", target.sm)).arg(format!("--cuda-feature=+ptx{}", target.ptx.0));
    clang
}

pub fn nvcc() -> Command {
    Command::new(cuda_toolkit().join("bin/nvcc"))
}

/// The driver's output and its diagnostics; the IR must be accepted.
pub fn compile_ir(ir: &[u8], settings: &Settings) -> Result<(String, String)> {
    let Compiled { output, diagnostics, .. } = nvptx_compiler::compile(ir, settings);
    let diagnostics: String = diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect();
    Ok((output.map_err(|refusal| anyhow!("{refusal:?}: {diagnostics}"))?, diagnostics))
}

/// The ptxas on PATH, or CUDA 11's for the cards that CUDA 12 dropped.
fn ptxas(target: Target) -> Command {
    let mut ptxas = match target.sm.number {
        ..50 => Command::new(root().join(".tools/cuda11/nvidia/cuda_nvcc/bin/ptxas")),
        _ => tool("ptxas"),
    };
    ptxas.arg(format!("-arch={}", target.sm));
    ptxas
}

/// Assembles PTX into a cubin.
pub fn assemble(ptx: &str, target: Target) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("module.ptx"), folder.path().join("module.cubin"));
    fs::write(&input, ptx)?;
    run(ptxas(target).arg(&input).arg("-o").arg(&output), "")?;
    Ok(fs::read(output)?)
}

/// What a tool wrote, and its exit code, which is `None` if a signal ended it.
#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command on `input`, whatever its exit code.
pub fn capture(command: &mut Command, input: &str) -> Result<Output> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let output = command.env("LLVM_DISABLE_SYMBOLIZATION", "1").stdin(stdin).output();
    let output = output.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(Output { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) })
}

/// Runs a command on `input`; it must succeed.
pub fn run(command: &mut Command, input: &str) -> Result<Output> {
    let output = capture(command, input)?;
    ensure!(output.code == Some(0), "{command:?} failed:\n{}", output.stderr);
    Ok(output)
}

/// Fails the test with the whole of a tool's message.
#[track_caller]
pub(crate) fn or_fail<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error:#}"),
    }
}

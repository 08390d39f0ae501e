//! The host back end: lowered IR becomes an x86 shared library, which the model in `testkit/model` loads and runs.

mod retarget;

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, bail};

use crate::Fault;
use crate::tools::{self, or_fail};

/// Has fused multiply-add, as the GPU does, and no bfloat instructions, which flush subnormals.
const CPU: &str = "x86-64-v3";

/// Whichever LLVM is under test, the model and the host's runtime library are the same.
const CLANG: &str = "clang-22";

static MODEL: LazyLock<PathBuf> = LazyLock::new(|| or_fail(build_model()));

/// Compiles the model once for each state of its sources, however many test processes ask.
fn build_model() -> Result<PathBuf> {
    let folder = fs::read_dir(tools::root().join("testkit/model"))?;
    let mut files = folder.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    let mut hasher = DefaultHasher::new();
    for file in &files {
        fs::read(file)?.hash(&mut hasher);
    }
    let model = tools::profile_folder().join(format!("gpu-model-{:016x}", hasher.finish()));

    let lock = File::create(tools::profile_folder().join("gpu-model.lock"))?;
    lock.lock()?;
    if !model.exists() {
        let mut clang = tools::tool(CLANG);
        clang.args(["-std=gnu23", "-D_GNU_SOURCE", "-O1", "-Wall", "-Werror", "-ffp-model=strict", "-fno-math-errno"]);
        clang.arg(format!("-march={CPU}")).args(["-rdynamic", "--rtlib=compiler-rt"]);
        clang.args(files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "c")));
        let partial = model.with_extension("partial");
        tools::run(clang.args(["-lm", "-o"]).arg(&partial), "")?;
        fs::rename(partial, &model)?;
    }
    Ok(model)
}

pub fn compile(ir: &str, library: &Path) -> Result<()> {
    let object = library.with_extension("o");
    // LLVM 21's x86 back end gets some half arithmetic wrong.
    let mut llc = tools::tool(if crate::llvm_version() == 21 { "llc-22" } else { "llc" });
    llc.args(["-mtriple=x86_64-linux-gnu", "-O1", "-relocation-model=pic", "-filetype=obj"]);
    tools::run(llc.arg(format!("-mcpu={CPU}")).arg("-o").arg(&object), &retarget::to_host(ir))?;
    // -Bsymbolic: a function that the module defines is its own, even if the C library has one of that name.
    let mut clang = tools::tool(CLANG);
    clang.args(["-shared", "-Wl,-Bsymbolic", "--rtlib=compiler-rt"]).arg(&object);
    tools::run(clang.args(["-lm", "-o"]).arg(library), "")?;
    Ok(())
}

pub fn launch(words: &[String]) -> Result<Result<String, Fault>> {
    let output = Command::new(&*MODEL).args(words).output()?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    match output.status.code() {
        Some(0) => Ok(Ok(printed)),
        Some(_) => bail!("{printed}"),
        None => Ok(Err(Fault { printed, reason: output.status.to_string() })),
    }
}

/// The functions that the model would need, and lacks, to run all of this IR.
pub fn not_modelled(ir: &str) -> Vec<String> {
    let symbols = or_fail(tools::run(tools::tool("nm").args(["--dynamic", "--just-symbols"]).arg(&*MODEL), "")).stdout;
    let host = retarget::to_host(ir);
    let for_model = |word: &&str| word.starts_with("nvvm_") || word.starts_with("asm_");
    let declared = host.lines().filter_map(|line| line.strip_prefix("declare ")?.split(['@', '(']).find(for_model));
    declared.filter(|&name| !symbols.lines().any(|symbol| symbol == name)).map(str::to_owned).collect()
}

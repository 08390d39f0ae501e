//! Finds the compilers, the toolkit and the card, and gives each build its command line.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::options::Options;

pub const NVCC: &str = "nvcc";
pub const STOCK_CLANG: &str = "clang";

pub struct Compiler {
    pub name: String,
    /// The program and its flags.
    pub command: Vec<String>,
    /// Flags that must follow the sources.
    pub libraries: Vec<String>,
}

pub struct Toolchain {
    /// In the order nvcc, stock clang, the plugin, named builds.
    pub compilers: Vec<Compiler>,
    pub toolkit: PathBuf,
    pub sm: String,
}

impl Toolchain {
    pub fn find(options: &Options) -> Result<Self> {
        let named: BTreeSet<_> = options.with.iter().chain(&options.with_plugin).map(|(name, _)| &**name).collect();
        let usual = [NVCC, STOCK_CLANG, "plugin"];
        if let Some(name) = options.builds.iter().find(|name| !usual.contains(&&***name) && !named.contains(&***name)) {
            bail!("--builds: {name} is not nvcc, clang, plugin or a named build");
        }
        let nvcc = || find_program(&options.nvcc, "--nvcc");
        let clang_flags = split(&options.clang_flags)?;
        let toolkit = match clang_flags.iter().rev().find_map(|flag| flag.strip_prefix("--cuda-path=")) {
            Some(folder) => path::absolute(folder)?,
            None => nvcc()?.canonicalize()?.ancestors().nth(2).context("nvcc is not in a toolkit")?.to_owned(),
        };
        let sm = options.sm.clone().map_or_else(card_sm, Ok)?;
        let sm = format!("sm_{}", sm.trim_start_matches("sm_"));
        let library_flags = || library_folders(&toolkit).map(|folder| flag("-L", &folder));

        let mut compilers = Vec::new();
        for name in usual.into_iter().filter(|name| options.builds.iter().any(|build| build == name)).chain(named) {
            let mut libraries = library_flags().to_vec();
            let mut command;
            if name == NVCC {
                command = vec![flag("", &nvcc()?), "-O3".into(), format!("-arch={sm}"), "-Xptxas=-v".into()];
                command.extend(split(&options.nvcc_flags)?);
            } else {
                command = vec![flag("", &find_program(&options.clang, "--clang")?), format!("--offload-arch={sm}")];
                command.extend(CLANG_FLAGS.map(String::from));
                command.extend(clang_flags.iter().cloned());
                command.push(flag("--cuda-path=", &toolkit));
                // nvcc gives these to every source, plain C++ included.
                command.extend(["include", "include/cccl"].map(|folder| flag("-idirafter", &toolkit.join(folder))));
                if name != STOCK_CLANG {
                    command.extend(plugin_flags(options, name)?);
                }
                libraries.extend(["-lcudart_static", "-ldl", "-lrt", "-lpthread"].map(String::from));
            }
            compilers.push(Compiler { name: name.into(), command, libraries });
        }
        Ok(Self { compilers, toolkit, sm })
    }
}

const CLANG_FLAGS: [&str; 6] =
    ["--driver-mode=g++", "-O3", "-Xcuda-ptxas", "-v", "-Wno-unknown-cuda-version", "-Qunused-arguments"];

fn plugin_flags(options: &Options, build: &str) -> Result<Vec<String>> {
    let own = options.with_plugin.iter().rfind(|(name, _)| name == build).map(|(_, file)| Path::new(file));
    let plugin = find_file(own.or(options.plugin.as_deref()), "libnvptxpasses.so")?;
    let mut flags = vec![flag("-fplugin=", &plugin), flag("-fpass-plugin=", &plugin)];
    let parameters: Vec<_> = options.with.iter().filter(|(name, _)| name == build).map(|(_, text)| &**text).collect();
    if !parameters.is_empty() {
        flags.extend(["-mllvm".into(), format!("-nvptx-passes={}", parameters.join(";"))]);
    }
    Ok(flags)
}

pub fn flag(prefix: &str, path: &Path) -> String {
    format!("{prefix}{}", path.display())
}

fn split(texts: &[String]) -> Result<Vec<String>> {
    let words = texts.iter().map(|text| shlex::split(text).with_context(|| format!("a quote is left open in {text}")));
    Ok(words.collect::<Result<Vec<_>>>()?.concat())
}

/// An installed toolkit has the first, and NVIDIA's wheels the second.
pub fn library_folders(toolkit: &Path) -> [PathBuf; 2] {
    ["lib64", "lib"].map(|folder| toolkit.join(folder))
}

/// The value of a variable such as PATH, with further folders at its end.
pub fn extended_path(variable: &str, folders: &[PathBuf]) -> Result<OsString> {
    let old = env::var_os(variable).unwrap_or_default();
    let old = env::split_paths(&old).filter(|folder| !folder.as_os_str().is_empty());
    Ok(env::join_paths(old.chain(folders.iter().cloned()))?)
}

fn find_program(name: &Path, option: &str) -> Result<PathBuf> {
    let found =
        which::which(name).ok().with_context(|| format!("cannot find {}; give it with {option}", name.display()));
    Ok(path::absolute(found?)?)
}

/// The file given, or else the one of that name beside this program.
pub fn find_file(given: Option<&Path>, name: &str) -> Result<PathBuf> {
    let file = given.map_or_else(|| Ok(env::current_exe()?.with_file_name(name)), path::absolute)?;
    ensure!(file.is_file(), "there is no file {}", file.display());
    Ok(file)
}

fn card_sm() -> Result<String> {
    let output = Command::new("nvidia-smi").args(["--query-gpu=compute_cap", "--format=csv,noheader"]).output();
    let text = output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let sm = text.lines().next().and_then(|line| line.trim().replace('.', "").parse::<u32>().ok());
    Ok(sm.context("nvidia-smi finds no GPU; to build without one, give --build-only and --sm")?.to_string())
}

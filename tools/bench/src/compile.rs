//! Compiles each source file with each compiler. One ptxas assembles them all, so only the PTX differs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use testkit::{Target, tools};

use crate::kernel::Kernel;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Compiler {
    Nvcc,
    Clang,
    Plugin,
    NvccFast,
    ClangFast,
    PluginFast,
}

impl Compiler {
    /// nvcc comes first: the others are checked against it.
    pub const ALL: [Self; 6] =
        [Self::Nvcc, Self::Clang, Self::Plugin, Self::NvccFast, Self::ClangFast, Self::PluginFast];

    pub fn name(self) -> &'static str {
        match self {
            Self::Nvcc => "nvcc",
            Self::Clang => "clang",
            Self::Plugin => "plugin",
            Self::NvccFast => "nvcc-fast",
            Self::ClangFast => "clang-fast",
            Self::PluginFast => "plugin-fast",
        }
    }

    pub fn is_fast_math(self) -> bool {
        matches!(self, Self::NvccFast | Self::ClangFast | Self::PluginFast)
    }

    pub fn has_plugin(self) -> bool {
        matches!(self, Self::Plugin | Self::PluginFast)
    }

    fn to_ptx(self, target: Target) -> Command {
        let mut command;
        if matches!(self, Self::Nvcc | Self::NvccFast) {
            command = tools::nvcc();
            command.args(["-O3", "-ptx"]).arg(format!("-arch={}", target.sm));
            command.args(self.is_fast_math().then_some("--use_fast_math"));
        } else {
            command = tools::clang_cuda(target);
            // The one that nvcc and stock clang link.
            command.env("NVPTX_PASSES_LIBDEVICE", tools::cuda_toolkit());
            command.args(["-O3", "-S"]).args(self.is_fast_math().then_some("-ffast-math"));
            command.args(self.has_plugin().then(|| tools::path_flag("-fpass-plugin=", &tools::plugin())));
        }
        command
    }
}

pub struct Build {
    pub folder: PathBuf,
    pub target: Target,
    pub compilers: Vec<Compiler>,
}

impl Build {
    pub fn cubin(&self, source: &Path, compiler: Compiler) -> PathBuf {
        let name = source.file_name().unwrap_or_default();
        self.folder.join(name).with_extension(format!("{}.cubin", compiler.name()))
    }

    pub fn compile(&self, kernels: &[Kernel]) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let sources: BTreeSet<_> = kernels.iter().map(|kernel| &kernel.file).collect();
        let jobs = sources.iter().flat_map(|source| self.compilers.iter().map(move |&compiler| (source, compiler)));
        testkit::map_on_every_core(jobs, |(source, compiler)| self.compile_one(source, compiler)).into_iter().collect()
    }

    fn compile_one(&self, source: &Path, compiler: Compiler) -> Result<()> {
        let cubin = self.cubin(source, compiler);
        let ptx = cubin.with_extension("ptx");
        eprint!("{}", tools::run(compiler.to_ptx(self.target).arg(source).arg("-o").arg(&ptx), "")?.stderr);
        let mut ptxas = Command::new(tools::cuda_toolkit().join("bin/ptxas"));
        tools::run(ptxas.arg(format!("-arch={}", self.target.sm)).arg(ptx).arg("-o").arg(cubin), "")?;
        Ok(())
    }
}

//! Launches kernels on either back end.

use std::fs;

use anyhow::Result;
use ptx_interpreter::{Approximations, Module, Options};
use tempfile::NamedTempFile;

use crate::tools::{self, or_fail};
use crate::{Arg, Fault, Footprint, Grid, gpu, resident};

/// Where a test's kernels run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// On the CPU, in `ptx-interpreter`.
    Host,
    /// On the GPU, whose driver compiles the PTX.
    Gpu,
}

/// Code that is ready to run. Each launch starts from fresh global variables.
pub struct Program {
    pub ptx: String,
    pub diagnostics: String,
    code: Code,
}

enum Code {
    Host(Box<Module>, Options),
    /// PTX or a cubin.
    Gpu(NamedTempFile),
    Resident(gpu_runner::Module<'static>),
}

impl Code {
    fn for_gpu(bytes: &[u8]) -> Result<Self> {
        let file = NamedTempFile::new()?;
        fs::write(&file, bytes)?;
        Ok(Code::Gpu(file))
    }
}

impl Program {
    /// PTX as it is, which ptxas has not checked. Only the host can link several files.
    #[track_caller]
    pub fn from_ptx(files: &[impl AsRef<str>], backend: Backend) -> Self {
        let ptx: String = files.iter().map(AsRef::as_ref).collect();
        let code = match backend {
            Backend::Host => Module::load(files).map(|module| Code::Host(Box::new(module), Options::default())),
            Backend::Gpu => Code::for_gpu(ptx.as_bytes()),
        };
        Self { ptx, diagnostics: String::new(), code: or_fail(code) }
    }

    /// CUDA as nvcc compiles it for sm_90, to compare with on the GPU.
    #[track_caller]
    pub fn from_nvcc(source: &str, flags: &[&str]) -> Self {
        let compile = || {
            let folder = tempfile::tempdir()?;
            let (input, output) = (folder.path().join("source.cu"), folder.path().join("module.ptx"));
            fs::write(&input, source)?;
            tools::run(tools::nvcc().args(["-arch=sm_90", "-ptx"]).args(flags).arg(&input).arg("-o").arg(&output), "")?;
            Ok(fs::read_to_string(output)?)
        };
        Self::from_ptx(&[or_fail(compile())], Backend::Gpu)
    }

    /// A finished cubin, for the GPU.
    #[track_caller]
    pub fn from_cubin(cubin: &[u8]) -> Self {
        Self { ptx: String::new(), diagnostics: String::new(), code: or_fail(Code::for_gpu(cubin)) }
    }

    /// On the host, makes approximate instructions err as far as the PTX ISA allows. The seed picks, for each operand,
    /// the side that they err on; call this again to try another. On the GPU it does nothing.
    #[must_use]
    pub fn with_worst_approximations(mut self, seed: u64) -> Self {
        if let Code::Host(_, options) = &mut self.code {
            options.approximations = Approximations::Worst { seed };
        }
        self
    }

    /// On the GPU, loads the code once and launches it from this process, which is far quicker. But global variables
    /// keep their values, what is printed is not captured, and a fault fails every later launch of a resident program.
    #[must_use]
    #[track_caller]
    pub fn resident(mut self) -> Self {
        if let Code::Gpu(file) = &self.code {
            self.code = Code::Resident(or_fail(resident::load(file.path())));
        }
        self
    }

    /// Runs a kernel on a number of threads or a [`Grid`], fills the `&mut` arguments, and returns what it printed.
    #[track_caller]
    pub fn run(&self, kernel: &str, grid: impl Into<Grid>, args: &mut [Arg]) -> String {
        match self.try_run(kernel, grid, args) {
            Ok(printed) => printed,
            Err(Fault { printed, reason }) => panic!("{kernel} failed: {reason}\n{printed}"),
        }
    }

    /// The same, for a kernel that may fault.
    #[track_caller]
    pub fn try_run(&self, kernel: &str, grid: impl Into<Grid>, args: &mut [Arg]) -> Result<String, Fault> {
        or_fail(match &self.code {
            Code::Host(module, options) => module.run(kernel, grid.into(), args, *options),
            Code::Gpu(file) => gpu::launch(file.path(), kernel, grid.into(), args),
            Code::Resident(module) => resident::launch(module, kernel, grid.into(), args),
        })
    }

    /// Runs a kernel on the host, and gives the bytes of its buffers that it used.
    #[track_caller]
    pub fn trace(&self, kernel: &str, grid: impl Into<Grid>, args: &mut [Arg]) -> Result<Footprint, Fault> {
        let Code::Host(module, options) = &self.code else { panic!("only the host can trace a launch") };
        or_fail(module.trace(kernel, grid.into(), args, *options))
    }
}

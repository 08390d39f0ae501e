//! Launches kernels on either back end. They run in another process, so a fault ends one launch, not every test.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use crate::tools::{self, or_fail};
use crate::{Arg, Grid, Lowered, gpu, host};

/// Where a test's kernels run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// On the CPU, against the model in `testkit/model`. The PTX must also pass ptxas.
    Host,
    /// On the GPU, whose driver compiles the PTX.
    Gpu,
}

/// A launch that trapped, failed an assertion or touched bad memory.
#[derive(Debug)]
pub struct Fault {
    /// What it printed first, an assertion's message included.
    pub printed: String,
    pub reason: String,
}

/// Lowered code that is ready to run. Each launch starts from fresh global variables.
pub struct Program {
    pub ir: String,
    pub ptx: String,
    pub diagnostics: String,
    backend: Backend,
    module: PathBuf,
    folder: TempDir,
}

impl Program {
    pub(crate) fn new(lowered: Lowered, backend: Backend) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let module = folder.path().join("module");
        let ptx = lowered.ptx();
        match backend {
            Backend::Host => {
                tools::assemble(&ptx, &lowered.target)?;
                host::compile(&lowered.ir, &module)?;
            }
            Backend::Gpu => fs::write(&module, &ptx)?,
        }
        Ok(Self { ir: lowered.ir, ptx, diagnostics: lowered.diagnostics, backend, module, folder })
    }

    /// CUDA as nvcc compiles it for sm_90, to compare with on the GPU.
    #[track_caller]
    pub fn from_nvcc(source: &str, flags: &[&str]) -> Self {
        let compile = || {
            let folder = tempfile::tempdir()?;
            let (input, module) = (folder.path().join("source.cu"), folder.path().join("module"));
            fs::write(&input, source)?;
            tools::run(tools::nvcc().args(["-arch=sm_90", "-ptx"]).args(flags).arg(&input).arg("-o").arg(&module), "")?;
            let ptx = fs::read_to_string(&module)?;
            Ok(Self { ir: String::new(), ptx, diagnostics: String::new(), backend: Backend::Gpu, module, folder })
        };
        or_fail(compile())
    }

    /// A finished cubin, for the GPU.
    #[track_caller]
    pub fn from_cubin(cubin: &[u8]) -> Self {
        let store = || {
            let folder = tempfile::tempdir()?;
            let (module, [ir, ptx, diagnostics]) = (folder.path().join("module"), Default::default());
            fs::write(&module, cubin)?;
            Ok(Self { ir, ptx, diagnostics, backend: Backend::Gpu, module, folder })
        };
        or_fail(store())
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
        or_fail(self.launch(kernel, grid.into(), args))
    }

    fn launch(&self, kernel: &str, grid: Grid, args: &mut [Arg]) -> Result<Result<String, Fault>> {
        let buffers = tempfile::tempdir_in(&self.folder)?;
        let file = |index: usize| buffers.path().join(index.to_string());
        let sizes = |[x, y, z]: [u32; 3]| format!("{x},{y},{z}");

        // The model's launcher takes the same words as gpu-run.
        let mut words = vec![self.module.display().to_string(), kernel.to_owned()];
        words.extend([format!("--blocks={}", sizes(grid.blocks)), format!("--threads={}", sizes(grid.threads))]);
        for (index, arg) in args.iter().enumerate() {
            let buffer = |bytes: &[u8]| fs::write(file(index), bytes).map(|()| format!("@{}", file(index).display()));
            words.push(match arg {
                Arg::Scalar(bytes) => format!("hex:{}", hex::encode(bytes)),
                Arg::Input(bytes) => buffer(bytes)?,
                Arg::Output(bytes) => buffer(bytes)?,
            });
        }

        let outcome = match self.backend {
            Backend::Host => host::launch(&words)?,
            Backend::Gpu => gpu::launch(&words)?,
        };
        for (index, arg) in args.iter_mut().enumerate() {
            if let Arg::Output(bytes) = arg {
                bytes.copy_from_slice(&fs::read(file(index))?);
            }
        }
        Ok(outcome)
    }
}

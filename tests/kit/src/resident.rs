//! The GPU back end for tests that launch thousands of times: modules that stay loaded in the test's own process.

use std::fs;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use anyhow::{Result, anyhow, ensure};
use gpu_runner::{Gpu, Module};

use crate::{Arg, Fault, Grid};

static GPU: LazyLock<Result<Gpu>> = LazyLock::new(Gpu::open);
/// Launches take turns, so that a fault is blamed on the kernel that made it.
static HAS_FAULTED: Mutex<bool> = Mutex::new(false);

pub fn load(module: &Path) -> Result<Module<'static>> {
    GPU.as_ref().map_err(|error| anyhow!("{error:#}"))?.load(&fs::read(module)?)
}

pub fn launch(module: &Module, kernel: &str, grid: Grid, args: &mut [Arg]) -> Result<Result<String, Fault>> {
    let mut has_faulted = HAS_FAULTED.lock().expect("nothing panics during a launch");
    ensure!(!*has_faulted, "an earlier kernel's fault has spoilt the GPU's context");
    match module.run(kernel, grid, args) {
        Ok(()) => Ok(Ok(String::new())),
        Err(error) if error.to_string() == "the kernel failed" => {
            *has_faulted = true;
            Ok(Err(Fault { printed: String::new(), reason: format!("{error:#}") }))
        }
        Err(error) => Err(error),
    }
}

//! The log that `compare` reads: one event a line.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::cuda::Kernel;

static LOG: OnceLock<File> = OnceLock::new();

pub enum Event {
    Kernel(Kernel),
    /// Another program has the GPU.
    Waiting,
    Waited(Duration),
    CudaError(i32),
    BudgetSpent,
    Hang,
    /// The timer itself cannot work.
    Failure(String),
}

pub fn open(path: &Path) -> Result<()> {
    let file = File::options().create(true).append(true).open(path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    LOG.get_or_init(|| file);
    Ok(())
}

pub fn write(event: Event) {
    let line = match event {
        Event::Kernel(Kernel { start, nanoseconds, registers, blocks, threads, symbol }) => {
            format!("kernel {start} {nanoseconds} {registers} {blocks} {threads} {symbol}\n")
        }
        Event::Waiting => "waiting\n".into(),
        Event::Waited(time) => format!("waited {}\n", time.as_nanos()),
        Event::CudaError(code) => format!("error {code}\n"),
        Event::BudgetSpent => "budget\n".into(),
        Event::Hang => "hang\n".into(),
        Event::Failure(message) => format!("failure {message}\n"),
    };
    if let Some(mut log) = LOG.get() {
        // One write, so that threads do not mix their lines. A full disk must not bring the program down.
        let _ = log.write_all(line.as_bytes());
    }
}

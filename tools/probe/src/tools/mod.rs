//! The programs under measurement.

pub mod back_end;
pub mod back_end_server;
pub mod llvm;
pub mod ptxas;

use anyhow::{Context, Result, ensure};
use std::process::Command;

/// Runs a command that must succeed and returns all that it printed.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "{command:?} failed: {text}");
    Ok(text)
}

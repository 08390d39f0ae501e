//! Runs PTX on the CPU, for tests that have no GPU. See docs/testing.md.
//!
//! ```text
//! let module = Module::load(&[ptx])?;
//! let printed = module.run("scale", Grid::from(1024), args![&input, &mut output, 2.0f32], Options::default())?;
//! ```
//!
//! Loading parses the text (`syntax`), fuses what ptxas may fuse (`contract`), gives symbols their addresses (`link`)
//! and turns each instruction into a closure (`decode`, `instructions`). The `scheduler` then runs each closure once
//! for all the lanes of a warp that are at it. The text must be what ptxas accepts; few of its rules are checked here.

mod code;
mod contract;
mod decode;
mod driver;
mod footprint;
mod images;
mod instructions;
mod lanes;
mod link;
mod memory;
mod real;
mod scheduler;
mod syntax;
mod types;

use std::time::Duration;

use anyhow::{Context, Result};
use gpu_runner::{Arg, Grid};

pub use footprint::Footprint;

/// Decoded PTX. Each launch starts from fresh variables.
pub struct Module {
    functions: Vec<code::Function>,
    /// Every number that an instruction names, once for each lane.
    constants: Vec<lanes::Row>,
    memory: memory::Memory,
    /// Where dynamic shared memory starts, if the code names it.
    dynamic_shared: Option<u64>,
    /// For quoting an instruction that faults.
    texts: Vec<String>,
}

/// A launch that trapped, failed an assertion or touched bad memory.
#[derive(Debug)]
pub struct Fault {
    /// What it printed first, an assertion's message included.
    pub printed: String,
    pub reason: String,
}

/// How far `ex2.approx` and its kin are from the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approximations {
    /// About as far as on a card, though with other bits.
    Typical,
    /// As far as the PTX ISA allows, to the side that a hash of the seed and the operands picks.
    Worst { seed: u64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub approximations: Approximations,
    /// A launch that takes longer is taken to loop for ever.
    pub time_limit: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { approximations: Approximations::Typical, time_limit: Duration::from_secs(120) }
    }
}

impl Module {
    /// Loads one PTX file, or several that are linked together. An instruction that is not modelled is an error.
    pub fn load(texts: &[impl AsRef<str>]) -> Result<Self> {
        let units = texts.iter().map(|text| syntax::parse(text.as_ref()));
        let mut units = units.collect::<Result<Vec<_>>>().context("the interpreter cannot read the PTX")?;
        units.iter_mut().flat_map(|unit| &mut unit.functions).for_each(contract::fuse);
        let (symbols, memory, dynamic_shared) = link::link(&units)?;
        let mut constants = decode::Constants::default();
        let mut functions = Vec::new();
        for (index, unit) in units.iter().enumerate() {
            for function in &unit.functions {
                functions.push(decode::function(function, index, &symbols[index], &mut constants)?);
            }
        }
        let texts = texts.iter().map(|text| text.as_ref().to_owned()).collect();
        Ok(Self { functions, constants: constants.into_rows(), memory, dynamic_shared, texts })
    }

    /// Runs a kernel, fills the outputs, and gives what it printed.
    ///
    /// The outer error is a launch that cannot start or that never ends.
    pub fn run(&self, kernel: &str, grid: Grid, args: &mut [Arg], options: Options) -> Result<Result<String, Fault>> {
        scheduler::launch(self, kernel, grid, args, options, None)
    }

    /// The same, but it gives the bytes that the kernel used.
    pub fn trace(
        &self,
        kernel: &str,
        grid: Grid,
        args: &mut [Arg],
        options: Options,
    ) -> Result<Result<Footprint, Fault>> {
        let mut recorder = footprint::Recorder::default();
        let outcome = scheduler::launch(self, kernel, grid, args, options, Some(&mut recorder))?;
        Ok(outcome.map(|_| recorder.footprint))
    }
}

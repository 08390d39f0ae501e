//! Runs one kernel as each compiler built it, checks it against nvcc's, and times it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;

use anyhow::{Context, Result};
use gpu_runner::{Gpu, Grid, args};
use rustix::stdio::dup2_stdout;

use crate::compile::{Build, Compiler};
use crate::kernel::Kernel;

const SAMPLES: usize = 9;

pub struct Row<'a> {
    pub kernel: &'a Kernel,
    pub milliseconds: BTreeMap<Compiler, f64>,
    /// How far each compiler's output is from nvcc's.
    pub differences: BTreeMap<Compiler, f64>,
    pub faults: Vec<String>,
}

impl Row<'_> {
    /// How many times faster `compiler`'s code is than `baseline`'s, if both were built.
    pub fn ratio(&self, baseline: Compiler, compiler: Compiler) -> Option<f64> {
        Some(self.milliseconds.get(&baseline)? / self.milliseconds.get(&compiler)?)
    }

    /// The plugin against the faster of nvcc and stock clang.
    pub fn speedup(&self) -> f64 {
        self.milliseconds[&Compiler::Nvcc].min(self.milliseconds[&Compiler::Clang])
            / self.milliseconds[&Compiler::Plugin]
    }

    /// The same with fast math, against those of the two whose result is right.
    pub fn fast_math_speedup(&self) -> Option<f64> {
        let peers = [Compiler::NvccFast, Compiler::ClangFast].into_iter();
        peers.filter_map(|peer| self.ratio(peer, Compiler::PluginFast)).reduce(f64::min)
    }
}

struct Outcome {
    output: Vec<u8>,
    /// Sorted, because threads print in no fixed order.
    lines: Vec<String>,
    milliseconds: f32,
}

/// Runs `action` with standard output sent to a file, and returns what was written.
fn capturing<T>(action: impl FnOnce() -> Result<T>) -> Result<(T, String)> {
    let (mut file, original) = (tempfile::tempfile()?, io::stdout().as_fd().try_clone_to_owned()?);
    dup2_stdout(&file)?;
    let result = action();
    dup2_stdout(original)?;
    let mut printed = String::new();
    file.rewind()?;
    file.read_to_string(&mut printed)?;
    Ok((result?, printed))
}

fn run(gpu: &Gpu, cubin: &[u8], kernel: &Kernel, input: &[u8]) -> Result<Outcome> {
    let module = gpu.load(cubin)?;
    let grid = Grid::from(kernel.threads);
    let mut output = vec![0u8; kernel.outputs * kernel.output.size()];
    let args = args![input, &mut output, kernel.n];
    let (milliseconds, _) = capturing(|| module.time(&kernel.name, grid, args, SAMPLES))?;
    let ((), printed) = capturing(|| module.run(&kernel.name, grid, args))?;
    let mut lines: Vec<_> = printed.lines().map(str::to_owned).collect();
    lines.sort();
    Ok(Outcome { output, lines, milliseconds })
}

pub fn measure<'a>(gpu: &Gpu, build: &Build, kernel: &'a Kernel) -> Result<Row<'a>> {
    let input = kernel.input.random(kernel.inputs, &kernel.range);
    let mut row = Row { kernel, milliseconds: BTreeMap::new(), differences: BTreeMap::new(), faults: Vec::new() };
    let mut reference = None;
    for &compiler in &build.compilers {
        let label = format!("{} from {}", kernel.name, compiler.name());
        let cubin = fs::read(build.cubin(&kernel.file, compiler))?;
        let outcome = run(gpu, &cubin, kernel, &input).with_context(|| label.clone())?;
        let expected = reference.as_ref().unwrap_or(&outcome);

        let difference = kernel.output.difference(&outcome.output, &expected.output);
        let tolerance = if compiler.is_fast_math() { kernel.tolerance.sqrt() } else { kernel.tolerance };
        row.differences.insert(compiler, difference);
        if difference > tolerance && compiler.is_fast_math() && !compiler.has_plugin() {
            // A fast powf gives NaN for a negative base. That is no fault of ours, and no time to compare with.
            continue;
        }
        if difference > tolerance {
            row.faults.push(format!("{label} is off by {difference:.1e}; the tolerance is {tolerance:.1e}"));
        }
        if outcome.lines != expected.lines {
            row.faults.push(format!("{label} printed other lines than nvcc's build"));
        }
        if outcome.lines.is_empty() && outcome.output.iter().all(|&byte| byte == 0) {
            row.faults.push(format!("{label} wrote nothing"));
        }
        row.milliseconds.insert(compiler, outcome.milliseconds.into());
        reference.get_or_insert(outcome);
    }
    Ok(row)
}

#[cfg(test)]
mod tests {
    use super::Compiler::{ClangFast, NvccFast, PluginFast};
    use super::*;

    #[test]
    fn fast_math_is_set_against_the_faster_peer() {
        let kernel = &crate::kernel::discover().unwrap()[0];
        let speedup = |times: &[(Compiler, f64)]| {
            let milliseconds = times.iter().copied().collect();
            Row { kernel, milliseconds, differences: BTreeMap::new(), faults: Vec::new() }.fast_math_speedup()
        };
        assert_eq!(speedup(&[(NvccFast, 6.0), (ClangFast, 4.0), (PluginFast, 2.0)]), Some(2.0));
        assert_eq!(speedup(&[(NvccFast, 6.0), (PluginFast, 2.0)]), Some(3.0));
        assert_eq!(speedup(&[(PluginFast, 2.0)]), None);
    }
}

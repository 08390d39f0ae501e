//! Runs one kernel on the CPU, for the tests that are written in Python.
//!
//! ```text
//! host-run KERNEL BLOCKS_X BLOCKS_Y BLOCKS_Z THREADS_X THREADS_Y THREADS_Z [ARGUMENT...] < module.ptx
//! ```
//!
//! An argument is `hex:01ff` for a scalar, `@PATH` for a buffer that is read from a file and written back, or `N+BYTES` for a
//! pointer into argument `N`.

use std::{env, fs, io};

use anyhow::{Context, Result, anyhow};
use gpu_runner::{Arg, Grid};
use ptx_interpreter::{Module, Options};

fn argument<'a>(word: &str, buffer: &'a mut Vec<u8>) -> Result<Arg<'a>> {
    if let Some(path) = word.strip_prefix('@') {
        *buffer = fs::read(path)?;
        return Ok(Arg::Output(buffer));
    }
    Ok(match word.split_once('+') {
        Some((argument, offset)) => Arg::Within { argument: argument.parse()?, offset: offset.parse()? },
        None => Arg::Scalar(hex::decode(word.trim_start_matches("hex:"))?),
    })
}

fn main() -> Result<()> {
    let words: Vec<_> = env::args().skip(1).collect();
    let ([kernel, sizes @ ..], words) = words.split_first_chunk::<7>().context("no kernel or no grid given")?;
    let sizes = sizes.iter().map(|size| size.parse()).collect::<Result<Vec<u32>, _>>()?;
    let grid = Grid { blocks: sizes[..3].try_into()?, threads: sizes[3..].try_into()? };
    let mut buffers = vec![Vec::new(); words.len()];
    let mut args = words.iter().zip(&mut buffers).map(|(word, to)| argument(word, to)).collect::<Result<Vec<_>>>()?;

    let module = Module::load(&[io::read_to_string(io::stdin())?])?;
    module.run(kernel, grid, &mut args, Options::default())?.map_err(|fault| anyhow!(fault.reason))?;
    for (word, buffer) in words.iter().zip(buffers) {
        if let Some(path) = word.strip_prefix('@') {
            fs::write(path, buffer)?;
        }
    }
    Ok(())
}

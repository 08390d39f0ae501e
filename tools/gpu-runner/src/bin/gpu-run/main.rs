//! Runs one kernel of a PTX or cubin file from the command line.

mod argument;

use std::io::stdin;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use gpu_runner::{END_OF_JOB, Gpu, Grid};
use lexopt::prelude::*;

use argument::Argument;

const USAGE: &str = "\
usage: gpu-run FILE KERNEL [--blocks X[,Y[,Z]]] [--threads X[,Y[,Z]]] [--time] [ARGUMENT...]
       gpu-run --probe    print the GPU's name, or fail if there is none
       gpu-run --batch    run a job for each line of standard input, its words separated by tabs

FILE is PTX or a cubin. --time prints the median time of 21 further launches. An ARGUMENT is one of:
  f64:1.5     a scalar: i32, u32, i64, u64, f32 or f64
  hex:01ff    a scalar of any type, as its bytes
  f64[8]      a buffer of zeros, printed afterwards
  @PATH       a buffer read from a file, and written back to it afterwards

For OpenCL kernels there are also:
  local:1024         a local pointer to that many bytes
  read:IMAGE@PATH    a read_only image, whose pixels are in a file
  write:IMAGE@PATH   a write_only one, which is written back to its file
IMAGE is as in 640x480:rgba:float, 64x64[6]:r:unorm_int8 (an array) or buffer100:rg:signed_int16.";

struct Job {
    file: String,
    kernel: String,
    grid: Grid,
    timed: bool,
    arguments: Vec<Argument>,
}

impl Job {
    fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let (mut grid, mut timed, mut positional) = (Grid::new(1, 1), false, Vec::new());
        let mut parser = lexopt::Parser::from_args(words);
        while let Some(word) = parser.next()? {
            match word {
                Long("blocks") => grid.blocks = dimensions(&parser.value()?.string()?)?,
                Long("threads") => grid.threads = dimensions(&parser.value()?.string()?)?,
                Long("time") => timed = true,
                Value(value) => positional.push(value.string()?),
                _ => bail!("{}\n{USAGE}", word.unexpected()),
            }
        }
        let [file, kernel, arguments @ ..] = &positional[..] else { bail!("no file or no kernel given\n{USAGE}") };
        let parse = |word: &String| Argument::parse(word).with_context(|| format!("bad argument {word}"));
        let arguments = arguments.iter().map(parse).collect::<Result<_>>()?;
        Ok(Self { file: file.clone(), kernel: kernel.clone(), grid, timed, arguments })
    }

    fn run(mut self, gpu: &Gpu) -> Result<()> {
        let module = gpu.load(&fs::read(&self.file).with_context(|| format!("cannot read {}", self.file))?)?;
        let mut args: Vec<_> = self.arguments.iter_mut().map(Argument::as_arg).collect();
        module.run(&self.kernel, self.grid, &mut args)?;
        if self.timed {
            println!("{:.4} ms", module.time(&self.kernel, self.grid, &args, 21)?);
        }
        self.arguments.iter().try_for_each(Argument::report)
    }
}

fn dimensions(text: &str) -> Result<[u32; 3]> {
    ensure!(text.split(',').count() <= 3, "{text} has more than three dimensions");
    let mut sizes = [1; 3];
    for (size, word) in sizes.iter_mut().zip(text.split(',')) {
        *size = word.parse().with_context(|| format!("bad size {text}"))?;
    }
    Ok(sizes)
}

/// Pays for the driver's start-up once. Stops at the first failure, because a fault spoils the context for good.
fn batch() -> Result<()> {
    let gpu = Gpu::open()?;
    for line in stdin().lines() {
        if let Err(error) = Job::parse(line?.split('\t')).and_then(|job| job.run(&gpu)) {
            println!("{END_OF_JOB}{}", format!("{error:#}").replace('\n', " "));
            break;
        }
        println!("{END_OF_JOB}");
    }
    Ok(())
}

fn run(words: &[&str]) -> Result<()> {
    match words {
        ["--help" | "-h"] => println!("{USAGE}"),
        ["--probe"] => {
            let gpu = Gpu::open()?;
            println!("{} (sm_{})", gpu.name()?, gpu.sm()?);
        }
        ["--batch"] => batch()?,
        _ => Job::parse(words.iter().copied())?.run(&Gpu::open()?)?,
    }
    Ok(())
}

fn main() -> ExitCode {
    let words: Vec<_> = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    match run(&words.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("gpu-run: {error:#}");
            ExitCode::FAILURE
        }
    }
}

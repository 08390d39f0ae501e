//! The GPU back end: a pool of `gpu-run --batch` processes, because opening the driver is slow. A fault ends one
//! process, and so one launch, not every test.

use std::fs;
use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use gpu_runner::END_OF_JOB;

use crate::{Arg, Fault, Grid, tools};

static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

struct Worker {
    process: Child,
    output: BufReader<PipeReader>,
}

impl Worker {
    fn start() -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(tools::profile_folder().join("gpu-run"));
        command.arg("--batch").stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        let process = command.spawn().context("cannot start gpu-run; `cargo build` makes it")?;
        Ok(Self { process, output: BufReader::new(reader) })
    }

    /// What the job printed, and its error, which is empty on success.
    fn run(&mut self, words: &[String]) -> Result<(String, String)> {
        // If the worker has stopped, its output says why.
        let _ = writeln!(self.process.stdin.as_ref().context("the worker has no input")?, "{}", words.join("\t"));
        let mut printed = String::new();
        for line in (&mut self.output).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            if let Some((rest, error)) = line.split_once(END_OF_JOB) {
                return Ok((printed + rest, error.to_owned()));
            }
            printed.extend([&line, "\n"]);
        }
        bail!("gpu-run stopped: {printed}")
    }
}

pub fn launch(module: &Path, kernel: &str, grid: Grid, args: &mut [Arg]) -> Result<Result<String, Fault>> {
    let buffers = tempfile::tempdir()?;
    let file = |index: usize| buffers.path().join(index.to_string());
    let sizes = |[x, y, z]: [u32; 3]| format!("{x},{y},{z}");

    let mut words = vec![module.display().to_string(), kernel.to_owned()];
    words.extend([format!("--blocks={}", sizes(grid.blocks)), format!("--threads={}", sizes(grid.threads))]);
    for (index, arg) in args.iter().enumerate() {
        let buffer = |bytes: &[u8]| fs::write(file(index), bytes).map(|()| format!("@{}", file(index).display()));
        words.push(match arg {
            Arg::Scalar(bytes) => format!("hex:{}", hex::encode(bytes)),
            Arg::Input(bytes) => buffer(bytes)?,
            Arg::Output(bytes) => buffer(bytes)?,
            Arg::Local(bytes) => format!("local:{bytes}"),
            Arg::ReadImage(image, pixels) => format!("read:{image}{}", buffer(pixels)?),
            Arg::WriteImage(image, pixels) => format!("write:{image}{}", buffer(pixels)?),
            Arg::Placed(..) | Arg::Within { .. } => bail!("argument {index} needs `Program::resident`"),
        });
    }

    let outcome = run_job(&words)?;
    for (index, arg) in args.iter_mut().enumerate() {
        if let Arg::Output(bytes) | Arg::WriteImage(_, bytes) = arg {
            bytes.copy_from_slice(&fs::read(file(index))?);
        }
    }
    Ok(outcome)
}

fn run_job(words: &[String]) -> Result<Result<String, Fault>> {
    let pool = || IDLE.lock().expect("nothing panics while holding the pool");
    let idle = pool().pop();
    let mut worker = idle.map_or_else(Worker::start, Ok)?;
    let (printed, reason) = worker.run(words)?;
    if reason.is_empty() {
        pool().push(worker);
        return Ok(Ok(printed));
    }
    worker.process.wait()?;
    ensure!(reason.starts_with("the kernel failed"), "{reason}");
    Ok(Err(Fault { printed, reason }))
}

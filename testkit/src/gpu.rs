//! The GPU back end: a pool of `gpu-run --batch` processes, because opening the driver is slow.

use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use gpu_runner::END_OF_JOB;

use crate::{Fault, tools};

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

pub fn launch(words: &[String]) -> Result<Result<String, Fault>> {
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

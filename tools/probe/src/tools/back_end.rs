//! Compiles IR to PTX, in a [server](super::back_end_server) process or with llc itself.

use crate::cell::Cell;
use anyhow::{Context, Result};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

/// A refusal may leak a thread and a target machine, about a megabyte.
const REFUSALS_PER_SERVER: u32 = 400;

pub enum Compiled {
    Ptx(String),
    Refused,
    /// The module does not parse or verify in this LLVM.
    InvalidIr,
}

impl Compiled {
    pub(super) fn as_message(&self) -> (&str, &str) {
        match self {
            Self::Ptx(ptx) => ("ptx", ptx),
            Self::Refused => ("refused", ""),
            Self::InvalidIr => ("invalid", ""),
        }
    }
}

pub(super) fn write_message(pipe: &mut impl Write, subject: &str, body: &str) -> Result<()> {
    pipe.write_all(format!("{subject} {}\n{body}", body.len()).as_bytes())?;
    Ok(pipe.flush()?)
}

pub(super) fn read_message(pipe: &mut impl BufRead) -> Result<(String, String)> {
    let mut line = String::new();
    pipe.read_line(&mut line)?;
    let (subject, length) = line.trim_end().split_once(' ').context("the pipe closed")?;
    let mut body = vec![0; length.parse()?];
    pipe.read_exact(&mut body)?;
    Ok((subject.to_owned(), String::from_utf8(body)?))
}

struct Server {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    refusals: u32,
}

impl Server {
    fn start() -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        let requests = process.stdin.take().context("no stdin")?;
        let replies = BufReader::new(process.stdout.take().context("no stdout")?);
        Ok(Self { process, requests, replies, refusals: 0 })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It may have crashed already, in which case there is nothing to kill.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub enum BackEnd {
    Library(Library),
    /// The path of llc.
    Program(PathBuf),
}

impl BackEnd {
    pub fn new() -> Self {
        Self::Library(Library { server: None })
    }

    pub fn compile(&mut self, ir: &str, cell: Cell) -> Result<Compiled> {
        match self {
            Self::Library(library) => library.compile(ir, cell),
            Self::Program(llc) => {
                let source = tempfile::NamedTempFile::new()?;
                std::fs::write(&source, ir)?;
                let mut command = Command::new(llc);
                command.env("LLVM_DISABLE_SYMBOLIZATION", "1").args(["-mtriple=nvptx64-nvidia-cuda", "-o", "-"]);
                command.arg(format!("-mcpu={}", cell.arch)).arg(format!("-mattr=+ptx{}", cell.ptx.0));
                let output = command.arg(source.path()).output()?;
                Ok(if output.status.success() {
                    Compiled::Ptx(String::from_utf8(output.stdout)?)
                } else {
                    Compiled::Refused
                })
            }
        }
    }
}

pub struct Library {
    server: Option<Server>,
}

impl Library {
    fn compile(&mut self, ir: &str, cell: Cell) -> Result<Compiled> {
        let mut server = match self.server.take() {
            Some(server) if server.refusals < REFUSALS_PER_SERVER => server,
            _ => Server::start()?,
        };
        write_message(&mut server.requests, &cell.spelling(), ir)?;
        let Ok((status, ptx)) = read_message(&mut server.replies) else {
            // Refusals leave LLVM in an odd state, so only the crash of a fresh server counts.
            return if server.refusals == 0 { Ok(Compiled::Refused) } else { self.compile(ir, cell) };
        };
        server.refusals += u32::from(status != "ptx");
        self.server = Some(server);
        Ok(match status.as_str() {
            "ptx" => Compiled::Ptx(ptx),
            "invalid" => Compiled::InvalidIr,
            _ => Compiled::Refused,
        })
    }
}

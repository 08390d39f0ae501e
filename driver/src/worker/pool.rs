//! The caller's side: starts workers, and keeps the idle ones.

use super::{FLAG, Surroundings};
use crate::protocol::{Failure, MOST_BYTES, Module, Request, Response};
use borsh::BorshDeserialize;
use std::io::{self, BufReader, BufWriter, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, Child, Stdio};
use std::sync::Mutex;
use std::{env, mem};

/// It is only ever tried, never waited for: in the child of a `fork`, the thread that holds it may be gone.
static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

struct Worker {
    process: Child,
    /// A write to a socket whose worker has ended fails, where one to a pipe would raise SIGPIPE in the host.
    socket: UnixStream,
    /// After a `fork`, the workers are still the parent's.
    parent: u32,
}

/// Several threads may call this at once; each gets a worker of its own.
pub fn ask(request: &Request, modules: &[Module]) -> Response {
    if modules.iter().map(|module| module.bytes.len()).sum::<usize>() > MOST_BYTES {
        let message = format!("the modules come to more than {} MiB", MOST_BYTES >> 20);
        return Response::failed(Failure::InvalidIr, message, "split the program, or give bitcode in place of text");
    }
    // One that has been idle may have ended for other reasons than this request.
    if let Some(Ok(response)) = take_idle().map(|worker| worker.answer(request, modules)) {
        return response;
    }
    match Worker::start().map(|worker| worker.answer(request, modules)) {
        Ok(Ok(response)) => response,
        Ok(Err(ending)) => {
            let names: Vec<_> = modules.iter().map(|module| module.name.as_str()).collect();
            let message = format!("the compiler crashed on {} ({ending})", names.join(", "));
            let help = "make the input again, in case it is damaged or too deeply nested; otherwise, please report it";
            Response::failed(Failure::Stopped, message, help)
        }
        Err(why) => {
            let help = "keep the compiler's file where it was loaded from, and let this process start another";
            Response::failed(Failure::Stopped, format!("cannot start the compiler's process: {why}"), help)
        }
    }
}

fn take_idle() -> Option<Worker> {
    let mut idle = IDLE.try_lock().ok()?;
    // The host may have closed the sockets since the `fork`, and have other files under their numbers.
    idle.extract_if(.., |worker| worker.parent != process::id()).for_each(mem::forget);
    idle.retain_mut(|worker| matches!(worker.process.try_wait(), Ok(None)));
    idle.pop()
}

impl Worker {
    fn start() -> io::Result<Worker> {
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = crate::start_again()?;
        command.arg(FLAG).stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        // Ctrl-C is the host's to handle. A worker ends when its socket closes.
        Ok(Worker { process: command.process_group(0).spawn()?, socket, parent: process::id() })
    }

    /// The response, or how the worker ended without one.
    fn answer(self, request: &Request, modules: &[Module]) -> Result<Response, String> {
        let Ok(response) = self.exchange(request, modules) else { return Err(self.end()) };
        match IDLE.try_lock() {
            Ok(mut idle) if response.output != Err(Failure::Stopped) => idle.push(self),
            _ => _ = self.end(),
        }
        Ok(response)
    }

    fn exchange(&self, request: &Request, modules: &[Module]) -> io::Result<Response> {
        let surroundings = Surroundings {
            folder: env::current_dir().unwrap_or_default().into_os_string().into_vec(),
            variables: env::vars_os().map(|(name, value)| (name.into_vec(), value.into_vec())).collect(),
        };
        let mut writer = BufWriter::new(&self.socket);
        borsh::to_writer(&mut writer, &(surroundings, request, modules))?;
        writer.flush()?;
        Response::deserialize_reader(&mut BufReader::new(&self.socket))
    }

    fn end(mut self) -> String {
        _ = self.socket.shutdown(std::net::Shutdown::Both);
        // A host that collects all its children leaves no status.
        self.process.wait().map_or("its process ended".to_owned(), |status| status.to_string())
    }
}

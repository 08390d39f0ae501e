//! The worker's side: answers the requests that come on standard input, which is a socket.

use super::{Surroundings, compile};
use crate::protocol::{Module, Request};
use borsh::BorshDeserialize;
use std::ffi::OsStr;
use std::io::{self, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

/// A worker that is asked nothing for this long gives its memory back.
const PATIENCE: Duration = Duration::from_secs(30);
/// What is kept when the heap shrinks, so that each request does not fault the same pages in again.
const SPARE_HEAP_BYTES: i32 = 16 << 20;

pub fn serve() -> io::Result<()> {
    // SAFETY: nothing in this process has opened a file yet. The host's files must close when the host closes them.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
    // SAFETY: the name is a short C string. Lists of processes would otherwise show the dynamic loader's.
    unsafe { libc::prctl(libc::PR_SET_NAME, c"nvptxc".as_ptr()) };
    // SAFETY: it only sets a number.
    unsafe { libc::mallopt(libc::M_TOP_PAD, SPARE_HEAP_BYTES) };
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (sender, requests) = mpsc::channel();
    let mut reader = BufReader::new(socket.try_clone()?);
    thread::Builder::new().spawn(move || {
        while let Ok(request) = <(Surroundings, Request, Vec<Module>)>::deserialize_reader(&mut reader) {
            _ = sender.send(request);
        }
        // SAFETY: the caller has gone, so the process ends at once, even in the middle of a compilation.
        unsafe { libc::_exit(0) }
    })?;
    while let Ok((surroundings, request, modules)) = requests.recv_timeout(PATIENCE) {
        adopt(surroundings);
        socket.write_all(&borsh::to_vec(&compile::respond(&request, modules))?)?;
    }
    Ok(())
}

fn adopt(Surroundings { folder, variables }: Surroundings) {
    // If the folder has gone, so have the files in it.
    _ = env::set_current_dir(OsStr::from_bytes(&folder));
    // SAFETY: between requests, the only other thread reads the socket.
    unsafe {
        libc::clearenv();
        for (name, value) in variables.iter().filter(|(name, _)| !name.is_empty() && !name.contains(&b'=')) {
            env::set_var(OsStr::from_bytes(name), OsStr::from_bytes(value));
        }
    }
}

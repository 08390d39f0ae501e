//! Runs commands that may hang, and stops them all when time is up.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

pub const POLL: Duration = Duration::from_millis(10);

/// The end of the whole comparison: its time limit, or an interrupt.
pub struct Deadline {
    start: Instant,
    limit: Option<Duration>,
    is_cancelled: Arc<AtomicBool>,
}

impl Deadline {
    pub fn start(limit: Option<Duration>) -> Result<Self> {
        let is_cancelled = Arc::default();
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&is_cancelled))?;
        }
        Ok(Self { start: Instant::now(), limit, is_cancelled })
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn has_passed(&self) -> bool {
        self.is_cancelled.load(Relaxed) || self.limit.is_some_and(|limit| self.elapsed() > limit)
    }
}

pub enum Outcome {
    Ended(ExitStatus),
    OverLimit,
    Cancelled,
}

/// Kills the command, and all that it started, once `is_over_limit` says so of the time that it has run.
pub fn run(command: &mut Command, deadline: &Deadline, is_over_limit: impl Fn(Duration) -> bool) -> Result<Outcome> {
    let child = command.stdin(Stdio::null()).process_group(0).spawn();
    let mut child = child.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let start = Instant::now();
    let outcome = loop {
        match child.try_wait()? {
            Some(status) => return Ok(Outcome::Ended(status)),
            None if deadline.has_passed() => break Outcome::Cancelled,
            None if is_over_limit(start.elapsed()) => break Outcome::OverLimit,
            None => thread::sleep(POLL),
        }
    };
    // The child may have left its group.
    kill_process_group(Pid::from_child(&child), Signal::KILL).or_else(|_| child.kill())?;
    child.wait()?;
    Ok(outcome)
}

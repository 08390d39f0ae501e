//! Takes turns on the GPU with other programs, and counts what this one has used.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::log::{self, Event};

const MOST_LAUNCHES: u32 = 3000;
/// Short kernels between stretches of host work would take minutes to use the budget. So a program may also hold the
/// GPU, and queue to have it back, for only so many budgets.
const BUDGETS_HELD: u32 = 5;
const BUDGETS_QUEUED: u32 = 25;

pub struct Turns {
    lock: File,
    budget: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    held_since: Option<Instant>,
    /// When a launch last began or ended.
    last_change: Option<Instant>,
    running: u32,
    launches: u32,
    used: Duration,
    held: Duration,
    queued: Duration,
}

impl State {
    fn since_change(&self) -> Duration {
        self.last_change.map_or(Duration::ZERO, |time| time.elapsed())
    }

    fn set_running(&mut self, running: u32) {
        if self.running > 0 {
            self.used += self.since_change();
        }
        (self.running, self.last_change) = (running, Some(Instant::now()));
    }
}

impl Turns {
    pub fn new(lock: &Path, budget: Duration) -> Result<Self> {
        let file = File::options().create(true).append(true).open(lock);
        let lock = file.with_context(|| format!("cannot write {}", lock.display()))?;
        Ok(Self { lock, budget, state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin_launch(&self) {
        let mut state = self.state();
        if state.held_since.is_none() {
            let waited = self.acquire();
            if state.launches > 0 {
                state.queued += waited;
            }
            state.held_since = Some(Instant::now());
        }
        let running = state.running + 1;
        state.set_running(running);
    }

    fn acquire(&self) -> Duration {
        let start = Instant::now();
        if let Err(TryLockError::WouldBlock) = self.lock.try_lock() {
            log::write(Event::Waiting);
            while self.lock.lock().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {}
            log::write(Event::Waited(start.elapsed()));
        }
        start.elapsed()
    }

    pub fn end_launch(&self) {
        let mut state = self.state();
        let running = state.running - 1;
        state.set_running(running);
        state.launches += 1;
    }

    pub fn is_budget_spent(&self) -> bool {
        let state = self.state();
        let held = state.held + state.held_since.map_or(Duration::ZERO, |time| time.elapsed());
        state.used > self.budget
            || state.launches >= MOST_LAUNCHES
            || held > self.budget * BUDGETS_HELD
            || state.queued > self.budget * BUDGETS_QUEUED
    }

    pub fn running_for(&self) -> Duration {
        let state = self.state();
        if state.running > 0 { state.since_change() } else { Duration::ZERO }
    }

    pub fn launches_if_off_gpu(&self) -> Option<u32> {
        let state = self.state();
        state.held_since.is_none().then_some(state.launches)
    }

    pub fn release_if_idle_for(&self, time: Duration) {
        let mut state = self.state();
        if state.running == 0
            && state.since_change() >= time
            && let Some(since) = state.held_since.take()
        {
            state.held += since.elapsed();
            // If this fails, the lock goes when the program ends.
            let _ = self.lock.unlock();
        }
    }
}

//! Spreads jobs of unequal length over the cores.

use std::sync::Mutex;
use std::{iter, thread};

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The results come in no particular order.
pub fn map_on_every_core<Job, Done: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) -> Done + Sync,
) -> Vec<Done> {
    let jobs = Mutex::new(jobs);
    let next_job = || jobs.lock().expect("taking a job cannot panic").next();
    thread::scope(|scope| {
        let share = || iter::from_fn(next_job).map(&work).collect::<Vec<_>>();
        let workers: Vec<_> = (0..cores()).map(|_| scope.spawn(share)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a job panicked")).collect()
    })
}

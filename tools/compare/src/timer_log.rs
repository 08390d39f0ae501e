//! Reads the log of `kernel-timer`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub symbol: Arc<str>,
    pub start: u64,
    pub nanoseconds: u64,
    pub registers: u32,
    /// Blocks, and threads in each.
    pub shape: (u64, u64),
}

#[derive(Default)]
pub struct TimerLog {
    /// In the order that they ran.
    pub launches: Vec<Launch>,
    pub waited: Duration,
    pub is_waiting: bool,
    pub first_cuda_error: Option<i32>,
    pub is_budget_spent: bool,
    pub has_hung: bool,
    pub failure: Option<String>,
}

impl TimerLog {
    /// A program that never starts CUDA leaves no log.
    pub fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap_or_default();
        let mut log = Self::default();
        let mut symbols = HashSet::new();
        for line in text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')) {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("kernel", fields) => log.launches.extend(parse_launch(fields, &mut symbols)),
                ("waiting", _) => log.is_waiting = true,
                ("waited", time) => {
                    log.is_waiting = false;
                    log.waited += Duration::from_nanos(time.parse().unwrap_or(0));
                }
                ("error", code) => log.first_cuda_error = log.first_cuda_error.or(code.parse().ok()),
                ("budget", _) => log.is_budget_spent = true,
                ("hang", _) => log.has_hung = true,
                ("failure", message) => log.failure = Some(message.into()),
                _ => {}
            }
        }
        log.launches.sort_by_key(|launch| launch.start);
        log
    }
}

/// Symbols are shared: a template's can take kilobytes, and be launched thousands of times.
fn parse_launch(fields: &str, symbols: &mut HashSet<Arc<str>>) -> Option<Launch> {
    let [start, time, registers, blocks, threads, symbol] = fields.splitn(6, ' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    symbols.insert(symbol.into());
    Some(Launch {
        symbol: symbols.get(symbol)?.clone(),
        start: start.parse().ok()?,
        nanoseconds: time.parse().ok()?,
        registers: registers.parse().ok()?,
        shape: (blocks.parse().ok()?, threads.parse().ok()?),
    })
}

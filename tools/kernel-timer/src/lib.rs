//! Records the device time of each kernel of any CUDA program, with no change to the program. The driver loads this
//! library when `CUDA_INJECTION64_PATH` names it. `compare` sets that, and these:
//!
//! | variable | meaning |
//! |---|---|
//! | `KERNEL_TIMER_LOG` | the file that the events in `log.rs` are added to |
//! | `KERNEL_TIMER_CUPTI` | libcupti |
//! | `KERNEL_TIMER_LOCK` | a file that programs lock to take turns on the GPU |
//! | `KERNEL_TIMER_BUDGET` | the seconds of kernel time after which the program is stopped |
//! | `KERNEL_TIMER_LIMIT` | the seconds after which one kernel is taken to hang |

#[allow(unsafe_code)]
mod cuda;
mod log;
#[allow(unsafe_code)]
mod process;
mod turns;

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Once, OnceLock};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};

use cuda::{Call, Flush};
use log::Event;
use turns::Turns;

static TURNS: OnceLock<Turns> = OnceLock::new();
/// A launch into a graph runs nothing, and waiting for it would end the capture.
static CAPTURES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// A launch through the runtime is also one through the driver.
    static LAUNCH_DEPTH: Cell<u32> = const { Cell::new(0) };
    static HAS_TURN: Cell<bool> = const { Cell::new(false) };
}

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn InitializeInjection() -> i32 {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        if let Err(error) = start() {
            eprintln!("kernel-timer: {error:#}");
            stop(Event::Failure(format!("{error:#}")));
        }
    });
    1
}

fn start() -> Result<()> {
    let setting = |name| env::var_os(name).with_context(|| format!("{name} is not set"));
    let seconds = |name| anyhow::Ok(Duration::try_from_secs_f64(setting(name)?.to_string_lossy().parse()?)?);
    log::open(setting("KERNEL_TIMER_LOG")?.as_ref())?;
    let turns = Turns::new(setting("KERNEL_TIMER_LOCK")?.as_ref(), seconds("KERNEL_TIMER_BUDGET")?)?;
    let turns = TURNS.get_or_init(|| turns);
    let limit = seconds("KERNEL_TIMER_LIMIT")?;
    cuda::trace(&setting("KERNEL_TIMER_CUPTI")?, on_call, |kernel| log::write(Event::Kernel(kernel)))?;
    thread::spawn(move || watch(turns, limit));
    thread::spawn(|| save_records(turns));
    Ok(())
}

fn on_call(name: &str, call: Call) {
    let is_launch = name.contains("Launch") && (name.contains("Kernel") || name.contains("Graph"));
    match call {
        Call::Enter if is_launch => before_launch(),
        Call::Exit { status } if is_launch => after_launch(status()),
        Call::Exit { status } if name.contains("StreamBeginCapture") && status() == 0 => {
            CAPTURES.fetch_add(1, SeqCst);
        }
        Call::Exit { .. } if name.contains("StreamEndCapture") => {
            let _ = CAPTURES.fetch_update(SeqCst, SeqCst, |captures| captures.checked_sub(1));
        }
        _ => {}
    }
}

fn before_launch() {
    // Registered this late, it runs before CUDA's own handlers take the context down.
    static FLUSH_AT_EXIT: Once = Once::new();
    FLUSH_AT_EXIT.call_once(|| process::at_exit(flush_at_exit));
    let is_outermost = LAUNCH_DEPTH.replace(LAUNCH_DEPTH.get() + 1) == 0;
    if let Some(turns) = TURNS.get().filter(|_| is_outermost && CAPTURES.load(SeqCst) == 0) {
        turns.begin_launch();
        HAS_TURN.set(true);
    }
}

fn after_launch(status: i32) {
    LAUNCH_DEPTH.set(LAUNCH_DEPTH.get().saturating_sub(1));
    let Some(turns) = TURNS.get().filter(|_| LAUNCH_DEPTH.get() == 0 && HAS_TURN.take()) else { return };
    let error = if status == 0 { cuda::synchronize() } else { status };
    if error != 0 {
        log::write(Event::CudaError(error));
    }
    turns.end_launch();
    if turns.is_budget_spent() {
        turns.release_if_idle_for(Duration::ZERO);
        cuda::flush(Flush::Last);
        stop(Event::BudgetSpent);
    }
}

extern "C" fn flush_at_exit() {
    cuda::flush(Flush::Last);
}

fn watch(turns: &Turns, limit: Duration) {
    loop {
        thread::sleep(Duration::from_millis(2));
        if turns.running_for() > limit {
            stop(Event::Hang);
        }
        turns.release_if_idle_for(Duration::from_millis(5));
    }
}

/// Keeps the log up to date, for a program that crashes or is killed.
fn save_records(turns: &Turns) {
    let mut saved = 0;
    loop {
        thread::sleep(Duration::from_millis(250));
        if let Some(launches) = turns.launches_if_off_gpu().filter(|&launches| launches > saved) {
            cuda::flush(Flush::Finished);
            saved = launches;
        }
    }
}

fn stop(why: Event) -> ! {
    log::write(why);
    process::exit_now()
}

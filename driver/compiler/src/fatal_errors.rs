//! Turns a fatal error of LLVM's into a refusal.
//!
//! LLVM exits as soon as the handler for such an error returns, and its frames cannot be unwound. So each compilation
//! has a thread of its own, where the handler sends the error to the caller and then sleeps for good.

use crate::{Compiled, Diagnostic, Refusal, log};
use nvptx_passes::inkwell::support::error_handling::install_fatal_error_handler;
use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::sync::Once;
use std::sync::mpsc::{self, Sender};
use std::thread;

/// What LLVM's tools have on their main thread. Rust's default is a quarter of it.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    static CALLER: RefCell<Option<Sender<Compiled>>> = const { RefCell::new(None) };
}

pub fn catch(work: impl FnOnce() -> Compiled + Send + 'static) -> Compiled {
    static INSTALLED: Once = Once::new();
    // SAFETY: the handler does not unwind.
    INSTALLED.call_once(|| unsafe { install_fatal_error_handler(on_fatal_error) });

    let (caller, outcome) = mpsc::channel();
    let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        CALLER.set(Some(caller.clone()));
        caller.send(work())
    });
    let error = match started.map(|_| outcome.recv()) {
        Ok(Ok(compiled)) => return compiled,
        Ok(Err(_)) => Diagnostic::error("internal error in the compiler", "please report it with this input"),
        Err(why) => Diagnostic::error(format!("cannot start a thread: {why}"), "raise the limit on threads or memory"),
    };
    Compiled::new(Err(Refusal::Stopped), vec![error])
}

extern "C" fn on_fatal_error(reason: *const c_char) {
    // SAFETY: LLVM passes a C string.
    let reason = unsafe { CStr::from_ptr(reason) }.to_string_lossy();
    // On a thread that is not ours, this does what LLVM does with no handler.
    let Some(caller) = CALLER.take() else { return eprintln!("LLVM ERROR: {reason}") };
    log::record(log::from_llvm(&reason));
    caller.send(Compiled::new(Err(Refusal::Stopped), log::take())).expect("the caller waits");
    loop {
        thread::park();
    }
}

//! The end of the timed program.

pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the driver never unloads this library, so the handler outlives the call.
    unsafe { libc::atexit(handler) };
}

/// Keeps what the program has printed, but runs none of its destructors: they may call CUDA from inside its callback.
pub fn exit_now() -> ! {
    // SAFETY: a null stream means every stream.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(77)
    }
}

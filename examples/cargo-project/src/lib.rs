//! The kernel of hello.c as a crate that depends on `libm`. See docs/recipes.md.
#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]

use core::arch::nvptx;
use core::ffi::{c_char, c_int};
use libm::{exp, pow, sin};

unsafe extern "C" {
    fn printf(format: *const c_char, ...) -> c_int;
}

#[unsafe(no_mangle)]
pub extern "ptx-kernel" fn hello(wave: *mut f64) {
    let thread = unsafe { nvptx::_thread_idx_x() };
    let t = 0.5 * f64::from(thread + 1);
    let sample = exp(-pow(t, 2.0) / 4.0) * sin(3.0 * t);
    unsafe {
        wave.add(thread as usize).write(sample);
        printf(c"thread %d: wave(%.1f) = %+.6f\n".as_ptr(), thread, t, sample);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { nvptx::trap() }
}

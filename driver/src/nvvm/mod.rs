//! The functions of NVIDIA's `nvvm.h`.
//!
//! # Safety
//! Each pointer is null or is what that header says. A program may be shared by threads until it is destroyed.

mod options;
mod program;

pub use program::Program;

use crate::own_file::c_strings;
use crate::protocol::{MOST_BYTES, Message, Module, Product};
use nvptx_compiler::{LLVM_VERSION, NVVM_IR_VERSION, Sm};
use program::*;
use std::ffi::{CStr, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::{ptr, slice};

/// The version of the interface.
const NVVM_VERSION: [u32; 2] = [2, 0];

#[derive(Default)]
pub struct SharedProgram(Mutex<Program>);

pub type Handle = *mut SharedProgram;

pub unsafe fn with(program: Handle, work: impl FnOnce(&mut Program) -> c_int) -> c_int {
    let Some(SharedProgram(program)) = (unsafe { program.as_ref() }) else { return INVALID_PROGRAM };
    let locked = || work(&mut program.lock().unwrap_or_else(PoisonError::into_inner));
    catch_unwind(AssertUnwindSafe(locked)).unwrap_or(COMPILATION)
}

#[unsafe(no_mangle)]
extern "C" fn nvvmGetErrorString(result: c_int) -> *const c_char {
    usize::try_from(result).ok().and_then(|code| RESULT_NAMES.get(code)).unwrap_or(&c"NVVM_ERROR not found").as_ptr()
}

unsafe fn store<const N: usize>(numbers: [u32; N], places: [*mut c_int; N]) -> c_int {
    for (number, place) in numbers.into_iter().zip(places).filter(|(_, place)| !place.is_null()) {
        unsafe { place.write(number as c_int) }
    }
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmVersion(major: *mut c_int, minor: *mut c_int) -> c_int {
    unsafe { store(NVVM_VERSION, [major, minor]) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmIRVersion(
    major: *mut c_int,
    minor: *mut c_int,
    debug_major: *mut c_int,
    debug_minor: *mut c_int,
) -> c_int {
    unsafe { store(NVVM_IR_VERSION, [major, minor, debug_major, debug_minor]) }
}

/// The newest LLVM whose IR is read, which is the same for every architecture.
#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmLLVMVersion(arch: *const c_char, major: *mut c_int) -> c_int {
    let is_known = !arch.is_null() && unsafe { CStr::from_ptr(arch) }.to_string_lossy().parse::<Sm>().is_ok();
    if is_known { unsafe { store([LLVM_VERSION], [major]) } } else { INVALID_INPUT }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmCreateProgram(place: *mut Handle) -> c_int {
    if place.is_null() {
        return INVALID_PROGRAM;
    }
    unsafe { place.write(Box::into_raw(Box::default())) };
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmDestroyProgram(place: *mut Handle) -> c_int {
    let Some(place) = unsafe { place.as_mut() }.filter(|program| !program.is_null()) else { return INVALID_PROGRAM };
    drop(unsafe { Box::from_raw(std::mem::replace(place, ptr::null_mut())) });
    SUCCESS
}

unsafe fn add(program: Handle, buffer: *const u8, size: usize, name: *const c_char, is_lazy: bool) -> c_int {
    let add = |program: &mut Program| {
        if buffer.is_null() {
            return INVALID_INPUT;
        }
        // One byte past the limit is enough for the refusal, which comes with a log when the program is compiled.
        let (size, mut bytes) = (size.min(MOST_BYTES + 1), Vec::new());
        if bytes.try_reserve_exact(size).is_err() {
            return OUT_OF_MEMORY;
        }
        bytes.extend_from_slice(unsafe { slice::from_raw_parts(buffer, size) });
        let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }).filter(|name| !name.is_empty());
        program.modules.push(Module { name: name.unwrap_or(c"<unnamed>").to_string_lossy().into(), bytes, is_lazy });
        SUCCESS
    };
    unsafe { with(program, add) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmAddModuleToProgram(
    program: Handle,
    buffer: *const u8,
    size: usize,
    name: *const c_char,
) -> c_int {
    unsafe { add(program, buffer, size, name, false) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmLazyAddModuleToProgram(
    program: Handle,
    buffer: *const u8,
    size: usize,
    name: *const c_char,
) -> c_int {
    unsafe { add(program, buffer, size, name, true) }
}

unsafe fn make(product: Product, program: Handle, count: c_int, options: *const *const c_char) -> c_int {
    let make = |program: &mut Program| {
        let Some(options) = (unsafe { c_strings(count, options) }) else { return INVALID_OPTION };
        let options: Vec<_> = options.iter().map(|option| option.to_string_lossy().into_owned()).collect();
        let as_text = |messages: &[Message]| messages.iter().map(|message| format!("{message}\n")).collect();
        program.run(options::request(&options, product), as_text)
    };
    unsafe { with(program, make) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmCompileProgram(program: Handle, count: c_int, options: *const *const c_char) -> c_int {
    unsafe { make(Product::Ptx, program, count, options) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmVerifyProgram(program: Handle, count: c_int, options: *const *const c_char) -> c_int {
    unsafe { make(Product::Nothing, program, count, options) }
}

/// The size counts a NUL at the end.
unsafe fn tell_size(bytes: &[u8], size: *mut usize) -> c_int {
    if size.is_null() {
        return INVALID_INPUT;
    }
    unsafe { size.write(bytes.len() + 1) };
    SUCCESS
}

unsafe fn copy(bytes: &[u8], buffer: *mut u8) -> c_int {
    if buffer.is_null() {
        return INVALID_INPUT;
    }
    unsafe {
        buffer.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        buffer.add(bytes.len()).write(0);
    }
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmGetCompiledResultSize(program: Handle, size: *mut usize) -> c_int {
    unsafe { with(program, |program| tell_size(&program.result, size)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmGetCompiledResult(program: Handle, buffer: *mut u8) -> c_int {
    unsafe { with(program, |program| copy(&program.result, buffer)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmGetProgramLogSize(program: Handle, size: *mut usize) -> c_int {
    unsafe { with(program, |program| tell_size(&program.log, size)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmGetProgramLog(program: Handle, buffer: *mut u8) -> c_int {
    unsafe { with(program, |program| copy(&program.log, buffer)) }
}

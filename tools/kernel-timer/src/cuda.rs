//! CUPTI and the driver, loaded at run time. Layouts and constants are those of CUDA 13.0's headers.

use std::ffi::{CStr, OsStr, c_char, c_void};
use std::mem::offset_of;
use std::ptr::null_mut;
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, ensure};
use libloading::Library;

const DOMAIN_DRIVER_API: u32 = 1;
const DOMAIN_RUNTIME_API: u32 = 2;
const API_ENTER: u32 = 0;
const KIND_CONCURRENT_KERNEL: u32 = 10;
const FLUSH_FORCED: u32 = 1;
const BUFFER_BYTES: usize = 1 << 20;

/// The start of `CUpti_CallbackData`.
#[repr(C)]
struct CallbackData {
    site: u32,
    function_name: *const c_char,
    _parameters: *const c_void,
    return_value: *const i32,
}

/// The start of `CUpti_ActivityKernel10`, which `CUpti_ActivityKernel9` shares.
#[repr(C)]
struct KernelRecord {
    _kind_and_cache: [u8; 6],
    registers: u16,
    _partitioned_cache: [u32; 2],
    start: u64,
    end: u64,
    _completed_and_ids: [u32; 5],
    grid: [u32; 3],
    block: [u32; 3],
    _memory_and_ids: [u32; 7],
    name: *const c_char,
}

const _: () = {
    assert!(offset_of!(CallbackData, function_name) == 8 && offset_of!(CallbackData, return_value) == 24);
    assert!(offset_of!(KernelRecord, registers) == 6 && offset_of!(KernelRecord, name) == 104);
    assert!(offset_of!(KernelRecord, start) == 16 && offset_of!(KernelRecord, end) == 24);
    assert!(offset_of!(KernelRecord, grid) == 52 && offset_of!(KernelRecord, block) == 64);
};

pub struct Kernel {
    pub start: u64,
    pub nanoseconds: u64,
    pub registers: u16,
    pub blocks: u64,
    pub threads: u64,
    pub symbol: String,
}

#[derive(Clone, Copy)]
pub enum Call<'a> {
    Enter,
    /// Ask for the status only of a function that returns one.
    Exit {
        status: &'a dyn Fn() -> i32,
    },
}

#[derive(PartialEq)]
pub enum Flush {
    Finished,
    /// Everything, and nothing after it: CUPTI may be taken down next.
    Last,
}

type OnApi = unsafe extern "C" fn(*mut c_void, u32, u32, *const CallbackData);
type GiveBuffer = unsafe extern "C" fn(*mut *mut u8, *mut usize, *mut usize);
type TakeBuffer = unsafe extern "C" fn(*mut c_void, u32, *mut u8, usize, usize);

struct Tracer {
    next_record: unsafe extern "C" fn(*mut u8, usize, *mut *const u32) -> i32,
    flush_all: unsafe extern "C" fn(u32) -> i32,
    on_call: fn(&str, Call),
    on_kernel: fn(Kernel),
}

static TRACER: OnceLock<Tracer> = OnceLock::new();

/// Has every call of CUDA's API, and every kernel that has run, reported from now on.
pub fn trace(cupti: &OsStr, on_call: fn(&str, Call), on_kernel: fn(Kernel)) -> Result<()> {
    let check = |name, status: i32| {
        ensure!(status == 0, "{name} failed with CUPTI error {status}");
        Ok(())
    };
    // SAFETY: the types are the headers', and the library is never unloaded.
    unsafe {
        let cupti = Library::new(cupti).with_context(|| format!("cannot load {}", cupti.display()))?;
        let cupti = &*Box::leak(Box::new(cupti));
        let subscribe: unsafe extern "C" fn(*mut *mut c_void, OnApi, *mut c_void) -> i32 =
            *cupti.get("cuptiSubscribe")?;
        let enable_domain: unsafe extern "C" fn(u32, *mut c_void, u32) -> i32 = *cupti.get("cuptiEnableDomain")?;
        let register: unsafe extern "C" fn(GiveBuffer, TakeBuffer) -> i32 =
            *cupti.get("cuptiActivityRegisterCallbacks")?;
        let enable: unsafe extern "C" fn(u32) -> i32 = *cupti.get("cuptiActivityEnable")?;
        let next_record = *cupti.get("cuptiActivityGetNextRecord")?;
        let flush_all = *cupti.get("cuptiActivityFlushAll")?;
        TRACER.get_or_init(|| Tracer { next_record, flush_all, on_call, on_kernel });

        let mut subscriber = null_mut();
        check("cuptiSubscribe", subscribe(&mut subscriber, on_api, null_mut()))?;
        for domain in [DOMAIN_RUNTIME_API, DOMAIN_DRIVER_API] {
            check("cuptiEnableDomain", enable_domain(1, subscriber, domain))?;
        }
        check("cuptiActivityRegisterCallbacks", register(give_buffer, take_buffer))?;
        check("cuptiActivityEnable", enable(KIND_CONCURRENT_KERNEL))
    }
}

/// Hands the kernels' records to `on_kernel`.
pub fn flush(what: Flush) {
    static IS_CLOSED: Mutex<bool> = Mutex::new(false);
    let mut is_closed = IS_CLOSED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(tracer) = TRACER.get().filter(|_| !*is_closed) {
        *is_closed = what == Flush::Last;
        // SAFETY: any thread may flush.
        unsafe { (tracer.flush_all)(if *is_closed { FLUSH_FORCED } else { 0 }) };
    }
}

/// Waits for this thread's context, and gives CUDA's status.
pub fn synchronize() -> i32 {
    const SYMBOL_NOT_FOUND: i32 = 302;
    static SYNCHRONIZE: OnceLock<Option<unsafe extern "C" fn() -> i32>> = OnceLock::new();
    // SAFETY: the type is the header's, and the library is never unloaded.
    unsafe {
        let find = || Some(*Box::leak(Box::new(Library::new("libcuda.so.1").ok()?)).get("cuCtxSynchronize").ok()?);
        SYNCHRONIZE.get_or_init(find).map_or(SYMBOL_NOT_FOUND, |synchronize| synchronize())
    }
}

unsafe fn text<'a>(pointer: *const c_char) -> &'a str {
    // SAFETY: CUPTI's strings end with a zero.
    if pointer.is_null() { "" } else { unsafe { CStr::from_ptr(pointer) }.to_str().unwrap_or_default() }
}

unsafe extern "C" fn on_api(_user: *mut c_void, domain: u32, _id: u32, data: *const CallbackData) {
    let (Some(tracer), DOMAIN_DRIVER_API | DOMAIN_RUNTIME_API) = (TRACER.get(), domain) else { return };
    // SAFETY: these two domains pass a `CUpti_CallbackData`, valid for this call.
    unsafe {
        let status = || (*data).return_value.as_ref().copied().unwrap_or(0);
        let call = if (*data).site == API_ENTER { Call::Enter } else { Call::Exit { status: &status } };
        (tracer.on_call)(text((*data).function_name), call);
    }
}

unsafe extern "C" fn give_buffer(buffer: *mut *mut u8, size: *mut usize, most_records: *mut usize) {
    // SAFETY: CUPTI passes three places to write to. malloc gives the alignment of 8 that it needs.
    unsafe { (*buffer, *size, *most_records) = (libc::malloc(BUFFER_BYTES).cast(), BUFFER_BYTES, 0) };
}

unsafe extern "C" fn take_buffer(_context: *mut c_void, _stream: u32, buffer: *mut u8, _size: usize, filled: usize) {
    let Some(tracer) = TRACER.get() else { return };
    let product = |sides: [u32; 3]| sides.into_iter().map(u64::from).fold(1, u64::wrapping_mul);
    let mut kind = std::ptr::null();
    // SAFETY: the buffer is from `give_buffer`, and each record starts with the kind that gives its type.
    unsafe {
        while (tracer.next_record)(buffer, filled, &mut kind) == 0 {
            if *kind != KIND_CONCURRENT_KERNEL {
                continue;
            }
            let KernelRecord { start, end, registers, grid, block, name, .. } = *kind.cast();
            // A forced flush also gives the records of kernels that have not ended.
            if start != 0 && end > start {
                let (blocks, threads, symbol) = (product(grid), product(block), text(name).to_owned());
                (tracer.on_kernel)(Kernel { start, nanoseconds: end - start, registers, blocks, threads, symbol });
            }
        }
        libc::free(buffer.cast());
    }
}

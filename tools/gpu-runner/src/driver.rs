//! Every call into the CUDA driver. A handle is freed when its owner drops, and borrows keep the context alive.

mod images;
mod placed;

use std::ffi::{CString, c_int, c_void};
use std::ptr::null_mut;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use cudarc::driver::{CudaContext, CudaSlice, DevicePtr, result, sys};

use crate::{Arg, Grid, local_bytes};
use images::DeviceImage;
use placed::{FencedPages, PlacedBuffer};

const WARM_UP_LAUNCHES: usize = 2;
const MAX_PARAMETER_BYTES: usize = 32764;
/// The driver's default of 1 MiB silently drops the oldest lines of a talkative kernel.
const PRINTF_BUFFER_BYTES: usize = 64 << 20;

unsafe extern "C" {
    fn fflush(stream: *mut c_void) -> c_int;
}

/// The machine's first GPU.
pub struct Gpu {
    context: Arc<CudaContext>,
    idle_pages: Mutex<Vec<FencedPages>>,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        // SAFETY: this only tries to load the driver's library.
        ensure!(unsafe { sys::is_culib_present() }, "no GPU: NVIDIA's driver (libcuda.so) is not installed");
        let context = CudaContext::new(0).context("no GPU")?;
        // SAFETY: the context is current, and the call takes no pointer.
        unsafe { sys::cuCtxSetLimit(sys::CUlimit::CU_LIMIT_PRINTF_FIFO_SIZE, PRINTF_BUFFER_BYTES) }.result()?;
        Ok(Self { context, idle_pages: Mutex::default() })
    }

    pub fn name(&self) -> Result<String> {
        Ok(self.context.name()?)
    }

    /// The compute capability, as the number in `sm_90`.
    pub fn sm(&self) -> Result<u32> {
        let (major, minor) = self.context.compute_capability()?;
        Ok(u32::try_from(major * 10 + minor)?)
    }

    /// Loads a cubin, or PTX, which the driver compiles for this card.
    pub fn load(&self, image: &[u8]) -> Result<Module<'_>> {
        self.context.bind_to_thread()?;
        let image = [image, &[0]].concat();
        let mut log = [0u8; 4096];
        let mut options =
            [sys::CUjit_option::CU_JIT_ERROR_LOG_BUFFER, sys::CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr().cast::<c_void>(), log.len() as *mut c_void];
        let mut handle = null_mut();
        // SAFETY: the image ends in NUL, and the two options have their two values.
        unsafe {
            sys::cuModuleLoadDataEx(&mut handle, image.as_ptr().cast(), 2, options.as_mut_ptr(), values.as_mut_ptr())
        }
        .result()
        .with_context(|| format!("cannot load the module: {}", String::from_utf8_lossy(&log).trim_matches('\0')))?;
        Ok(Module { gpu: self, handle })
    }
}

/// Loaded code. The driver cannot check a launch's arguments, so they must match the kernel's parameters.
pub struct Module<'gpu> {
    gpu: &'gpu Gpu,
    handle: sys::CUmodule,
}

// SAFETY: the driver's calls are thread-safe, and each use of the handle first binds the context to its thread.
unsafe impl Send for Module<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Module<'_> {}

impl Module<'_> {
    /// Runs a kernel to its end and copies the outputs back. What it prints goes to standard output.
    pub fn run(&self, kernel: &str, grid: Grid, args: &mut [Arg]) -> Result<()> {
        let launch = Launch::new(self, kernel, grid, args)?;
        launch.start()?;
        launch.finish()?;
        for (arg, buffer) in args.iter_mut().zip(&launch.buffers) {
            match (arg, buffer) {
                (Arg::Output(bytes), Some(Buffer::Plain(buffer))) => {
                    self.gpu.context.default_stream().memcpy_dtoh(buffer, *bytes)?;
                }
                (Arg::Placed(bytes, _), Some(Buffer::Placed(buffer))) => buffer.download(bytes)?,
                (Arg::WriteImage(_, pixels), Some(Buffer::Image(image))) => image.download(pixels)?,
                _ => {}
            }
        }
        launch.finish()
    }

    /// The median time of `samples` launches in milliseconds, after a warm-up. Nothing is copied back.
    pub fn time(&self, kernel: &str, grid: Grid, args: &[Arg], samples: usize) -> Result<f32> {
        ensure!(samples > 0, "timing needs at least one sample");
        let launch = Launch::new(self, kernel, grid, args)?;
        let stream = self.gpu.context.default_stream();
        let timestamp = || stream.record_event(Some(sys::CUevent_flags::CU_EVENT_DEFAULT));
        for _ in 0..WARM_UP_LAUNCHES {
            launch.start()?;
        }
        // Queued back to back, the launches keep the card busy, so the host's latency is not measured.
        let mut events = vec![timestamp()?];
        for _ in 0..samples {
            launch.start()?;
            events.push(timestamp()?);
        }
        launch.finish()?;
        let mut times = events.windows(2).map(|pair| pair[0].elapsed_ms(&pair[1])).collect::<Result<Vec<_>, _>>()?;
        times.sort_by(f32::total_cmp);
        Ok(times[samples / 2])
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        let _ = self.gpu.context.bind_to_thread();
        // SAFETY: the handle is ours and no launch borrows it. Unloading fails only in a context that already has.
        let _ = unsafe { result::module::unload(self.handle) };
    }
}

enum Buffer<'gpu> {
    Plain(CudaSlice<u8>),
    Placed(PlacedBuffer<'gpu>),
    Image(DeviceImage<'gpu>),
}

/// A kernel with its arguments on the device.
struct Launch<'a> {
    module: &'a Module<'a>,
    function: sys::CUfunction,
    grid: Grid,
    shared_bytes: u32,
    parameters: Vec<Vec<u8>>,
    /// Into `parameters`.
    pointers: Vec<*const u8>,
    buffers: Vec<Option<Buffer<'a>>>,
}

impl<'a> Launch<'a> {
    fn new(module: &'a Module<'a>, kernel: &str, grid: Grid, args: &[Arg]) -> Result<Self> {
        module.gpu.context.bind_to_thread()?;
        let stream = module.gpu.context.default_stream();
        // SAFETY: the module is loaded.
        let function = unsafe { result::module::get_function(module.handle, CString::new(kernel)?) }
            .with_context(|| format!("no kernel named {kernel}"))?;
        let shared_bytes = local_bytes(args);
        if shared_bytes > 0 {
            // Without this, static and dynamic shared memory together may have 48 KiB.
            let most = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            // SAFETY: the function is loaded.
            unsafe { sys::cuFuncSetAttribute(function, most, shared_bytes.try_into()?) }
                .result()
                .with_context(|| format!("{kernel} cannot have {shared_bytes} bytes of dynamic shared memory"))?;
        }
        let mut launch = Self {
            module,
            function,
            grid,
            shared_bytes,
            parameters: Vec::new(),
            pointers: Vec::new(),
            buffers: Vec::new(),
        };
        for (index, arg) in args.iter().enumerate() {
            let upload = |bytes: &[u8]| -> Result<_> {
                let buffer = stream.clone_htod(bytes)?;
                let address = buffer.device_ptr(&stream).0;
                Ok((address.to_le_bytes().to_vec(), Some(Buffer::Plain(buffer))))
            };
            let upload_image = |image, pixels: &[u8], is_written| -> Result<_> {
                let image = DeviceImage::upload(module.gpu, image, pixels, is_written)?;
                Ok((image.parameter(), Some(Buffer::Image(image))))
            };
            let (parameter, buffer) = match arg {
                Arg::Scalar(bytes) => (bytes.clone(), None),
                Arg::Input([]) | Arg::Output([]) | Arg::Placed([], _) => (vec![0; 8], None),
                Arg::Input(bytes) => upload(bytes)?,
                Arg::Output(bytes) => upload(bytes)?,
                Arg::Placed(bytes, placement) => {
                    let buffer = PlacedBuffer::upload(module.gpu, bytes, *placement)?;
                    (
                        buffer.address.wrapping_add_signed(placement.pointer_offset).to_le_bytes().to_vec(),
                        Some(Buffer::Placed(buffer)),
                    )
                }
                Arg::Local(_) => (local_bytes(&args[..index]).to_le_bytes().to_vec(), None),
                Arg::ReadImage(image, pixels) => upload_image(*image, pixels, false)?,
                Arg::WriteImage(image, pixels) => upload_image(*image, pixels, true)?,
                Arg::Within { argument, offset } => {
                    let start = launch.parameters.get(*argument).and_then(|bytes| bytes.first_chunk());
                    let start = start.with_context(|| format!("argument {argument} is not an earlier pointer"))?;
                    (u64::from_le_bytes(*start).wrapping_add_signed(*offset).to_le_bytes().to_vec(), None)
                }
            };
            launch.parameters.push(parameter);
            launch.buffers.push(buffer);
        }
        // The kernel decides how many pointers the driver follows and how far. Wrong arguments find zeros there.
        launch.parameters.push(Vec::new());
        for parameter in &mut launch.parameters {
            // In a debug build `resize` takes longer than a small launch.
            parameter.extend_from_slice(&[0; MAX_PARAMETER_BYTES]);
            launch.pointers.push(parameter.as_ptr());
        }
        launch.pointers.resize(MAX_PARAMETER_BYTES, launch.pointers[args.len()]);
        Ok(launch)
    }

    fn start(&self) -> Result<()> {
        let parameters = self.pointers.as_ptr().cast_mut().cast();
        let Grid { blocks: [bx, by, bz], threads: [tx, ty, tz] } = self.grid;
        let (function, shared) = (self.function, self.shared_bytes);
        // SAFETY: the driver only reads the parameters, before it returns, and `new` padded them for any kernel.
        unsafe { sys::cuLaunchKernel(function, bx, by, bz, tx, ty, tz, shared, null_mut(), parameters, null_mut()) }
            .result()
            .context("cannot launch the kernel")
    }

    fn finish(&self) -> Result<()> {
        let outcome = self.module.gpu.context.synchronize();
        // SAFETY: null means every C stream. The driver prints through C's buffers, which Rust never flushes.
        unsafe { fflush(null_mut()) };
        outcome.context("the kernel failed")
    }
}

//! Loads PTX or a cubin, launches a kernel and times it. The driver is loaded at run time, so building needs no CUDA.
//!
//! ```text
//! let gpu = Gpu::open()?;
//! let module = gpu.load(ptx.as_bytes())?;
//! module.run("scale", Grid::from(1024), args![&input, &mut output, 2.0f32])?;
//! ```

#[allow(unsafe_code)]
mod driver;
mod image;
mod launch;

pub use driver::{Gpu, Module};
pub use image::{DATA_TYPES, DataType, Encoding, Image, ORDERS, Order};
pub use launch::{Arg, Fence, Grid, Placement, local_bytes};

/// What `gpu-run --batch` writes after each job's output, followed by a line that is empty or holds the error.
pub const END_OF_JOB: &str = "\0end of job\0";

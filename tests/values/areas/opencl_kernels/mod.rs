//! OpenCL kernels, launched as docs/opencl-kernels.md says.

mod example;
mod images;
mod pointers;
mod reference;

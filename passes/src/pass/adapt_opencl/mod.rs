//! `nvptx-adapt-opencl`: gives OpenCL kernels parameters that CUDA's driver can pass, and lowers images and samplers.
//!
//! ```llvm
//! define ptx_kernel void @k(ptr addrspace(3) %tile, ptr addrspace(4) %table)   ; before
//!
//! define ptx_kernel void @k(i32 %offset, ptr addrspace(1) %table) {            ; after
//!   %tile = getelementptr i8, ptr addrspace(3) @__nvptx_local_memory, i32 %offset
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes=nvptx-adapt-opencl`

mod constant_pointers;
mod images;
mod parameters;
mod stubs;

use crate::job::{Job, front_end};
use crate::llvm::Function;

/// Before the optimiser, which then sees through the parameters and folds constant samplers.
pub fn adapt_kernels_and_images(job: &mut Job) {
    // OpenCL's own driver passes these parameters as they are.
    if job.module.is_for_opencl_driver() || !front_end::has_opencl_names(job.module) {
        return;
    }
    stubs::inline_bodies(job);
    for kernel in kernels(job) {
        require_block_size(job, kernel);
        parameters::adapt(job, kernel);
    }
    images::lower(job);
}

/// After inlining, when most pointers show where they come from.
pub fn redirect_constant_pointers(job: &mut Job) {
    if !job.module.is_for_opencl_driver() && job.module.has_named_metadata(c"opencl.ocl.version") {
        constant_pointers::run(job);
    }
}

fn kernels<'m>(job: &Job<'m>) -> Vec<Function<'m>> {
    job.module.definitions().filter(|function| function.is_kernel() || function.is_spir_kernel()).collect()
}

fn require_block_size(job: &mut Job, kernel: Function) {
    let Some(sizes) = kernel.attached_numbers("reqd_work_group_size") else { return };
    let sizes: Vec<_> = sizes.into_iter().map(|size| size as u32).collect();
    // ptxas refuses the two together.
    let is_bounded = ["reqntid", "maxntid"].into_iter().any(|name| kernel.launch_property(name).is_some());
    if let (Ok(sizes), false) = (sizes.try_into(), is_bounded) {
        kernel.set_launch_sizes("reqntid", sizes);
        job.changed();
    }
}

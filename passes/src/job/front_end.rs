//! Which front end made a module, for the few things that the same IR means differently in each.

use crate::llvm::Module;

/// How libdevice names its own compiler, in any module that it was linked into.
const LIBDEVICE_PRODUCER: &str = "clang version 3.8.0";

/// Whether a compiler made it from source text, in which the user declared its functions. Hand-written and generated
/// IR names no compiler. Nor does clang with `-fno-ident`, but it always states the size of `wchar_t`.
pub fn is_from_source(module: Module) -> bool {
    module.flag("wchar_size").is_some() || module.producers().any(|producer| !producer.starts_with(LIBDEVICE_PRODUCER))
}

/// Whether OpenCL's names, such as `mad` and `barrier`, are built in. In other languages they are the user's.
pub fn has_opencl_names(module: Module) -> bool {
    module.has_named_metadata(c"opencl.ocl.version") || !is_from_source(module)
}

/// Whether it is the device's side of a CUDA or an OpenMP program.
pub fn is_offload(module: Module) -> bool {
    module.flag("openmp-device").is_some() || (module.flag("nvvm-reflect-ftz").is_some() && is_from_source(module))
}

/// Whether it was written for NVIDIA's libNVVM, as Numba's modules are.
pub fn is_nvvm_ir(module: Module) -> bool {
    module.has_named_metadata(c"nvvmir.version") && !is_from_source(module)
}

/// Whether lowering waits for an LTO link, if one follows. clang gives CUDA's and OpenMP's link no plugin.
pub fn waits_for_link(module: Module, before_link: bool) -> bool {
    before_link && !is_offload(module)
}

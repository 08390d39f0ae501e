//! PTX cannot call an entry, so a kernel that is called needs a copy that is a device function.

use crate::llvm::{Function, Linkage};

pub fn device_copy(kernel: Function) -> Function {
    let copy = kernel.copy(&format!("{}.device", kernel.name()), Linkage::Internal);
    copy.set_kernel(false);
    copy.remove_attributes_under("nvvm.");
    copy
}

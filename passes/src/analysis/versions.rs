//! Which kernels can be given a second copy of their body.

use super::{convergence, cost};
use crate::llvm::Function;

const LARGEST_KERNEL: u32 = 6_000;

/// Both versions share the stack slots, which must therefore come first.
pub fn may_have_versions(kernel: Function) -> bool {
    let mut body = kernel.instructions().skip_while(|inst| inst.is_fixed_slot());
    kernel.is_kernel()
        && !kernel.has_attribute("optsize")
        && !body.any(|inst| inst.is_stack_slot() || convergence::is_unique(inst))
        && kernel.blocks().all(|block| block.address().is_none())
        && cost::of_all(kernel.instructions()) <= LARGEST_KERNEL
}

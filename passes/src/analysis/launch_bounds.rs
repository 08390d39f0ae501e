//! What a kernel says of its launches.

use crate::llvm::Function;

pub const REGISTERS_IN_A_BLOCK: u32 = 65_536;

/// What the kernel's own launch bounds leave each thread.
pub fn stated_limit(kernel: Function) -> Option<u32> {
    let product = |name| {
        let numbers = kernel.launch_property(name)?;
        numbers.split(',').try_fold(1u32, |product, number| product.checked_mul(number.trim().parse().ok()?))
    };
    let threads = product("maxntid").or_else(|| product("reqntid"));
    let by_threads =
        threads.map(|threads| REGISTERS_IN_A_BLOCK / threads.saturating_mul(product("minctasm").unwrap_or(1)).max(1));
    product("maxnreg").into_iter().chain(by_threads).min()
}

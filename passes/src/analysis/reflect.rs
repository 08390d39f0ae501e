//! `__nvvm_reflect` queries, by which one module holds code for several targets.

use crate::llvm::{Function, Inst, Module};
use crate::target::Target;

/// In LLVM 18 the intrinsic is overloaded on its pointer's address space.
pub const FUNCTIONS: [&str; 6] = [
    "__nvvm_reflect",
    "__nvvm_reflect_ocl",
    "llvm.nvvm.reflect",
    "llvm.nvvm.reflect.p0",
    "llvm.nvvm.reflect.p1",
    "llvm.nvvm.reflect.p4",
];

pub const NAME_IS_NOT_CONSTANT: &str = "the argument of a reflect query must be a constant string";
pub const NAME_HELP: &str = "write the name in the call, as in __nvvm_reflect(\"__CUDA_ARCH\")";

pub struct Query<'m> {
    pub call: Inst<'m>,
    /// `None` when the argument is not a constant string.
    pub name: Option<Vec<u8>>,
}

pub fn queries(module: Module) -> Vec<Query> {
    FUNCTIONS
        .into_iter()
        .filter_map(|name| module.function(name).filter(|function| function.is_declaration()))
        .flat_map(Function::calls)
        .filter(|call| call.ty().int_width().is_some())
        .map(|call| Query { call, name: call.arguments().first().and_then(|name| name.as_c_string()) })
        .collect()
}

/// As in LLVM, a name with no meaning gives 0.
pub fn answer(name: &[u8], target: Option<Target>, flush_to_zero: bool) -> i64 {
    match name {
        b"__CUDA_ARCH" => target.map_or(0, |target| i64::from(target.sm.number) * 10),
        b"__CUDA_FTZ" => flush_to_zero.into(),
        b"__CUDA_PREC_SQRT" | b"__CUDA_PREC_DIV" => 1,
        _ => 0,
    }
}

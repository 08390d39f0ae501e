//! clang 22 puts an OpenCL kernel's body in a function of its own. That stays for other units after it has been inlined
//! into the kernel, so each fault in it is found twice.

use crate::diagnostic::Diagnostic;
use crate::llvm::{Function, Module};

const PREFIX: &str = "__clang_ocl_kern_imp_";

pub fn body_of<'m>(module: Module<'m>, kernel: &str) -> Option<Function<'m>> {
    module.function(&format!("{PREFIX}{kernel}"))
}

/// Adds a diagnostic. Of one in a kernel and the same in its body, only the kernel's is kept.
pub fn add_once(module: Module, all: &mut Vec<Diagnostic>, new: Diagnostic) {
    let repeats = |in_body: &Diagnostic, in_kernel: &Diagnostic| {
        let kernel = in_body.function.as_deref().and_then(|name| name.strip_prefix(PREFIX));
        kernel.is_some()
            && kernel == in_kernel.function.as_deref()
            && (&in_body.location, &in_body.message) == (&in_kernel.location, &in_kernel.message)
    };
    if new.function.as_deref().is_some_and(|name| name.starts_with(PREFIX) || body_of(module, name).is_some()) {
        if all.iter().any(|old| repeats(&new, old)) {
            return;
        }
        all.retain(|old| !repeats(old, &new));
    }
    all.push(new);
}

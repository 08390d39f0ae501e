//! `!nvvm.annotations`, where LLVM 18 to 20 keep what later versions say with a calling convention and attributes.

use super::sys::{core::*, prelude::*};
use super::{Function, Global, LLVM_VERSION, c_string};
use std::ffi::c_char;

// SAFETY: the shim's two functions accept any symbol, and keys are C strings that outlive the call.
unsafe extern "C" {
    fn np_has_annotations(module: LLVMModuleRef) -> bool;
    fn np_annotation(symbol: LLVMValueRef, key: *const c_char, number: *mut u64) -> bool;
}

impl Global<'_> {
    pub fn annotation(self, key: &str) -> Option<u64> {
        let mut number = 0;
        unsafe { np_annotation(self.raw(), c_string(key).as_ptr(), &mut number) }.then_some(number)
    }
}

impl Function<'_> {
    /// Whether only an annotation says that this is a kernel.
    pub fn is_annotated_kernel(self) -> bool {
        !self.has_kernel_convention() && self.annotation("kernel") == Some(1)
    }

    /// Sets a property with one number, in the way that this LLVM's back end reads.
    pub fn set_launch_property(self, name: &str, number: u32) {
        if LLVM_VERSION >= 21 {
            return self.set_attribute(&["nvvm.", name].concat(), &number.to_string());
        }
        let module = self.module();
        unsafe {
            let key = LLVMMDStringInContext2(module.context(), name.as_ptr().cast(), name.len());
            let mut fields =
                [LLVMValueAsMetadata(self.raw()), key, LLVMValueAsMetadata(module.int(32).int(number.into()).0)];
            let node = LLVMMDNodeInContext2(module.context(), fields.as_mut_ptr(), fields.len());
            LLVMAddNamedMetadataOperand(
                module.0,
                c"nvvm.annotations".as_ptr(),
                LLVMMetadataAsValue(module.context(), node),
            );
        }
    }

    /// The same for a property with a number for each axis.
    pub fn set_launch_sizes(self, name: &str, [x, y, z]: [u32; 3]) {
        if LLVM_VERSION >= 21 {
            return self.set_attribute(&["nvvm.", name].concat(), &format!("{x},{y},{z}"));
        }
        for (axis, size) in [("x", x), ("y", y), ("z", z)] {
            self.set_launch_property(&[name, axis].concat(), size);
        }
    }

    /// The attribute `nvvm.NAME`, such as `32,4` for `maxntid`, or the same read from annotations.
    pub fn launch_property(self, name: &str) -> Option<String> {
        self.attribute(&["nvvm.", name].concat()).or_else(|| {
            unsafe { np_has_annotations(self.module().0) }.then_some(())?;
            let joint = if name == "cluster_dim" { "_" } else { "" };
            let sizes = ["x", "y", "z"].map(|axis| self.annotation(&format!("{name}{joint}{axis}")));
            let Some(last) = sizes.iter().rposition(Option::is_some) else {
                return self.annotation(name).map(|number| number.to_string());
            };
            Some(sizes[..=last].iter().map(|size| size.unwrap_or(1).to_string()).collect::<Vec<_>>().join(","))
        })
    }
}

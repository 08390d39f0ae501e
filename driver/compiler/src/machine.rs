//! Sets LLVM up, and makes its code generator for a target.

use crate::{Context, OptimizationLevel, Ptx, Sm, Suffix, Target};
use nvptx_passes::inkwell::llvm_sys::{core::LLVMContextSetDiscardValueNames, support::LLVMParseCommandLineOptions};
use nvptx_passes::inkwell::targets::{self, CodeModel, RelocMode, TargetMachine, TargetTriple};
use std::sync::Once;

/// For work that is the same on every target.
pub fn any() -> TargetMachine {
    of(Target { sm: Sm { number: 75, suffix: Suffix::None }, ptx: Ptx(70) }, OptimizationLevel::None)
}

pub fn of(target: Target, level: OptimizationLevel) -> TargetMachine {
    static STARTED: Once = Once::new();
    STARTED.call_once(start_llvm);
    let triple = TargetTriple::create("nvptx64-nvidia-cuda");
    let nvptx = targets::Target::from_triple(&triple).expect("NVPTX is registered");
    let (processor, features) = (target.sm.to_string(), format!("+ptx{}", target.ptx.0));
    let machine =
        nvptx.create_target_machine(&triple, &processor, &features, level, RelocMode::Default, CodeModel::Default);
    machine.expect("NVPTX has a code generator")
}

/// PTX shows no names of instructions or blocks, and making them takes time. Text cannot be parsed after this.
pub fn name_no_more_values(context: &Context) {
    // SAFETY: the context is live.
    unsafe { LLVMContextSetDiscardValueNames(context.raw(), 1) }
}

fn start_llvm() {
    targets::Target::initialize_nvptx(&Default::default());
    // The readers would verify a module with debug information themselves, print its fault and end the process.
    let arguments = [c"nvptx-compiler".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
    // SAFETY: the count is right, and all the strings are static.
    unsafe { LLVMParseCommandLineOptions(arguments.len() as _, arguments.as_ptr(), c"".as_ptr()) }
}

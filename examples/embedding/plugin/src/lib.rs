//! `opt -load-pass-plugin=libgpu_math.so -passes=gpu-math`: a pass of another project's that lowers libm calls.

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::{LlvmModulePass, ModuleAnalysisManager, PassBuilder, PipelineParsing, PreservedAnalyses};
use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

// From nvptx_passes.h.
const UNCHANGED: c_int = 0;
extern "C" {
    fn nvptx_passes_run(module: *mut c_void, pipeline: *const c_char, callback: *mut c_void, data: *mut c_void)
        -> c_int;
}

struct GpuMath;

impl LlvmModulePass for GpuMath {
    fn run_pass(&self, module: &mut Module, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        let pipeline = c"nvptx-remap-libm,nvptx-link-libdevice";
        // With no callback, the tool that loaded this plugin prints the diagnostics.
        match unsafe { nvptx_passes_run(module.as_mut_ptr().cast(), pipeline.as_ptr(), null_mut(), null_mut()) } {
            UNCHANGED => PreservedAnalyses::All,
            _ => PreservedAnalyses::None,
        }
    }
}

#[llvm_plugin::plugin(name = "gpu-math", version = "0.1")]
fn register(builder: &mut PassBuilder) {
    builder.add_module_pipeline_parsing_callback(|name, passes| {
        if name != "gpu-math" {
            return PipelineParsing::NotParsed;
        }
        passes.add_pass(GpuMath);
        PipelineParsing::Parsed
    });
}

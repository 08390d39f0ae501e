//! `libnvptxpasses.so`: the passes as a plugin for `opt -load-pass-plugin=` and `clang -fpass-plugin=`.

mod ffi;

use nvptx_passes::inkwell::module::Module;
use nvptx_passes::{Diagnostic, Options, PassBuilder, Report};
use std::sync::atomic::{AtomicBool, Ordering};

// The shared library is the C API too.
use nvptxpasses_c as _;

/// clang announces code generation too, but its optimiser has done the job by then. llc has no optimiser.
static HOST_OPTIMIZES: AtomicBool = AtomicBool::new(false);

/// The target that a host generates code for.
struct Machine {
    triple: String,
    cpu: String,
    features: String,
    optimize: bool,
}

fn register(builder: &PassBuilder<'static>) {
    HOST_OPTIMIZES.store(true, Ordering::Relaxed);
    nvptx_passes::register(builder, parameters);
}

/// Those of the environment, for a host such as rustc that gives a plugin no options, and then the command line's.
fn parameters() -> String {
    let inherited = std::env::var_os("NVPTX_PASSES_PARAMETERS").unwrap_or_default();
    format!("{};{}", inherited.to_string_lossy(), ffi::flags())
}

/// The whole job inside llc, whose own target is the one that counts. Returns whether the module is refused.
fn before_code_generation(module: &Module, machine: &Machine) -> bool {
    const LLC_DEFAULT: &str = "sm_30";
    if HOST_OPTIMIZES.load(Ordering::Relaxed) {
        return false;
    }
    if !machine.triple.starts_with("nvptx") {
        return refuse_gpu_of_other_target(module, machine);
    }
    let sm = if machine.cpu.is_empty() { LLC_DEFAULT } else { &machine.cpu };
    let report = Options::read(&format!("{};sm={sm}", parameters())).map_or_else(
        |bad| bad,
        |mut options| {
            let versions = machine.features.split(',').filter(|it| it.starts_with("+ptx"));
            options.ptx = versions.filter_map(|it| it.parse().ok()).max().or_else(|| options.sm?.first_ptx());
            nvptx_passes::run_before_code_generation(module, machine.optimize, &options)
        },
    );
    report.emit(module);
    report.has_errors()
}

/// llc takes a module with no triple for its own machine's, and has chosen that back end before it calls a plugin. With
/// a GPU for its processor, that back end crashes.
fn refuse_gpu_of_other_target(module: &Module, Machine { triple, cpu, .. }: &Machine) -> bool {
    let is_gpu = cpu.starts_with("sm_");
    if is_gpu {
        let message = format!("-mcpu={cpu} is an NVIDIA GPU, but llc is generating code for {triple}");
        let help =
            "add -mtriple=nvptx64-nvidia-cuda; without it, a module with no triple is compiled for this computer";
        Report::from(Diagnostic::error(message, help)).emit(module);
    }
    is_gpu
}

//! `libnvptxpasses.so`: the passes as a plugin for `opt -load-pass-plugin=` and `clang -fpass-plugin=`.
//!
//! `flags` is the text of the host's `-nvptx-passes=` options. `element` is one of a pipeline string, such as
//! `nvptx-remap-libm<raise>`, and its parameters override the flags.

mod ffi;

use nvptx_passes::inkwell::module::Module;
use nvptx_passes::{Hook, Options, Pass, Point, Report};

// The shared library is the C API too.
use nvptxpasses_c as _;

fn options(flags: &str, parameters: &str) -> Result<Options, Report> {
    Options::read(&format!("{flags};{parameters}"))
}

/// Whether TargetLibraryInfo is fed after this element or, with no element, in the default pipelines.
fn feeds_libm(flags: &str, element: &str) -> bool {
    match Pass::with_parameters(element) {
        Some((pass, parameters)) => {
            pass == Pass::RemapLibm && options(flags, parameters).is_ok_and(|it| it.raise && it.feeds_libm())
        }
        None => options(flags, "").is_ok_and(|options| options.feeds_libm()),
    }
}

/// Returns whether the module changed.
fn run_element(module: &Module, flags: &str, element: &str) -> bool {
    let Some((pass, parameters)) = Pass::with_parameters(element) else { return false };
    let report = options(flags, parameters).map_or_else(|bad| bad, |options| nvptx_passes::run(module, pass, &options));
    report.emit(module);
    report.changed
}

/// Returns whether the module changed.
fn run_hook(module: &Module, flags: &str, hook: Hook) -> bool {
    let options = options(flags, "").unwrap_or_else(|bad| {
        if hook.point == Point::Start {
            bad.emit(module);
        }
        Options::default()
    });
    nvptx_passes::run_hook(module, hook, &options)
}

/// The whole job inside llc, whose own target is the one that counts. Returns whether the module is refused.
fn run_for_machine(module: &Module, flags: &str, cpu: &str, features: &str, optimize: bool) -> bool {
    const LLC_DEFAULT: &str = "sm_30";
    let sm = if cpu.is_empty() { LLC_DEFAULT } else { cpu };
    let report = options(flags, &format!("sm={sm}")).map_or_else(
        |bad| bad,
        |mut options| {
            let stated = features.split(',').filter(|it| it.starts_with("+ptx")).filter_map(|it| it.parse().ok()).max();
            options.ptx = stated.or_else(|| options.sm?.first_ptx());
            nvptx_passes::run_before_code_generation(module, optimize, &options)
        },
    );
    report.emit(module);
    report.has_errors()
}

//! `libnvptxpasses.so`: the passes as a plugin for `opt -load-pass-plugin=` and `clang -fpass-plugin=`.
//!
//! `flags` is the text of the host's `-nvptx-passes=` options. `element` is one of a pipeline string, such as
//! `nvptx-remap-libm<raise>`, and its parameters override the flags.

mod ffi;

use nvptx_passes::inkwell::module::Module;
use nvptx_passes::{Diagnostic, Hook, Options, Pass, Point, Report};

/// The pass that an element names, and its parameters.
fn split(element: &str) -> Option<(Pass, &str)> {
    let alone = Pass::named(element).map(|pass| (pass, ""));
    alone.or_else(|| {
        let (name, parameters) = element.strip_suffix('>')?.rsplit_once('<')?;
        Some((Pass::named(name)?, parameters))
    })
}

fn options(flags: &str, parameters: &str) -> Result<Options, Report> {
    let help = "separate parameters with ';', as in nvptx-passes<sm=90;ptx=80>";
    format!("{flags};{parameters}")
        .parse()
        .map_err(|why| Diagnostic::error(format!("nvptx-passes: {why}"), help).into())
}

/// Whether TargetLibraryInfo is fed after this element or, with no element, in the default pipelines.
fn feeds_libm(flags: &str, element: &str) -> bool {
    match split(element) {
        Some((pass, parameters)) => {
            pass == Pass::RemapLibm && options(flags, parameters).is_ok_and(|it| it.raise && it.feeds_libm())
        }
        None => options(flags, "").is_ok_and(|options| options.feeds_libm()),
    }
}

/// Returns whether the module changed.
fn run_element(module: &Module, flags: &str, element: &str) -> bool {
    let Some((pass, parameters)) = split(element) else { return false };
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

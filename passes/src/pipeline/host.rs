//! The passes inside someone else's pass builder: in its default pipelines, and by name in its pipeline strings.

use super::points::{self, Hook, Point};
use super::{Run, feeds_libm, is_nvptx, run_in, without_repeats};
use crate::diagnostic::Report;
use crate::llvm::{PassBuilder, Scope};
use crate::options::{Options, Pass};

/// Registers the passes as a plugin does. `flags` gives parameters for all of them, and is asked whenever they are needed.
/// Those of an element, as in `nvptx-remap-libm<raise>`, override them.
pub fn register(builder: &PassBuilder<'static>, flags: fn() -> String) {
    builder.on_pipeline_element(move |element, passes| {
        let Some((pass, parameters)) = Pass::with_parameters(element) else { return false };
        let parameters = parameters.to_owned();
        let options = move || Options::read(&format!("{};{parameters}", flags()));
        let feeds = pass == Pass::RemapLibm && options().is_ok_and(|options| options.raise && feeds_libm(&options));
        passes.add(move |module, analyses| {
            let report = options().map_or_else(|bad| bad, |options| run_in(module, Some(analyses), pass, &options));
            report.emit(module);
            report.changed
        });
        if feeds {
            passes.feed_libm(is_nvptx);
        }
        true
    });
    let feeds = move || Options::read(&flags()).is_ok_and(|options| feeds_libm(&options));
    points::hook_pipelines(builder, move |hook| run_hook(hook, &flags()), feeds);
}

/// Hosts go on to code generation after an error, where they may crash, so the last hook empties a refused module.
fn run_hook(Hook { module, analyses, point, stage }: Hook, flags: &str) -> bool {
    let options = Options::read(flags).unwrap_or_else(|bad| {
        if point == Point::Start {
            bad.emit(module);
        }
        Options::default()
    });
    if !is_nvptx(module) {
        return false;
    }
    let (scope, mut report) = (Scope::open(module), Report::default());
    let run = Run { module: scope.module(), analyses: Some(analyses), options: &options };
    run.at(point, points::with_phase_of(run.module, stage), &mut report);
    let report = without_repeats(report);
    report.emit(module);
    let refused = point == Point::Last && run.module.host_has_errors();
    if refused {
        run.module.discard_contents();
    }
    report.changed || refused
}

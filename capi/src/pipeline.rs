//! Reads and runs a list of our passes.

use nvptx_passes::inkwell::module::Module;
use nvptx_passes::{Diagnostic, Options, Pass, Report};

/// The report of each pass, up to the first that finds an error.
pub fn run(module: &Module, pipeline: &str) -> Vec<Report> {
    let passes = match parse(pipeline).and_then(|passes| verify(module).map(|()| passes)) {
        Ok(passes) => passes,
        Err(refusal) => return vec![refusal],
    };
    let mut reports = Vec::new();
    for (pass, options) in passes {
        if !reports.last().is_some_and(Report::has_errors) {
            reports.push(nvptx_passes::run(module, pass, &options));
        }
    }
    reports
}

/// Unlike opt, a caller may not have checked its module, and LLVM's passes crash on a bad one.
fn verify(module: &Module) -> Result<(), Report> {
    module.verify().map_err(|why| {
        let message = format!("the module is not valid IR: {}", why.to_string_lossy().trim_end());
        Diagnostic::error(message, "run LLVM's verifier after the code that builds it").into()
    })
}

fn parse(pipeline: &str) -> Result<Vec<(Pass, Options)>, Report> {
    let mut depth = 0;
    let ends_element = |letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        letter == ',' && depth == 0
    };
    pipeline.split(ends_element).map(|element| parse_element(element.trim())).collect()
}

fn parse_element(element: &str) -> Result<(Pass, Options), Report> {
    let Some((pass, parameters)) = Pass::with_parameters(element) else {
        let help = format!("the passes are {}", Pass::all().map(Pass::name).collect::<Vec<_>>().join(", "));
        return Err(Diagnostic::error(format!("nvptx-passes: unknown pass '{element}'"), help).into());
    };
    Ok((pass, Options::read(parameters)?))
}

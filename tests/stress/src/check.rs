//! What must hold for any module. All but ptxas runs in this process, since starting opt costs more than a pass does.

use anyhow::{Error, Result, ensure};
use nvptx_compiler::{Context, Diagnostic, OptimizationLevel, Options, Pass, Passes, Report, Settings, Target, Unit};
use std::collections::HashMap;
use testkit::tools;

pub const WHOLE_JOB: &str = "nvptx-passes";

/// In an order that leaves code for llc.
pub const PASSES: &[&str] = &[
    "nvptx-resolve-arch",
    "nvptx-lower-builtins",
    "nvptx-form-dp4a",
    "nvptx-lower-printf",
    "nvptx-tune",
    "nvptx-optimize-memory",
    "nvptx-combine-atomics",
    "nvptx-adapt-opencl",
    "nvptx-simplify-math",
    "nvptx-remap-libm",
    "nvptx-link-libdevice",
    "nvptx-legalize",
    "print<nvptx-requirements>",
    "nvptx-verify-sm",
];

#[derive(PartialEq)]
struct Outcome {
    ir: String,
    diagnostics: Vec<Diagnostic>,
    printed: String,
    is_refused: bool,
}

pub struct Checker {
    target: Target,
    options: Options,
}

/// Tells the parent process what a crash would be due to.
fn enter(stage: &str) {
    println!("stage {stage}");
}

/// How often each function is called.
fn callees(ir: &str) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for name in ir.lines().filter_map(|line| line.split_once(" call ")?.1.split_once('@')?.1.split('(').next()) {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

impl Checker {
    pub fn new(target: Target) -> Checker {
        Checker { target, options: "whole-program".parse().expect("the parameter exists") }
    }

    pub fn parse<'c>(&self, context: &'c Context, ir: &str) -> Result<Unit<'c>> {
        Unit::read(context, ir.as_bytes(), self.target, OptimizationLevel::Default).map_err(Error::msg)
    }

    pub fn with_debug_information(&self, ir: &str) -> Result<String> {
        let context = Context::create();
        let unit = self.parse(&context, ir)?;
        unit.run_llvm_passes("debugify").map_err(Error::msg)?;
        Ok(unit.ir())
    }

    pub fn run(&self, pass: &str, unit: &Unit) -> Report {
        unit.run(Pass::named(pass).expect("the pass exists"), &self.options)
    }

    /// Gives `None` if the pass had nothing to do or to say.
    fn apply(&self, pass: &str, ir: &str) -> Result<Option<Outcome>> {
        let context = Context::create();
        let unit = self.parse(&context, ir)?;
        let before = unit.ir();
        let report = self.run(pass, &unit);
        unit.verify().map_err(Error::msg)?;
        let (ir, is_refused) = (unit.ir(), report.has_errors());
        ensure!(report.changed || ir == before, "a change was not reported");
        ensure!(!report.diagnostics.iter().any(|it| it.message.starts_with("internal error")), "a panic");
        let is_idle = ir == before && report.diagnostics.is_empty() && report.printed.is_empty();
        Ok((!is_idle).then_some(Outcome { ir, diagnostics: report.diagnostics, printed: report.printed, is_refused }))
    }

    /// Gives the IR after the pass, unless the pass refuses it.
    fn check_pass(&self, pass: &str, ir: &str) -> Result<Option<String>> {
        enter(pass);
        let Some(first) = self.apply(pass, ir)? else { return Ok(Some(ir.into())) };
        ensure!(self.apply(pass, ir)?.as_ref() == Some(&first), "the same input gave another result");
        if first.is_refused {
            first.diagnostics.iter().for_each(|diagnostic| println!("  {}", diagnostic.message.escape_debug()));
            return Ok(None);
        }
        enter(&format!("{pass}, second run"));
        if let Some(second) = self.apply(pass, &first.ir)? {
            ensure!(!second.is_refused, "it refuses its own output: {}", second.diagnostics[0]);
            let before = self.parse(&Context::create(), &first.ir)?.ir();
            match pass {
                // LLVM's optimiser seldom rests after one run.
                WHOLE_JOB => {}
                // These run a few of LLVM's passes, or raise a call and lower it again.
                "nvptx-simplify-math" | "nvptx-remap-libm" => {
                    let (known, mut now) = (callees(&before), callees(&second.ir).into_iter());
                    ensure!(now.all(|(name, count)| known.get(name) >= Some(&count)), "there are new calls")
                }
                _ => ensure!(second.ir == before, "the module changed again"),
            }
        }
        Ok(Some(first.ir))
    }

    fn check_back_end(&self, ir: &str, after: &str) -> Result<()> {
        enter(&format!("back end after {after}"));
        let settings = Settings { passes: Passes::None, ..Settings::new(self.target) };
        let (ptx, _) = tools::compile_ir(ir.as_bytes(), &settings)?;
        enter(&format!("ptxas after {after}"));
        tools::assemble(&ptx, self.target).map(drop)
    }

    /// Checks each pass, on the input or else `in_sequence`, and then the whole job. Says whether that accepts it.
    pub fn check(&self, input: &str, in_sequence: bool) -> Result<bool> {
        self.parse(&Context::create(), input)?;
        if in_sequence {
            let mut lowered = Some(input.to_owned());
            for pass in PASSES {
                lowered = lowered.map_or(Ok(None), |ir| self.check_pass(pass, &ir))?;
            }
            lowered.map_or(Ok(()), |ir| self.check_back_end(&ir, "the passes in sequence"))?;
        } else {
            PASSES.iter().try_for_each(|pass| self.check_pass(pass, input).map(drop))?;
        }
        let Some(lowered) = self.check_pass(WHOLE_JOB, input)? else { return Ok(false) };
        self.check_back_end(&lowered, WHOLE_JOB).map(|()| true)
    }
}

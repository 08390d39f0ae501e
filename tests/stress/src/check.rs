//! What must hold for any module. All but ptxas runs in this process, since starting opt costs more than a pass does.

use anyhow::{Result, anyhow, ensure};
use nvptx_passes::inkwell::OptimizationLevel;
use nvptx_passes::inkwell::context::Context;
use nvptx_passes::inkwell::memory_buffer::MemoryBuffer;
use nvptx_passes::inkwell::module::Module;
use nvptx_passes::inkwell::passes::PassBuilderOptions;
use nvptx_passes::inkwell::targets::{self, CodeModel, FileType, RelocMode, TargetMachine, TargetTriple};
use nvptx_passes::{Diagnostic, Options, Pass};
use std::collections::HashMap;
use testkit::{Target, tools};

pub const WHOLE_JOB: &str = "nvptx-passes";

/// In an order that leaves code for llc.
pub const PASSES: &[&str] = &[
    "nvptx-resolve-arch",
    "nvptx-lower-builtins",
    "nvptx-form-dp4a",
    "nvptx-lower-printf",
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
    machine: TargetMachine,
}

/// Tells the parent process what a crash would be due to.
fn enter(stage: &str) {
    println!("stage {stage}");
}

fn text_of(module: &Module) -> String {
    module.print_to_string().to_string()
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
        targets::Target::initialize_nvptx(&Default::default());
        let Target { sm, ptx } = &target;
        let triple = TargetTriple::create("nvptx64-nvidia-cuda");
        let machine = targets::Target::from_triple(&triple).expect("LLVM has NVPTX").create_target_machine(
            &triple,
            &format!("sm_{sm}"),
            &format!("+ptx{ptx}"),
            OptimizationLevel::Default,
            RelocMode::Default,
            CodeModel::Default,
        );
        let options = format!("sm={sm};ptx={ptx};whole-program").parse().expect("the target is known");
        Checker { target, options, machine: machine.expect("LLVM knows the target") }
    }

    pub fn parse<'c>(&self, context: &'c Context, ir: &str) -> Result<Module<'c>> {
        let layout = self.machine.get_target_data().get_data_layout();
        let head = format!("target datalayout = {:?}\ntarget triple = \"nvptx64-nvidia-cuda\"\n", layout.as_str());
        let text = format!("{}{ir}\0", if ir.contains("target triple") { "" } else { &head });
        let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "random");
        context.create_module_from_ir(buffer).map_err(|message| anyhow!("cannot parse the IR: {}", message.to_string()))
    }

    pub fn with_debug_information(&self, ir: &str) -> Result<String> {
        let context = Context::create();
        let module = self.parse(&context, ir)?;
        module
            .run_passes("debugify", &self.machine, PassBuilderOptions::create())
            .map_err(|it| anyhow!(it.to_string()))?;
        Ok(text_of(&module))
    }

    pub fn run(&self, pass: &str, module: &Module) -> nvptx_passes::Report {
        nvptx_passes::run(module, Pass::named(pass).expect("the pass exists"), &self.options)
    }

    /// Gives `None` if the pass had nothing to do or to say.
    fn apply(&self, pass: &str, ir: &str) -> Result<Option<Outcome>> {
        let context = Context::create();
        let module = self.parse(&context, ir)?;
        let before = text_of(&module);
        let report = self.run(pass, &module);
        module.verify().map_err(|message| anyhow!("invalid IR: {}", message.to_string()))?;
        let (ir, is_refused) = (text_of(&module), report.has_errors());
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
            let before = text_of(&self.parse(&Context::create(), &first.ir)?);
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
        enter(&format!("llc after {after}"));
        let context = Context::create();
        let ptx = self.machine.write_to_memory_buffer(&self.parse(&context, ir)?, FileType::Assembly);
        let ptx = ptx.map_err(|message| anyhow!(message.to_string()))?;
        enter(&format!("ptxas after {after}"));
        let ptx = String::from_utf8_lossy(ptx.as_slice());
        let output =
            tools::capture(tools::ptxas(&self.target).args(["-o", "/dev/null", "-"]), ptx.trim_end_matches('\0'))?;
        ensure!(output.code == Some(0), "exit code {:?}: {}", output.code, output.stderr);
        Ok(())
    }

    /// Checks each pass, on the input or else `in_sequence`, and then the whole job. Says whether that accepts it.
    pub fn check(&self, input: &str, in_sequence: bool) -> Result<bool> {
        self.parse(&Context::create(), input)?.verify().map_err(|message| anyhow!(message.to_string()))?;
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

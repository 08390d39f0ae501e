//! A module on its way to PTX.

use crate::{Context, Diagnostic, OptimizationLevel, Options, Pass, Report, Target, input, log};
use nvptx_passes::inkwell::module::Module;
use nvptx_passes::inkwell::passes::PassBuilderOptions;
use nvptx_passes::inkwell::targets::{self, CodeModel, FileType, RelocMode, TargetMachine, TargetTriple};
use std::sync::Once;

/// The steps of [`compile`](crate::compile), for a caller that looks at the module between them.
///
/// They run on the caller's thread and report to its context's handler, so an error of LLVM's ends the process.
pub struct Unit<'context> {
    module: Module<'context>,
    machine: TargetMachine,
    target: Target,
    level: OptimizationLevel,
}

impl<'context> Unit<'context> {
    /// Parses and verifies text or bitcode.
    pub fn read(
        context: &'context Context,
        ir: &[u8],
        target: Target,
        level: OptimizationLevel,
    ) -> Result<Self, Box<Diagnostic>> {
        let machine = machine_for(target, level);
        let unit = Unit { module: input::parse(context, ir, &machine)?, machine, target, level };
        unit.verify().map(|()| unit)
    }

    pub fn verify(&self) -> Result<(), Box<Diagnostic>> {
        self.module.verify().map_err(|why| {
            let message = format!("the module is not valid IR: {}", why.to_string_lossy().trim_end());
            Diagnostic::error(message, "correct the front end or the pass that wrote it").into()
        })
    }

    /// Runs one of our passes, or the whole job, for this unit's target and level.
    pub fn run(&self, pass: Pass, options: &Options) -> Report {
        let mut options = options.clone();
        (options.sm, options.ptx) = (Some(self.target.sm), Some(self.target.ptx));
        match pass {
            Pass::All => {
                nvptx_passes::run_before_code_generation(&self.module, self.level != OptimizationLevel::None, &options)
            }
            _ => nvptx_passes::run(&self.module, pass, &options),
        }
    }

    /// Runs a pipeline of LLVM's own passes, such as `default<O2>`.
    pub fn run_llvm_passes(&self, pipeline: &str) -> Result<(), Box<Diagnostic>> {
        let outcome = self.module.run_passes(pipeline, &self.machine, PassBuilderOptions::create());
        outcome.map_err(|why| Diagnostic::error(why.to_string_lossy(), "`opt -print-passes` lists the passes").into())
    }

    pub fn ir(&self) -> String {
        self.module.print_to_string().to_string_lossy().into_owned()
    }

    /// The back end rewrites the module as it goes, so this is the last step.
    pub(crate) fn generate_ptx(self, comments: bool) -> Result<String, Box<Diagnostic>> {
        self.machine.set_asm_verbosity(comments);
        let ptx = self.machine.write_to_memory_buffer(&self.module, FileType::Assembly);
        let ptx = ptx.map_err(|why| log::from_llvm(&why.to_string_lossy()))?;
        Ok(String::from_utf8_lossy(ptx.as_slice()).into_owned())
    }
}

fn machine_for(target: Target, level: OptimizationLevel) -> TargetMachine {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| targets::Target::initialize_nvptx(&Default::default()));
    let triple = TargetTriple::create("nvptx64-nvidia-cuda");
    let nvptx = targets::Target::from_triple(&triple).expect("NVPTX was just registered");
    let (processor, features) = (target.sm.to_string(), format!("+ptx{}", target.ptx.0));
    let machine =
        nvptx.create_target_machine(&triple, &processor, &features, level, RelocMode::Default, CodeModel::Default);
    machine.expect("NVPTX has a code generator")
}

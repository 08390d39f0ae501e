//! A module on its way to PTX.

use crate::{Context, Diagnostic, Input, OptimizationLevel, Options, Pass, Report, Target, input, log, machine};
use nvptx_passes::inkwell::module::Module;
use nvptx_passes::inkwell::passes::PassBuilderOptions;
use nvptx_passes::inkwell::targets::{FileType, TargetMachine};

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
        Ok(Unit::new(Input::unnamed(ir).read(context, &machine::any())?, target, level))
    }

    pub(crate) fn new(module: Module<'context>, target: Target, level: OptimizationLevel) -> Self {
        Unit { module, machine: machine::of(target, level), target, level }
    }

    pub fn verify(&self) -> Result<(), Box<Diagnostic>> {
        input::fault_of(&self.module).map_or(Ok(()), |fault| Err(input::invalid(&fault, None).into()))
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

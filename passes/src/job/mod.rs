//! What a pass works with: the module, the options and somewhere to report.

pub mod call_chains;
pub mod front_end;
pub mod invocation;
pub mod kernel_bodies;
pub mod libdevice;
pub mod opt_out;
pub mod progress;
pub mod registers;
pub mod user_lines;

use crate::diagnostic::{Diagnostic, Remark, Report, Severity};
use crate::llvm::{Analyses, AnalysisCache, Frame, Function, Inst, Module, Optimizer, Value};
use crate::options::{Options, Pass};
use crate::target::{Ptx, Target};
use call_chains::CallChains;
use std::cell::OnceCell;
use std::ffi::CStr;

/// What the host's pipeline says of the compilation.
#[derive(Clone, Copy)]
pub struct Stage {
    /// False at `-O0`.
    pub optimize: bool,
    /// Whether an LTO link is still to come.
    pub before_link: bool,
    /// Whether this is ThinLTO, before the link or after it, when the module is still one of several.
    pub thin: bool,
}

pub struct Job<'a> {
    pub module: Module<'a>,
    pub options: &'a Options,
    pub stage: Stage,
    /// Whether the pass was named by itself, so that what runs around it is the user's choice.
    pub is_alone: bool,
    pass: &'static CStr,
    report: &'a mut Report,
    cache: &'a AnalysisCache<'a>,
    target: OnceCell<Option<Target>>,
    call_chains: OnceCell<CallChains>,
}

impl Stage {
    /// An optimising pipeline with no LTO.
    pub const PLAIN: Stage = Stage { optimize: true, before_link: false, thin: false };
}

impl<'a> Job<'a> {
    /// A pass that is named by itself has no `stage`.
    pub fn new(
        module: Module<'a>,
        options: &'a Options,
        stage: Option<Stage>,
        pass: Pass,
        cache: &'a AnalysisCache<'a>,
        report: &'a mut Report,
    ) -> Self {
        let (stage, is_alone) = (stage.unwrap_or(Stage::PLAIN), stage.is_none());
        let (pass, target, call_chains) = (pass.c_name(), OnceCell::new(), OnceCell::new());
        Job { module, options, stage, is_alone, pass, report, cache, target, call_chains }
    }

    /// LLVM's analyses of a definition, which it keeps from one question and one step to the next until code changes.
    pub fn analyses<'f>(&self, function: Function<'f>) -> Analyses<'f>
    where
        'a: 'f,
    {
        self.cache.of(function, || self.new_optimizer())
    }

    /// Runs a pipeline such as `sroa,simplifycfg` on definitions, `optnone` ones aside. It ends the handles into them.
    pub fn run_function_passes(&self, functions: &[Function], pipeline: &str) {
        if !functions.is_empty() {
            self.cache.optimizer(|| self.new_optimizer()).run_function_passes(functions, pipeline);
        }
    }

    fn new_optimizer(&self) -> Optimizer {
        Optimizer::new(self.module, &Target::cpu(self.target()))
    }

    /// `None` when neither the options nor the module name an architecture.
    pub fn target(&self) -> Option<Target> {
        *self.target.get_or_init(|| Target::of(self.module, self.options.sm, self.options.ptx))
    }

    /// Whether lowering is left to the LTO link.
    pub fn defers_to_link(&self) -> bool {
        front_end::waits_for_link(self.module, self.stage.before_link)
    }

    /// Whether no other device code will share the GPU's limited memories with this module.
    pub fn sees_whole_program(&self) -> bool {
        let is_whole_cuda = front_end::is_offload(self.module) && invocation::compiles_whole_cuda_program();
        !self.stage.before_link && (self.options.whole_program || is_whole_cuda)
    }

    /// Whether code in this function may be made faster, and not only made to compile.
    pub fn may_simplify(&self, function: Function) -> bool {
        self.may_inline_into(function) && !opt_out::is_marked(function)
    }

    pub fn may_inline_into(&self, function: Function) -> bool {
        self.stage.optimize && !function.has_attribute("optnone") && !function.has_attribute("strictfp")
    }

    /// Every change to the module must be told, here or by `rewrote`, or the host keeps stale analyses.
    pub fn changed(&mut self) {
        self.report.changed = true;
    }

    /// Tells of a change at an instruction that is still there, with a remark for `-Rpass=nvptx`.
    pub fn rewrote(&mut self, at: Inst, remark: impl FnOnce() -> String) {
        self.changed();
        self.remark(at, false, remark);
    }

    /// A remark for `-Rpass-missed=nvptx`.
    pub fn missed(&mut self, at: Inst, remark: impl FnOnce() -> String) {
        self.remark(at, true, remark);
    }

    /// A remark on a whole function, at the first of its own lines.
    pub fn remark_on(&mut self, function: Function, is_missed: bool, text: impl FnOnce() -> String) {
        if self.wants_remarks() {
            let located = function.instructions().find(|inst| inst.frames()[0].location.is_some());
            let at = located.or(function.instructions().next()).expect("it has a body");
            self.send_remark(at, is_missed, at.frames().len() - 1, text());
        }
    }

    fn remark(&mut self, at: Inst, is_missed: bool, text: impl FnOnce() -> String) {
        if !self.wants_remarks() {
            return;
        }
        let mut frames = at.frames();
        let depth = user_lines::innermost(&frames);
        // A header's wrapper gets its remarks once it has been inlined into the user's code.
        if depth.is_none() && frames[0].location.is_some() && !at.function().is_kernel() {
            return;
        }
        let (depth, text) = (depth.unwrap_or(0), text());
        // Inlining and unrolling copy a line.
        if frames.swap_remove(depth).location.is_none_or(|line| self.report.remarked.insert((line, text.clone()))) {
            self.send_remark(at, is_missed, depth, text);
        }
    }

    fn wants_remarks(&self) -> bool {
        self.options.keep_remarks || self.module.wants_remarks(self.pass)
    }

    /// `depth` picks the one of the instruction's frames that the remark points at.
    fn send_remark(&mut self, at: Inst, is_missed: bool, depth: usize, text: String) {
        if !self.options.keep_remarks {
            return at.remark(self.pass, is_missed, depth, &text);
        }
        let (pass, location) = (self.pass.to_string_lossy().into_owned(), at.frames().swap_remove(depth).location);
        self.report.remarks.push(Remark { pass, is_missed, text, location, function: at.function().name() });
    }

    /// Notes that an error would go away with this version of PTX.
    pub fn ask_for_ptx(&mut self, version: Ptx) {
        self.report.needed_ptx = self.report.needed_ptx.max(Some(version));
    }

    /// Reports at an instruction, a function or a variable.
    pub fn error<'v>(&mut self, at: impl Into<Value<'v>>, message: impl Into<String>, help: impl Into<String>) {
        let diagnostic = self.locate(at.into(), Diagnostic::error(message, help));
        self.report(diagnostic);
    }

    pub fn warning<'v>(&mut self, at: impl Into<Value<'v>>, message: impl Into<String>, help: impl Into<String>) {
        let diagnostic = self.locate(at.into(), Diagnostic::error(message, help));
        self.report(Diagnostic { severity: Severity::Warning, ..diagnostic });
    }

    pub fn print(&mut self, text: &str) {
        self.report.printed += text;
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        kernel_bodies::add_once(self.module, &mut self.report.diagnostics, diagnostic);
    }

    fn locate(&self, at: Value, diagnostic: Diagnostic) -> Diagnostic {
        let frames = match (at.as_inst(), at.as_function()) {
            (Some(inst), _) => inst.frames(),
            (_, Some(function)) if !function.is_declaration() => {
                vec![Frame { function: function.name(), location: function.location() }]
            }
            _ => return Diagnostic { location: at.as_global().and_then(|global| global.location()), ..diagnostic },
        };
        let function = frames.last().map(|frame| frame.function.clone());
        let (frames, call_chain) = self.call_chains.get_or_init(|| CallChains::of(self.module)).describe(frames);
        let shown = user_lines::innermost(&frames).filter(|_| frames[0].location.is_some()).unwrap_or(0);
        Diagnostic { location: frames[shown].location.clone(), function, call_chain: Some(call_chain), ..diagnostic }
    }
}

//! The way from IR to PTX: read and link, choose the target, run the passes, generate code.

use crate::{
    Compiled, Context, Diagnostic, Emit, Input, Options, Pass, Passes, Refusal, Report, Settings, Target, Unit,
};
use crate::{fatal_errors, link, log, machine};
use nvptx_passes::inkwell::module::Module;

/// Compiles a module, given as text or as bitcode. One with no triple is taken for 64-bit NVPTX.
///
/// Several threads may call this at once. The first call takes over the process's handler for LLVM's fatal errors.
///
/// LLVM crashes on some damaged bitcode, and on some IR that it cannot compile, and no handler can catch that. So give
/// unknown input a process of its own, as `nvptxc` and its library do.
pub fn compile(ir: &[u8], settings: &Settings) -> Compiled {
    link_and_compile(vec![Input::unnamed(ir)], settings)
}

/// Like [`compile`], for the modules of one program. libdevice may be among them, and then no other is looked for.
pub fn link_and_compile(mut inputs: Vec<Input>, settings: &Settings) -> Compiled {
    let mut settings = settings.clone();
    fatal_errors::catch(move || {
        // The passes must see calls of its functions, not their code, to make them cheaper.
        let is_alone = inputs.len() == 1;
        for input in inputs.extract_if(.., |input| !is_alone && input.is_libdevice()) {
            settings.options.libdevice_bitcode = Some(input.bytes.into());
        }
        let mut attempt = Attempt::make(&inputs, &settings);
        if let Some(target) = attempt.better_target(&settings) {
            attempt = Attempt::make(&inputs, &Settings { target: Some(target), ..settings });
        }
        attempt.compiled
    })
}

struct Attempt {
    compiled: Compiled,
    report: Report,
}

impl Attempt {
    fn make(inputs: &[Input], settings: &Settings) -> Attempt {
        let mut attempt = Attempt { compiled: Compiled::new(Ok(String::new()), Vec::new()), report: Report::default() };
        attempt.compiled.output = attempt.take_steps(inputs, settings);
        attempt.compiled.diagnostics = log::take().into_iter().map(|it| with_place_in(inputs, it)).collect();
        attempt.compiled.remarks = std::mem::take(&mut attempt.report.remarks);
        attempt
    }

    /// The same card with the newer PTX that an error asked for, if the version is ours to choose.
    fn better_target(&self, settings: &Settings) -> Option<Target> {
        let tried = self.compiled.target.filter(|_| settings.target.is_none() && settings.options.ptx.is_none())?;
        Some(Target { ptx: self.report.needed_ptx.filter(|&needed| needed > tried.ptx)?, ..tried })
    }

    fn take_steps(&mut self, inputs: &[Input], settings: &Settings) -> Result<String, Refusal> {
        let context = Context::create();
        log::listen_to(&context);
        let module = link::read_and_link(&context, inputs, settings)?;
        if settings.emit != Emit::Ir {
            machine::name_no_more_values(&context);
        }
        let mut options = settings.options.clone();
        match settings.emit {
            Emit::Nothing => return Ok(String::new()),
            Emit::Requirements if settings.target.is_none() && options.sm.is_none() => {
                return Ok(nvptx_passes::run(&module, Pass::PrintRequirements, &options).printed);
            }
            // The report is for a module that its target cannot run, too.
            Emit::Requirements => options.disabled.push(Pass::VerifySm),
            Emit::Ptx | Emit::Ir => {}
        }
        let target = settings.target.map_or_else(|| choose_target(&module, &options), Ok);
        let target = *self.compiled.target.insert(target.map_err(log::refuse(Refusal::NoTarget))?);
        let unit = Unit::new(module, target, settings.level);
        match settings.passes {
            Passes::Ours(pass) => self.report = unit.run(pass, &options),
            Passes::Stock => {
                let pipeline = format!("default<O{}>", settings.level as u32);
                unit.run_llvm_passes(&pipeline).map_err(log::refuse(Refusal::Unsupported))?
            }
            Passes::None => {}
        }
        self.report.diagnostics.drain(..).for_each(log::record);
        refuse_after_errors()?;
        let output = match settings.emit {
            Emit::Ir => unit.ir(),
            Emit::Requirements => unit.run(Pass::PrintRequirements, &options).printed,
            _ => unit.generate_ptx(settings.comments).map_err(log::refuse(Refusal::Unsupported))?,
        };
        // The back end goes on after an error, and writes PTX that lacks what it could not compile.
        refuse_after_errors().map(|()| output)
    }
}

fn choose_target(module: &Module, options: &Options) -> Result<Target, Box<Diagnostic>> {
    let (message, help) = match nvptx_passes::choose_target(module, options) {
        None => ("no GPU architecture is given, and the modules name none".to_owned(), "name one, such as sm 90"),
        Some(Target { sm, .. }) if sm.is_newer_than_tables() => (
            format!("{sm} is newer than this compiler"),
            "compile PTX for an older architecture, such as sm 120; the driver translates it for a newer card",
        ),
        Some(Target { ptx, .. }) if ptx.is_newer_than_tables() => {
            (format!("{ptx} is newer than this compiler"), "leave the version out; newer tools read older PTX")
        }
        Some(target) => return Ok(target),
    };
    Err(Diagnostic::error(message, help).into())
}

/// Without debug information, a diagnostic points at its function in the IR.
fn with_place_in(inputs: &[Input], mut diagnostic: Diagnostic) -> Diagnostic {
    if let (None, Some(function)) = (&diagnostic.location, &diagnostic.function) {
        let mut places = inputs.iter().map(|input| input.place_of_definition(function));
        diagnostic.location = places.find(|place| place.line != 0 || inputs.len() == 1);
    }
    diagnostic
}

fn refuse_after_errors() -> Result<(), Refusal> {
    if log::has_errors() { Err(Refusal::Unsupported) } else { Ok(()) }
}

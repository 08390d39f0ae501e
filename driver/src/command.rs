//! The command line of `nvptxc`.

use crate::choices::Choices;
use crate::protocol::{Failure, MOST_BYTES, Message, Module, Product, Response};
use crate::worker;
use anstream::{AutoStream, ColorChoice};
use clap::Parser;
use nvptx_compiler::Diagnostic;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

const SUCCESS: u8 = 0;
const REFUSED: u8 = 1;
const MISUSED: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  nvptxc --sm 90 in.ll -o out.ptx
  nvptxc --sm 90 kernel.bc --library helpers.bc -o out.cubin
  nvptxc --requirements in.ll

The exit code is 0 on success, 1 if the input is refused, and 2 for a mistake in the options.";

#[derive(Parser)]
#[command(name = "nvptxc", bin_name = "nvptxc", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_override_self = true, about = "Compiles LLVM IR for NVIDIA GPUs to PTX or a cubin", long_about = None)]
struct Arguments {
    /// The modules to link and compile, as text or bitcode; - is standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,

    /// The file to write; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// A module of which only what the others use is kept; may be repeated
    #[arg(short, long, value_name = "FILE")]
    library: Vec<PathBuf>,

    #[command(flatten)]
    choices: Choices,

    /// When messages have colour
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

/// Gives the exit code.
pub fn run(words: Vec<OsString>) -> u8 {
    if words.get(1).is_some_and(|word| word == worker::FLAG) {
        return worker::serve().map_or(REFUSED, |()| SUCCESS);
    }
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(error) => {
            _ = error.print();
            return if error.use_stderr() { MISUSED } else { SUCCESS };
        }
    };
    let colour = match arguments.color {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    };
    let destination = arguments.output.clone();
    let Response { output, messages } = compile(arguments).unwrap_or_else(|refusal| refusal);
    let mut errors = AutoStream::new(io::stderr(), colour);
    let mut show = |message: Message| _ = writeln!(errors, "{message:#}");
    messages.into_iter().for_each(&mut show);
    match output.map(|bytes| write(&destination, &bytes)) {
        Ok(Ok(())) => SUCCESS,
        // The reader has what it wanted, as `head` has.
        Ok(Err(why)) if why.kind() == ErrorKind::BrokenPipe => SUCCESS,
        Ok(Err(why)) => {
            let message = format!("cannot write {}: {why}", name_of(&destination, "standard output"));
            show(Diagnostic::error(message, "name another file with -o").into());
            REFUSED
        }
        Err(Failure::BadOption) => MISUSED,
        Err(_) => REFUSED,
    }
}

fn compile(Arguments { inputs, output, library, choices, .. }: Arguments) -> Result<Response, Response> {
    let request = choices.request(match output.extension().and_then(|extension| extension.to_str()) {
        Some("cubin") => Product::Cubin,
        Some("ll") => Product::Ir,
        _ => Product::Ptx,
    });
    if request.product == Product::Cubin && is_stream(&output) && io::stdout().is_terminal() {
        return Err(Response::failed(Failure::BadOption, "a cubin is not for a terminal", "name a file with -o"));
    }
    if let Some(input) = inputs.iter().chain(&library).find(|input| is_same_file(input, &output)) {
        let message = format!("the output would replace the input {}", input.display());
        return Err(Response::failed(Failure::BadOption, message, "name another file with -o"));
    }
    let files = inputs.iter().map(|path| (path, false)).chain(library.iter().map(|path| (path, true)));
    let modules = files.map(|(path, is_lazy)| read(path, is_lazy)).collect::<Result<Vec<_>, _>>()?;
    Ok(worker::ask(&request, &modules))
}

fn is_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    let identity = |path: &Path| {
        let file = path.metadata().ok().filter(|file| file.is_file() && !is_stream(path))?;
        Some((file.dev(), file.ino()))
    };
    identity(first).is_some_and(|first| Some(first) == identity(second))
}

fn name_of(path: &Path, stream: &str) -> String {
    if is_stream(path) { stream.to_owned() } else { path.display().to_string() }
}

fn read(path: &Path, is_lazy: bool) -> Result<Module, Response> {
    let (name, mut bytes) = (name_of(path, "<stdin>"), Vec::new());
    let mut read_from = |source: &mut dyn Read| source.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    let outcome = if is_stream(path) {
        read_from(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| read_from(&mut file))
    };
    match outcome {
        Ok(_) => Ok(Module { name, bytes, is_lazy }),
        Err(why) => {
            let help = "name a file of LLVM IR, or - for standard input";
            Err(Response::failed(Failure::NoModule, format!("cannot read {name}: {why}"), help))
        }
    }
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if !is_stream(path) {
        return fs::write(path, bytes);
    }
    io::stdout().write_all(bytes)?;
    io::stdout().flush()
}

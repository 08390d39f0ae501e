//! Has NVIDIA's assembler make a cubin.

use crate::protocol::{Failure, Kind, Message, Request};
use nvptx_compiler::{Diagnostic, Options, Sm};
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{fs, io};

const WAY_TO_PTXAS: &str =
    "install a CUDA toolkit or run `pip install nvidia-cuda-nvcc-cu12`, or name ptxas with --ptxas";

/// Whether these arguments make ptxas write code that is still to be linked.
pub fn leaves_link(arguments: &[String]) -> bool {
    arguments.iter().any(|argument| argument == "-c" || argument == "--compile-only")
}

pub fn assemble(
    ptx: &str,
    sm: Sm,
    request: &Request,
    options: &Options,
    messages: &mut Vec<Message>,
) -> Result<Vec<u8>, Failure> {
    let mut fail = |message: String, help: &str| {
        messages.push(Diagnostic::error(message, help).into());
        Failure::Unsupported
    };
    let ptxas =
        find(request, options).ok_or_else(|| fail("a cubin needs ptxas, which was not found".into(), WAY_TO_PTXAS))?;
    let mut command = Command::new(&ptxas);
    command.arg(format!("-arch={sm}")).args(&request.ptxas_arguments);
    let (output, cubin) =
        run(command, ptx).map_err(|why| fail(format!("cannot run {}: {why}", ptxas.display()), WAY_TO_PTXAS))?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim_end().replace('\n', "\n  ");
    let Some(cubin) = cubin.filter(|_| output.status.success()) else {
        let help =
            "compile to PTX to see its lines; if this ptxas is too old for the target, name another with --ptxas";
        return Err(fail(format!("{} failed ({}):\n  {said}", ptxas.display(), output.status), help));
    };
    if !said.is_empty() {
        let kind = if said.contains("warning") { Kind::Warning } else { Kind::Remark };
        messages.push(Message { kind, place: None, body: said });
    }
    Ok(cubin)
}

/// The one that is named, or on `PATH`, or in the same toolkit or wheel as libdevice.
fn find(request: &Request, options: &Options) -> Option<PathBuf> {
    let beside_libdevice = || {
        let root = nvptx_passes::find_libdevice(options).ok()?.ancestors().nth(3)?.to_owned();
        Some(root.join("bin/ptxas")).filter(|ptxas| ptxas.is_file())
    };
    request.ptxas.as_ref().map(PathBuf::from).or_else(|| which::which("ptxas").ok()).or_else(beside_libdevice)
}

fn run(mut ptxas: Command, ptx: &str) -> io::Result<(Output, Option<Vec<u8>>)> {
    let folder = tempfile::tempdir()?;
    let (input, cubin) = (folder.path().join("module.ptx"), folder.path().join("module.cubin"));
    fs::write(&input, ptx)?;
    Ok((ptxas.arg(input).arg("-o").arg(&cubin).output()?, fs::read(cubin).ok()))
}

//! libNVVM's options, as a request.

use crate::protocol::{Failure, Product, Request, Response};
use nvptx_compiler::Sm;
use std::collections::HashSet;

/// libNVVM 13.0's, which stand for the options that are not given.
const DEFAULTS: [&str; 6] = ["-arch=compute_75", "-opt=3", "-ftz=0", "-fma=1", "-prec-div=1", "-prec-sqrt=1"];

const KNOWN: &str = "the options are -arch=compute_90 and the like, -opt=0 to -opt=3, -ftz=, -fma=, -prec-div= and \
                     -prec-sqrt= with 0 or 1, -g, -generate-line-info, -maxreg=N, -ptx-version-target=N and -nvptx-passes=PARAMETERS";

pub fn request(options: &[String], product: Product) -> Result<Request, Response> {
    let refuse = |message: String, help: &str| Response::failed(Failure::BadOption, message, help);
    let mut request = Request { product, checks_nvvm_version: true, ..Request::default() };
    let mut given = HashSet::new();
    if let Some((name, _)) = options.iter().map(|option| split(option)).find(|(name, _)| !given.insert(*name)) {
        return Err(refuse(format!("{name} is given more than once"), "give each option once"));
    }
    let defaults = DEFAULTS.into_iter().filter(|option| !given.contains(split(option).0));
    for option in defaults.chain(options.iter().map(String::as_str)) {
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        match split(option) {
            ("-arch", Some(arch)) => {
                let sm: Sm = arch.parse().map_err(|why| refuse(format!("{option}: {why}"), KNOWN))?;
                request.parameters.push(format!("sm={sm}"));
            }
            ("-opt", Some(level @ ("0" | "1" | "2" | "3"))) => request.optimize = level != "0",
            (name @ ("-ftz" | "-fma"), Some("1")) => request.parameters.push(name[1..].to_owned()),
            ("-prec-div" | "-prec-sqrt", Some("0" | "1")) => request.parameters.push(option[1..].to_owned()),
            ("-ftz" | "-fma" | "-maxreg", Some("0")) => {}
            ("-maxreg", Some(count)) if is_number(count) => request.parameters.push(format!("max-registers={count}")),
            ("-ptx-version-target", Some(version)) if is_number(version) => {
                request.parameters.push(format!("ptx={version}"))
            }
            ("-nvvm-latest", None) => {}
            ("-nvptx-passes", Some(parameters)) => request.parameters.push(parameters.to_owned()),
            // In libNVVM too, the modules' own debug information decides what the PTX gets.
            ("-g" | "-generate-line-info", None) => {}
            // Hints for the speed of the code and of the compiler, which change no result.
            ("-jump-table-density" | "-split-compile", Some(number)) if is_number(number) => {}
            ("-gen-lto", None) => {
                let message = "-gen-lto is not supported: only libNVVM can write NVIDIA's LTO IR".to_owned();
                return Err(refuse(message, "leave it out to get PTX, which nvJitLink links too"));
            }
            _ => return Err(refuse(format!("{option} is an unsupported option"), KNOWN)),
        }
    }
    Ok(request)
}

fn split(option: &str) -> (&str, Option<&str>) {
    option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)))
}

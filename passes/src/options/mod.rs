//! The parameters that every pass accepts, as in `nvptx-passes<sm=90;ptx=80;no-lower-printf>`.

mod pass;

pub use pass::Pass;

use crate::diagnostic::{Diagnostic, Report};
use crate::target::{Ptx, Sm};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// `sm=`. By default, the functions' `target-cpu`.
    pub sm: Option<Sm>,
    /// `ptx=`. By default, the functions' `target-features`.
    pub ptx: Option<Ptx>,
    /// `libdevice=`. By default, `NVPTX_PASSES_LIBDEVICE` or the usual places.
    pub libdevice: Option<PathBuf>,
    /// `external-printf`: a library that is linked later defines `printf`.
    pub external_printf: bool,
    /// `rust-libm`: the device's math stands in for Rust's `libm` crate.
    pub rust_libm: bool,
    /// `targets=70+80/7.4+90a`: architectures to verify for in one run, each with a PTX version or without.
    pub targets: Vec<(Sm, Option<Ptx>)>,
    /// `whole-program`: no link follows, so an undefined symbol is an error.
    pub whole_program: bool,
    /// `max-threads=256`: no kernel is launched with a larger block. By default, any may be.
    pub max_threads: Option<NonZeroU32>,
    /// `max-registers=48`: no kernel may use more, unless it states a limit of its own.
    pub max_registers: Option<NonZeroU32>,
    /// `fma`: any product and sum may fuse, whatever their flags.
    pub fma: bool,
    /// `ftz`: every function flushes float subnormals to zero.
    pub ftz: bool,
    /// `prec-div=`: whether float division is correctly rounded. By default, each instruction's flags say.
    pub precise_division: Option<bool>,
    /// `prec-sqrt=`: the same for the square root.
    pub precise_root: Option<bool>,
    /// `json`: print requirements as JSON.
    pub json: bool,
    /// `raise`: run only what a pass does before the optimiser.
    pub raise: bool,
    /// `no-lower-printf` and so on: passes to leave out of the whole job.
    pub disabled: Vec<Pass>,
    /// libdevice's bitcode, for a caller that holds it in memory. It takes the place of any path.
    pub libdevice_bitcode: Option<Arc<[u8]>>,
    /// Whether remarks go into the report, and not to the host.
    pub keep_remarks: bool,
}

type Setter = fn(&mut Options, &str) -> Result<(), String>;

/// A name that ends in `=` takes a value.
const PARAMETERS: &[(&str, Setter)] = &[
    ("sm=", |options, value| set(&mut options.sm, Some(value.parse()?))),
    ("ptx=", |options, value| set(&mut options.ptx, Some(value.parse()?))),
    ("libdevice=", |options, value| set(&mut options.libdevice, Some(value.into()))),
    ("external-printf", |options, _| set(&mut options.external_printf, true)),
    ("rust-libm", |options, _| set(&mut options.rust_libm, true)),
    ("targets=", |options, list| {
        set(&mut options.targets, list.split('+').map(listed_target).collect::<Result<_, _>>()?)
    }),
    ("whole-program", |options, _| set(&mut options.whole_program, true)),
    ("max-threads=", |options, value| set(&mut options.max_threads, count("max-threads", value, 256)?)),
    ("max-registers=", |options, value| set(&mut options.max_registers, count("max-registers", value, 64)?)),
    ("fma", |options, _| set(&mut options.fma, true)),
    ("ftz", |options, _| set(&mut options.ftz, true)),
    ("prec-div=", |options, value| set(&mut options.precise_division, choice("prec-div", value)?)),
    ("prec-sqrt=", |options, value| set(&mut options.precise_root, choice("prec-sqrt", value)?)),
    ("json", |options, _| set(&mut options.json, true)),
    ("raise", |options, _| set(&mut options.raise, true)),
];

fn set<T>(field: &mut T, value: T) -> Result<(), String> {
    *field = value;
    Ok(())
}

fn count(name: &str, value: &str, example: u32) -> Result<Option<NonZeroU32>, String> {
    value.parse().map(Some).map_err(|_| format!("{name} is '{value}', but takes a number such as {example}"))
}

fn choice(name: &str, value: &str) -> Result<Option<bool>, String> {
    match value {
        "0" | "1" => Ok(Some(value == "1")),
        _ => Err(format!("{name} is '{value}', but takes 0 or 1")),
    }
}

fn listed_target(text: &str) -> Result<(Sm, Option<Ptx>), String> {
    let (sm, ptx) = text.split_once('/').map_or((text, None), |(sm, ptx)| (sm, Some(ptx)));
    Ok((sm.parse()?, ptx.map(str::parse).transpose()?))
}

impl Options {
    /// Like `parse`, with a fault as a report.
    pub fn read(parameters: &str) -> Result<Options, Report> {
        let help = "separate parameters with ';', as in nvptx-passes<sm=90;ptx=80>";
        parameters.parse().map_err(|why| Diagnostic::error(format!("nvptx-passes: {why}"), help).into())
    }
}

impl FromStr for Options {
    type Err = String;

    /// Reads parameters separated by `;`. A later one overrides an earlier one.
    fn from_str(text: &str) -> Result<Options, String> {
        let mut options = Options::default();
        for parameter in text.split(';').map(str::trim).filter(|parameter| !parameter.is_empty()) {
            let (name, value) = parameter.split_at(parameter.find('=').map_or(parameter.len(), |at| at + 1));
            if let Some((_, setter)) = PARAMETERS.iter().find(|(known, _)| *known == name) {
                setter(&mut options, value)?;
            } else if let Some(pass) = Pass::switchable().find(|pass| pass.off_switch() == parameter) {
                options.disabled.push(pass);
            } else {
                let named = PARAMETERS.iter().map(|(name, _)| name.to_string());
                let known: Vec<_> = named.chain(Pass::switchable().map(Pass::off_switch)).collect();
                return Err(format!("unknown parameter '{parameter}'; the parameters are {}", known.join(", ")));
            }
        }
        Ok(options)
    }
}

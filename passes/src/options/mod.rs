//! The parameters that every pass accepts, as in `nvptx-passes<sm=90;ptx=80;no-lower-printf>`.

mod pass;

pub use pass::Pass;

use crate::diagnostic::{Diagnostic, Report};
use crate::target::{Ptx, Sm};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;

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
    /// `json`: print requirements as JSON.
    pub json: bool,
    /// `raise`: run only what a pass does before the optimiser.
    pub raise: bool,
    /// `no-lower-printf` and so on: passes to leave out of the whole job.
    pub disabled: Vec<Pass>,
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
    ("max-threads=", |options, value| {
        let threads = value.parse().map_err(|_| format!("max-threads is '{value}', but takes a number such as 256"))?;
        set(&mut options.max_threads, Some(threads))
    }),
    ("json", |options, _| set(&mut options.json, true)),
    ("raise", |options, _| set(&mut options.raise, true)),
];

fn set<T>(field: &mut T, value: T) -> Result<(), String> {
    *field = value;
    Ok(())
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

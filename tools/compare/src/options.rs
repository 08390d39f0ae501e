//! The command line.

use std::env;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{CommandFactory, Parser};

use crate::program::{self, Program};

/// Builds CUDA programs with nvcc, stock clang and clang with the plugin, and compares their kernels and outputs.
#[derive(Parser)]
#[command(
    override_usage = "compare [OPTIONS] SOURCE... [FLAG...] [-- ARGUMENT...]\n       compare [OPTIONS] --list FILE"
)]
#[command(arg_required_else_help = true, args_override_self = true)]
pub struct Options {
    /// One program's sources and flags, for every compiler
    #[arg(value_name = "SOURCE", trailing_var_arg = true, required_unless_present = "list", conflicts_with = "list")]
    sources: Vec<String>,
    #[arg(skip)]
    arguments: Vec<String>,
    /// A TOML file of programs
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// Take only these programs of the list
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Write the whole report as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Draw the programs' speeds against nvcc as an SVG chart
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,
    /// Keep builds, logs and outputs here [default: a temporary folder]
    #[arg(long, value_name = "FOLDER")]
    pub work: Option<PathBuf>,

    /// Which of nvcc, clang and plugin to build; named builds are always made
    #[arg(long, help_heading = "Building", value_name = "NAME,...", value_delimiter = ',')]
    #[arg(default_value = "nvcc,clang,plugin")]
    pub builds: Vec<String>,
    /// A further build, with these plugin parameters
    #[arg(long, help_heading = "Building", value_name = "NAME=PARAMETERS", value_parser = named)]
    pub with: Vec<(String, String)>,
    /// A further build, with this plugin; --with may give it parameters
    #[arg(long, help_heading = "Building", value_name = "NAME=FILE", value_parser = named)]
    pub with_plugin: Vec<(String, String)>,
    /// The architecture, such as 90 [default: the card's]
    #[arg(long, help_heading = "Building")]
    pub sm: Option<String>,
    /// nvcc, whose toolkit clang uses too
    #[arg(long, help_heading = "Building", value_name = "FILE", default_value = "nvcc")]
    pub nvcc: PathBuf,
    /// clang, which must link C++
    #[arg(long, help_heading = "Building", value_name = "FILE", default_value = "clang++")]
    pub clang: PathBuf,
    /// [default: libnvptxpasses.so beside this program]
    #[arg(long, help_heading = "Building", value_name = "FILE")]
    pub plugin: Option<PathBuf>,
    /// Flags for every nvcc build, split as a shell would
    #[arg(long, help_heading = "Building", value_name = "FLAGS", allow_hyphen_values = true)]
    pub nvcc_flags: Vec<String>,
    /// Flags for every clang build, likewise
    #[arg(long, help_heading = "Building", value_name = "FLAGS", allow_hyphen_values = true)]
    pub clang_flags: Vec<String>,
    /// Run nothing, and report compile times and lost block sizes; with --sm it needs no GPU
    #[arg(long, help_heading = "Building")]
    pub build_only: bool,
    /// The time that one build may take
    #[arg(long, help_heading = "Building", value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    pub build_limit: Duration,

    /// The kernel time after which a program is stopped
    #[arg(long, help_heading = "Running", value_name = "SECONDS", default_value = "0.2", value_parser = seconds)]
    pub budget: Duration,
    /// The time that one run may take, not counting its waits for the GPU
    #[arg(long, help_heading = "Running", value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    pub wall: Duration,
    /// The time after which one kernel is taken to hang
    #[arg(long, help_heading = "Running", value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    pub kernel_limit: Duration,
    /// After all timing, run the programs that the budget stopped to their end, to compare their outputs
    #[arg(long, help_heading = "Running")]
    pub to_end: bool,
    /// Time each build this many times
    #[arg(long, help_heading = "Running", value_name = "N", default_value = "1")]
    pub repeat: NonZeroUsize,
    /// How many programs run at once; they take turns on the GPU
    #[arg(long, help_heading = "Running", value_name = "N", default_value = "12")]
    pub at_once: NonZeroUsize,
    /// Stop everything after this long, and report what there is
    #[arg(long, help_heading = "Running", value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// libcupti [default: the toolkit's]
    #[arg(long, help_heading = "Running", value_name = "FILE")]
    pub cupti: Option<PathBuf>,
    /// [default: libkernel_timer.so beside this program]
    #[arg(long, help_heading = "Running", value_name = "FILE")]
    pub timer: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).context("expected a number of seconds above zero")
}

fn named(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("expected a name, then =")?;
    program::check_name(name)?;
    ensure!(!["nvcc", "clang", "plugin"].contains(&name), "the name {name} is taken");
    Ok((name.into(), value.into()))
}

impl Options {
    pub fn from_command_line() -> Result<Self> {
        let mut words = env::args_os();
        let mut options = Self::parse_from(words.by_ref().take_while(|word| word != "--"));
        options.arguments = words.map(|word| word.to_string_lossy().into_owned()).collect();
        ensure!(options.list.is_none() || options.arguments.is_empty(), "a list gives each program's arguments itself");
        let command = Self::command();
        for flag in options.sources.iter().filter_map(|word| word.strip_prefix("--")?.split('=').next()) {
            if command.get_arguments().any(|option| option.get_long() == Some(flag)) {
                bail!("--{flag} must come before the first source; what follows that is for the compilers");
            }
        }
        Ok(options)
    }

    pub fn programs(&self) -> Result<Vec<Program>> {
        let mut programs = match &self.list {
            Some(list) => program::read_list(list)?,
            None => vec![Program::in_current_folder(&self.sources, &self.arguments)?],
        };
        for name in &self.only {
            ensure!(programs.iter().any(|program| program.name == *name), "--only: no program is named {name}");
        }
        programs.retain(|program| self.only.is_empty() || self.only.contains(&program.name));
        Ok(programs)
    }
}

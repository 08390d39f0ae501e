//! Builds one program with one compiler.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::process::{self, Deadline, Outcome};
use crate::program::Program;
use crate::resources::{self, ResourcesBySymbol};
use crate::toolchain::{self, Compiler, NVCC};
use crate::{compile_time, launch_bounds};

pub struct Built {
    pub executable: PathBuf,
    pub kernels: ResourcesBySymbol,
    pub device_compile_seconds: Option<f64>,
}

pub struct Build<'a> {
    pub program: &'a Program,
    pub compiler: &'a Compiler,
    pub toolkit: &'a Path,
    pub folder: PathBuf,
}

impl Build<'_> {
    /// Gives `None` if the deadline came first.
    pub fn make(&self, limit: Duration, deadline: &Deadline) -> Result<Option<Built>> {
        ensure!(self.program.folder.is_dir(), "there is no folder {}", self.program.folder.display());
        fs::create_dir_all(&self.folder)?;
        let [executable, log, steps] = ["program", "build.log", "steps.csv"].map(|name| self.folder.join(name));
        for stale in [&executable, &log, &steps].into_iter().filter(|file| file.exists()) {
            fs::remove_file(stale)?;
        }
        let log_file = File::options().create(true).append(true).open(&log)?;
        let mut command = self.command(&executable, &log, &steps)?;
        command.current_dir(&self.program.folder).stdout(log_file.try_clone()?).stderr(log_file);
        command.env("TMPDIR", &self.folder).env("NVPTX_PASSES_LIBDEVICE", self.toolkit);
        // clang looks there for nvlink.
        command.env("PATH", toolchain::extended_path("PATH", &[self.toolkit.join("bin")])?);

        let status = match process::run(&mut command, deadline, |time| time > limit)? {
            Outcome::Ended(status) => status,
            Outcome::OverLimit => bail!("it took over {limit:?}"),
            Outcome::Cancelled => return Ok(None),
        };
        let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        ensure!(status.success(), "{}", first_error(&log).map_or_else(|| status.to_string(), String::from));
        ensure!(executable.is_file(), "the command left no file at $OUTPUT");
        let mut kernels = resources::parse_ptxas(&log);
        for (symbol, threads) in launch_bounds::in_executable(&fs::read(&executable)?) {
            kernels.entry(symbol).and_modify(|kernel| kernel.launch_bound = Some(threads));
        }
        let device_compile_seconds = compile_time::on_device(&fs::read_to_string(steps).unwrap_or_default());
        Ok(Some(Built { executable, kernels, device_compile_seconds }))
    }

    fn command(&self, executable: &Path, log: &Path, steps: &Path) -> Result<Command> {
        let Self { program, compiler, .. } = self;
        let is_nvcc = compiler.name == NVCC;
        let flags = program.flags.iter().chain(if is_nvcc { &program.nvcc_flags } else { &program.clang_flags });
        let (mut after, flags): (Vec<_>, Vec<_>) = flags.cloned().partition(|flag| is_library(flag));
        after.extend(compiler.libraries.iter().cloned());
        let mut before = [compiler.command.clone(), flags].concat();
        before.extend((!is_nvcc).then(|| toolchain::flag("-fproc-stat-report=", steps)));

        let Some(shell_command) = &program.build else {
            let mut command = Command::new(&before[0]);
            command.args(&before[1..]).args(&program.sources).args(after).arg("-o").arg(executable);
            return Ok(command);
        };
        // A script keeps flags with spaces whole, and ptxas's report from a build that would hide it.
        let script = self.folder.join("compiler");
        let quote = |words: &[String]| shlex::try_join(words.iter().map(String::as_str));
        let (before, after, log) = (quote(&before)?, quote(&after)?, quote(&[toolchain::flag("", log)])?);
        fs::write(&script, format!("#!/bin/sh\nexec {before} \"$@\" {after} 2>>{log}\n"))?;
        fs::set_permissions(&script, Permissions::from_mode(0o755))?;
        let mut command = Command::new("sh");
        command.args(["-c", shell_command]).env("COMPILER", script).env("OUTPUT", executable).env("WORK", &self.folder);
        Ok(command)
    }
}

fn is_library(flag: &str) -> bool {
    flag.starts_with("-l") || (!flag.starts_with('-') && flag.ends_with(".a"))
}

fn first_error(log: &str) -> Option<&str> {
    let is_error =
        |line: &&str| ["error:", "error ", "fatal", "undefined reference"].iter().any(|word| line.contains(word));
    log.lines().find(is_error).or_else(|| log.lines().next_back())
}

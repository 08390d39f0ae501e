//! The ways from IR to PTX, and what each costs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use testkit::tools::{self, path_flag, tool};
use wait4::Wait4;

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Nvvm,
    Driver,
    Stock,
    Opt,
    Clang,
}

impl Route {
    pub const ALL: [Route; 5] = [Route::Nvvm, Route::Driver, Route::Stock, Route::Opt, Route::Clang];

    pub fn title(self) -> &'static str {
        ["libNVVM", "plugin: driver", "stock llvm-link, opt, llc", "plugin: opt, llc", "plugin: clang"][self as usize]
    }

    /// A library is set against a library, and programs against programs.
    pub fn peer(self) -> Option<Route> {
        [None, Some(Route::Nvvm), None, Some(Route::Stock), Some(Route::Stock)][self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: u64,
}

impl Cost {
    pub const UNMEASURED: Cost = Cost { seconds: f64::INFINITY, bytes: u64::MAX };

    pub fn least(self, other: Cost) -> Cost {
        Cost { seconds: self.seconds.min(other.seconds), bytes: self.bytes.min(other.bytes) }
    }

    fn then(self, next: Cost) -> Cost {
        Cost { seconds: self.seconds + next.seconds, bytes: self.bytes.max(next.bytes) }
    }
}

/// A folder with the program that calls libNVVM built in it.
pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Result<Self> {
        let workspace = Workspace(TempDir::new()?);
        let (mut clang, cuda) = (tool("clang"), tools::cuda_toolkit());
        clang.arg(cuda.join("lib/libnvvm.so.4")).arg(path_flag("-Wl,-rpath,", &cuda.join("lib")));
        clang.arg(path_flag("-I", &cuda.join("include"))).args(["-O2", "-x", "c", "-", "-o"]);
        tools::run(clang.arg(workspace.file("time-nvvm")), include_str!("time-nvvm.c"))?;
        Ok(workspace)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn input(&self) -> PathBuf {
        self.file("input.ll")
    }

    fn ptx(route: Route) -> String {
        format!("{}.ptx", route as usize)
    }

    pub fn compile(&self, route: Route, has_math: bool) -> Result<Cost> {
        let libdevice = env::var("NVPTX_PASSES_LIBDEVICE").context("source scripts/env.sh first")?;
        let ptx = &Self::ptx(route);
        let llc = || self.measure(tool("llc").args(["-O3", "-mcpu=sm_90", "-mattr=+ptx80", "opt.bc", "-o", ptx]));
        let stock_opt = |input| self.measure(tool("opt").args(["-O3", "-mcpu=sm_90", input, "-o", "opt.bc"]));
        Ok(match route {
            Route::Nvvm => {
                self.time_library(&self.file("time-nvvm"), &[ptx, if has_math { &libdevice } else { "" }])?
            }
            Route::Driver => self.time_library(&tools::profile_folder().join("time-driver"), &[ptx])?,
            Route::Stock if has_math => {
                let link =
                    ["--only-needed", "--internalize", "--suppress-warnings", "input.ll", &libdevice, "-o", "link.bc"];
                self.measure(tool("llvm-link").args(link))?.then(stock_opt("link.bc")?).then(llc()?)
            }
            Route::Stock => stock_opt("input.ll")?.then(llc()?),
            Route::Opt => {
                let arguments = ["-passes=nvptx-passes<sm=90;ptx=80>", "input.ll", "-o", "opt.bc"];
                self.measure(tools::opt().args(arguments))?.then(llc()?)
            }
            Route::Clang => {
                let target = ["--target=nvptx64-nvidia-cuda", "-march=sm_90", "--cuda-feature=+ptx80"];
                let arguments = ["-O3", "-S", "-mllvm", "-nvptx-passes=sm=90;ptx=80", "input.ll", "-o", ptx];
                self.measure(tool("clang").args(target).args(tools::clang_plugin_flags()).args(arguments))?
            }
        })
    }

    pub fn assemble(&self, route: Route) -> Result<Cost> {
        self.measure(Command::new(tools::cuda_toolkit().join("bin/ptxas")).args(["-arch=sm_90", &Self::ptx(route)]))
    }

    /// The program prints the seconds that it spent in its library, which leaves out loading it.
    fn time_library(&self, program: &Path, arguments: &[&str]) -> Result<Cost> {
        let printed = self.file("seconds");
        let mut command = Command::new(program);
        let cost = self.measure(command.arg("input.ll").args(arguments).stdout(fs::File::create(&printed)?))?;
        Ok(Cost { seconds: fs::read_to_string(printed)?.trim().parse()?, ..cost })
    }

    fn measure(&self, command: &mut Command) -> Result<Cost> {
        let ended = command.current_dir(self.0.path()).stdin(Stdio::null()).spawn()?.wait4()?;
        ensure!(ended.status.success(), "{command:?} failed");
        Ok(Cost { seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(), bytes: ended.rusage.maxrss })
    }
}

//! From source text to PTX and a cubin. These are for tests: a tool that fails panics with its message.

use std::fmt::Display;
use std::process::Command;

use crate::tools::{self, or_fail};
use crate::{Backend, Program};

/// A card and a PTX version, as in `sm_90a` and `ptx80`.
#[derive(Clone, Debug)]
pub struct Target {
    pub sm: String,
    pub ptx: u32,
}

impl Default for Target {
    fn default() -> Self {
        Self { sm: "90".to_owned(), ptx: 80 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Ir,
    C,
    Cpp,
    /// clang's CUDA mode, with NVIDIA's headers.
    Cuda,
    OpenCl,
}

const THREAD: &str = "-DTHREAD=(__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() \
                      + __nvvm_read_ptx_sreg_tid_x())";

/// Device code and how to compile it: by default for sm_90 and PTX 8.0, at `-O2`, with the plugin.
///
/// Outside IR, `KERNEL` marks a kernel with an unmangled name and `THREAD` is the thread's index in the grid.
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    language: Language,
    text: String,
    target: Target,
    flags: Vec<String>,
    passes: Option<String>,
    plugin: bool,
}

impl Source {
    pub fn new(language: Language, text: impl Into<String>) -> Self {
        Self { language, text: text.into(), target: Target::default(), flags: Vec::new(), passes: None, plugin: true }
    }

    /// LLVM IR. It needs no triple.
    pub fn ir(text: impl Into<String>) -> Self {
        Self::new(Language::Ir, text)
    }

    /// C, which may include the host's headers.
    pub fn c(text: impl Into<String>) -> Self {
        Self::new(Language::C, text)
    }

    /// C++, which may include libstdc++'s headers, or libc++'s with the flag `-stdlib=libc++`.
    pub fn cpp(text: impl Into<String>) -> Self {
        Self::new(Language::Cpp, text)
    }

    pub fn cuda(text: impl Into<String>) -> Self {
        Self::new(Language::Cuda, text)
    }

    pub fn opencl(text: impl Into<String>) -> Self {
        Self::new(Language::OpenCl, text)
    }

    /// The card: `52` or `"90a"`.
    pub fn sm(mut self, sm: impl Display) -> Self {
        self.target.sm = sm.to_string();
        self
    }

    pub fn ptx(mut self, ptx: u32) -> Self {
        self.target.ptx = ptx;
        self
    }

    /// One more flag for clang, or for opt if this is IR. It comes last, so `-O0` wins.
    pub fn flag(mut self, flag: impl Into<String>) -> Self {
        self.flags.push(flag.into());
        self
    }

    pub fn flags(self, flags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        flags.into_iter().fold(self, Self::flag)
    }

    /// For IR, the pipeline to run in place of the whole of `nvptx-passes`.
    pub fn passes(mut self, passes: impl Into<String>) -> Self {
        assert_eq!(self.language, Language::Ir, "only opt takes a pipeline");
        self.passes = Some(passes.into());
        self
    }

    /// Compiles with stock LLVM, for comparison.
    pub fn without_plugin(mut self) -> Self {
        self.plugin = false;
        self
    }

    /// Runs clang, or opt if this is IR. The source must be accepted.
    #[track_caller]
    pub fn lower(&self) -> Lowered {
        let output = or_fail(tools::run(&mut self.command(), &self.text));
        Lowered { diagnostics: output.stderr, output: output.stdout, source: self.clone() }
    }

    /// The diagnostics for a source that must be refused: with exit code 1, and no crash.
    #[track_caller]
    pub fn errors(&self) -> String {
        let output = or_fail(tools::capture(&mut self.command(), &self.text));
        let crashed = ["PLEASE submit", "panicked", "LLVM ERROR"].iter().any(|mark| output.stderr.contains(mark));
        assert!(output.code == Some(1) && !crashed, "expected a refusal, got {:?}:\n{}", output.code, output.stderr);
        output.stderr
    }

    /// Lowers the source and makes it ready to run.
    #[track_caller]
    pub fn build(&self, backend: Backend) -> Program {
        self.lower().build(backend)
    }

    /// clang writes PTX, and opt writes IR.
    fn command(&self) -> Command {
        let mut command = match self.language {
            Language::Ir => self.opt(),
            Language::C => self.clang("c", "__attribute__((nvptx_kernel))"),
            Language::Cpp => self.clang("c++", "extern \"C\" __attribute__((nvptx_kernel))"),
            Language::Cuda => self.clang("cuda", "extern \"C\" __attribute__((global))"),
            Language::OpenCl => self.clang("cl", "__kernel"),
        };
        command.args(&self.flags).args(["-S", "-o", "-", "-"]);
        command
    }

    fn opt(&self) -> Command {
        let Target { sm, ptx } = &self.target;
        let (mut opt, whole) = match self.plugin {
            true => (tools::opt(), format!("nvptx-passes<sm={sm};ptx={ptx}>")),
            false => (tools::tool("opt"), "default<O2>".to_owned()),
        };
        opt.arg("-mtriple=nvptx64-nvidia-cuda").arg(format!("-passes={}", self.passes.as_ref().unwrap_or(&whole)));
        opt
    }

    fn clang(&self, language: &str, kernel: &str) -> Command {
        let Target { sm, ptx } = &self.target;
        let mut clang = tools::tool("clang");
        if self.language == Language::Cuda {
            clang = tools::clang_cuda(&self.target);
        } else {
            clang.args(["-x", language, "--target=nvptx64-nvidia-cuda"]);
            clang.arg(format!("-march=sm_{sm}")).arg(format!("--cuda-feature=+ptx{ptx}"));
        }
        if matches!(self.language, Language::C | Language::Cpp) && self.text.contains("#include") {
            clang.args(["-D__x86_64__", "-D__linux__"]).args(self.host_includes(language));
        }
        if self.plugin {
            clang.args(tools::clang_plugin_flags());
        }
        clang.args(["-O2", "-Qunused-arguments", THREAD]).arg(format!("-DKERNEL={kernel}"));
        clang
    }

    /// The header folders that clang searches for the host, as flags.
    fn host_includes(&self, language: &str) -> Vec<String> {
        let library = self.flags.iter().filter(|flag| flag.starts_with("-stdlib="));
        let log = or_fail(tools::run(tools::tool("clang").args(library).args(["-x", language, "-E", "-v", "-"]), ""));
        let list = log.stderr.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
        let folders = list.map_while(|line| line.strip_prefix(' ')).map(|folder| format!("-isystem{folder}"));
        folders.chain(["-nostdinc".to_owned()]).collect()
    }
}

/// A source that clang or opt has accepted.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// The warnings and remarks that lowering gave.
    pub diagnostics: String,
    output: String,
    source: Source,
}

impl Lowered {
    /// The IR that the back end is given. Unless the source is IR, this compiles it again.
    #[track_caller]
    pub fn ir(&self) -> String {
        match self.source.language {
            Language::Ir => self.output.clone(),
            _ => or_fail(tools::run(self.source.command().arg("-emit-llvm"), &self.source.text)).stdout,
        }
    }

    /// clang's own PTX, since llc would lack its code-generation flags; or for IR, llc's.
    #[track_caller]
    pub fn ptx(&self) -> String {
        match self.source.language {
            Language::Ir => or_fail(tools::run(&mut tools::llc(&self.source.target), &self.output)).stdout,
            _ => self.output.clone(),
        }
    }

    /// The cubin that ptxas makes of the PTX.
    #[track_caller]
    pub fn assemble(&self) -> Vec<u8> {
        or_fail(tools::assemble(&self.ptx(), &self.source.target))
    }

    /// For the host, the PTX must also pass ptxas.
    #[track_caller]
    pub fn build(self, backend: Backend) -> Program {
        let ptx = self.ptx();
        if backend == Backend::Host {
            or_fail(tools::assemble(&ptx, &self.source.target));
        }
        let mut program = Program::from_ptx(&[ptx], backend);
        program.diagnostics = self.diagnostics;
        program
    }
}

//! From source text to PTX and a cubin. These are for tests: a tool that fails panics with its message.

use std::fmt::Display;
use std::process::Command;

use anyhow::Result;
use nvptx_compiler::{Emit, Options, Pass, Passes, Ptx, Settings, Sm, Suffix, Target};

use crate::tools::{self, or_fail};
use crate::{Backend, Program};

/// What a test compiles for, unless it names another.
pub const DEFAULT_TARGET: Target = Target { sm: Sm { number: 90, suffix: Suffix::None }, ptx: Ptx(80) };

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
    pass: Pass,
    options: Options,
    plugin: bool,
}

impl Source {
    pub fn new(language: Language, text: impl Into<String>) -> Self {
        let (text, pass, options) = (text.into(), Pass::All, Options::default());
        Self { language, text, target: DEFAULT_TARGET, flags: Vec::new(), pass, options, plugin: true }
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
        self.target.sm = sm.to_string().parse().expect("the card exists");
        self
    }

    pub fn ptx(mut self, ptx: u16) -> Self {
        self.target.ptx = Ptx(ptx);
        self
    }

    /// One more flag for clang. It comes last, so `-O0` wins.
    pub fn flag(mut self, flag: impl Into<String>) -> Self {
        assert_ne!(self.language, Language::Ir, "only clang takes flags");
        self.flags.push(flag.into());
        self
    }

    pub fn flags(self, flags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        flags.into_iter().fold(self, Self::flag)
    }

    /// For IR, one of our passes with its parameters, such as `nvptx-passes<no-link-libdevice>`.
    pub fn pass(mut self, element: &str) -> Self {
        assert_eq!(self.language, Language::Ir, "clang runs the whole job");
        let (pass, parameters) = Pass::with_parameters(element).expect("the pass exists");
        (self.pass, self.options) = (pass, parameters.parse().expect("the parameters exist"));
        self
    }

    /// Compiles with stock LLVM, for comparison.
    pub fn without_plugin(mut self) -> Self {
        self.plugin = false;
        self
    }

    /// Runs clang, or the driver if this is IR. The source must be accepted.
    #[track_caller]
    pub fn lower(&self) -> Lowered {
        let (ptx, diagnostics) = or_fail(self.compile(Emit::Ptx));
        Lowered { ptx, diagnostics, source: self.clone() }
    }

    /// Lowers the source and makes it ready to run.
    #[track_caller]
    pub fn build(&self, backend: Backend) -> Program {
        self.lower().build(backend)
    }

    /// The output and the diagnostics.
    fn compile(&self, emit: Emit) -> Result<(String, String)> {
        let mut clang = match self.language {
            Language::Ir => return self.compile_ir(emit),
            Language::C => self.clang("c", "__attribute__((nvptx_kernel))"),
            Language::Cpp => self.clang("c++", "extern \"C\" __attribute__((nvptx_kernel))"),
            Language::Cuda => self.clang("cuda", "extern \"C\" __attribute__((global))"),
            Language::OpenCl => self.clang("cl", "__kernel"),
        };
        clang.args(&self.flags).args((emit == Emit::Ir).then_some("-emit-llvm")).args(["-S", "-o", "-", "-"]);
        tools::run(&mut clang, &self.text).map(|output| (output.stdout, output.stderr))
    }

    fn compile_ir(&self, emit: Emit) -> Result<(String, String)> {
        let passes = if self.plugin { Passes::Ours(self.pass) } else { Passes::Stock };
        let options = self.options.clone();
        let settings = Settings { passes, options, emit, comments: true, ..Settings::new(self.target) };
        tools::compile_ir(self.text.as_bytes(), &settings)
    }

    fn clang(&self, language: &str, kernel: &str) -> Command {
        let Target { sm, ptx: Ptx(ptx) } = self.target;
        let mut clang = tools::tool("clang");
        if self.language == Language::Cuda {
            clang = tools::clang_cuda(self.target);
        } else {
            clang.args(["-x", language, "--target=nvptx64-nvidia-cuda"]);
            clang.arg(format!("-march={sm}")).arg(format!("--cuda-feature=+ptx{ptx}"));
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

/// A source that has been compiled.
#[derive(Clone, Debug)]
pub struct Lowered {
    pub ptx: String,
    /// The warnings and remarks that lowering gave.
    pub diagnostics: String,
    source: Source,
}

impl Lowered {
    /// The IR that the back end is given. This compiles the source again.
    #[track_caller]
    pub fn ir(&self) -> String {
        or_fail(self.source.compile(Emit::Ir)).0
    }

    /// The cubin that ptxas makes of the PTX.
    #[track_caller]
    pub fn assemble(&self) -> Vec<u8> {
        or_fail(tools::assemble(&self.ptx, self.source.target))
    }

    /// For the host, the PTX must also pass ptxas.
    #[track_caller]
    pub fn build(self, backend: Backend) -> Program {
        if backend == Backend::Host {
            self.assemble();
        }
        let mut program = Program::from_ptx(&[self.ptx], backend);
        program.diagnostics = self.diagnostics;
        program
    }
}

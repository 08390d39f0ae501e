//! Finds and reads NVIDIA's libdevice.

use crate::diagnostic::Diagnostic;
use crate::job::invocation;
use crate::llvm::Scope;
use crate::options::Options;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

pub const VARIABLE: &str = "NVPTX_PASSES_LIBDEVICE";

/// How the names of its functions start.
pub const PREFIX: &str = "__nv_";

const FILE: &str = "libdevice.10.bc";

/// Where a toolkit, a conda prefix and NVIDIA's wheels keep the file, under their root.
const FOLDERS: &[&str] = &[
    "nvvm/libdevice",
    "lib/python3*/*-packages/nvidia/cu13/nvvm/libdevice",
    "lib/python3*/*-packages/nvidia/cuda_nvcc/nvvm/libdevice",
];

pub fn help() -> String {
    format!(
        "install a CUDA toolkit or run `pip install nvidia-cuda-nvcc-cu12`, or set {VARIABLE} to the path of {FILE}"
    )
}

pub struct Libdevice {
    /// Where it came from, as a message says it.
    origin: String,
    pub bitcode: Arc<[u8]>,
}

impl Libdevice {
    pub fn read(options: &Options) -> Result<Libdevice, Box<Diagnostic>> {
        if let Some(bitcode) = options.libdevice_bitcode.clone() {
            return Ok(Libdevice { origin: "among the inputs".to_owned(), bitcode });
        }
        let path = find(options)?;
        let empty = Libdevice { origin: format!("at '{}'", path.display()), bitcode: Arc::default() };
        let bitcode = fs::read(path).map_err(|why| empty.unreadable(&why.to_string()))?.into();
        Ok(Libdevice { bitcode, ..empty })
    }

    pub fn unreadable(&self, why: &str) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(format!("cannot read libdevice {}: {why}", self.origin), help()))
    }
}

pub fn is_at_hand(options: &Options) -> bool {
    options.libdevice_bitcode.is_some() || find(options).is_ok()
}

/// Whether bitcode is a whole libdevice and nothing more. It reads no function's body.
pub fn is_libdevice(bitcode: &[u8]) -> bool {
    const FEWEST_FUNCTIONS: usize = 200;
    let context = inkwell::context::Context::create();
    let empty = context.create_module("");
    let outer = Scope::open(&empty);
    outer.module().load_library(bitcode).is_ok_and(|library| {
        let scope = Scope::open(&library);
        let exported: Vec<_> = scope.module().definitions().filter(|function| !function.is_local()).collect();
        exported.len() >= FEWEST_FUNCTIONS && exported.iter().all(|function| function.name().starts_with(PREFIX))
    })
}

/// The path of libdevice. One that the user names is the answer even if nothing is there, so that a mistake in it is reported.
pub fn find(options: &Options) -> Result<PathBuf, Box<Diagnostic>> {
    if let Some(named) = options.libdevice.clone().or_else(|| variable(VARIABLE)) {
        let in_folder = || under(&named).unwrap_or_else(|| named.join(FILE));
        return Ok(if named.is_dir() { in_folder() } else { named });
    }
    let clangs = invocation::libdevice_or_toolkit();
    if let Some(found) = clangs.and_then(|path| if path.is_file() { Some(path) } else { under(&path) }) {
        return Ok(found);
    }
    let roots = roots();
    roots.iter().find_map(|root| under(root)).ok_or_else(|| {
        let roots: Vec<_> = roots.iter().map(|root| root.display().to_string()).collect();
        let message = format!(
            "this module needs libdevice, and {FILE} was not found\n  looked for {}\n  under {}",
            FOLDERS.join(", "),
            roots.join(", ")
        );
        Box::new(Diagnostic::error(message, help()))
    })
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn roots() -> Vec<PathBuf> {
    let named = ["CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(variable);
    // A virtual environment's Python is a link out of it, and a toolkit's compiler may be a link into it.
    let tools = ["ptxas", "nvcc", "python3"].into_iter().filter_map(|tool| which::which(tool).ok());
    let on_path = tools
        .flat_map(|tool| [Some(tool.clone()), tool.canonicalize().ok()])
        .filter_map(|tool| Some(tool?.parent()?.parent()?.to_owned()));
    let pip_user = env::home_dir().map(|home| home.join(".local"));
    let usual = ["/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda", "/usr/local"].map(PathBuf::from);
    let mut roots: Vec<_> = named.chain(on_path).chain(pip_user).chain(usual).collect();
    roots.dedup();
    roots
}

fn under(root: &Path) -> Option<PathBuf> {
    let root = glob::Pattern::escape(root.to_str()?);
    FOLDERS.iter().find_map(|folder| glob::glob(&format!("{root}/{folder}/{FILE}")).ok()?.flatten().next())
}

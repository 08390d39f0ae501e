//! A child process that runs llc's pipeline on one module after another.
//!
//! llc exits at the first instruction it cannot select, and starting it takes twenty times as long as compiling a
//! probe. So this loads the libLLVM under test once and unwinds out of each fatal error, leaking what LLVM had
//! allocated. The parent replaces the process when it dies or has leaked enough.
#![allow(unsafe_code)]

use super::back_end::{Compiled, read_message, write_message};
use anyhow::{Context, Result};
use libloading::Library;
use std::ffi::{CString, c_char, c_int, c_long, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

type Ref = *mut c_void;
type Text = *const c_char;

/// Some LLVMs loop for ever on some probes. A probe that ends takes a hundredth of this.
const CPU_MICROSECONDS_PER_MODULE: c_long = 300_000;
const ITIMER_VIRTUAL: c_int = 1;
const VERIFIER_RETURNS_STATUS: c_int = 2;
const OPTIMISE_AS_LLC_DOES: c_int = 2;
const ASSEMBLY_FILE: c_int = 0;
const SEVERITY_ERROR: c_int = 0;

static LLVM: OnceLock<Library> = OnceLock::new();
static ERROR_REPORTED: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    safe fn setitimer(which: c_int, new: &[c_long; 4], old: Option<&mut [c_long; 4]>) -> c_int;
}

/// Has the process killed once it has computed for so long; 0 calls that off.
fn die_after(microseconds: c_long) {
    setitimer(ITIMER_VIRTUAL, &[0, 0, 0, microseconds], None);
}

/// Calls a function of LLVM's C API; each argument is followed by its C type.
macro_rules! llvm {
    ($name:ident($($value:expr => $type:ty),*) $(-> $result:ty)?) => {{
        let library = LLVM.get().expect("libLLVM is loaded first");
        let function = library.get::<unsafe extern "C-unwind" fn($($type),*) $(-> $result)?>(stringify!($name).as_bytes());
        function.expect("every LLVM has this function")($($value),*)
    }};
}

extern "C-unwind" fn on_fatal_error(_reason: Text) {
    resume_unwind(Box::new(()));
}

extern "C" fn on_diagnostic(diagnostic: Ref, _context: Ref) {
    // SAFETY: LLVM passes a live diagnostic.
    if unsafe { llvm!(LLVMGetDiagInfoSeverity(diagnostic => Ref) -> c_int) } == SEVERITY_ERROR {
        ERROR_REPORTED.store(true, Ordering::Relaxed);
    }
}

pub fn serve(library: &Path) -> Result<()> {
    // SAFETY: the user named this libLLVM, and the signatures are those of llvm-c.
    unsafe {
        let library = Library::new(library)?;
        LLVM.get_or_init(|| library);
        llvm!(LLVMInitializeNVPTXTargetInfo());
        llvm!(LLVMInitializeNVPTXTarget());
        llvm!(LLVMInitializeNVPTXTargetMC());
        llvm!(LLVMInitializeNVPTXAsmPrinter());
        llvm!(LLVMInstallFatalErrorHandler(on_fatal_error => extern "C-unwind" fn(Text)));
    }
    let (mut input, mut output) = (std::io::stdin().lock(), std::io::stdout().lock());
    while let Ok((target, ir)) = read_message(&mut input) {
        let (cpu, features) = target.split_once(',').context("a request names a CPU and its features")?;
        let (cpu, features, ir) = (CString::new(cpu)?, CString::new(features)?, CString::new(ir)?);
        die_after(CPU_MICROSECONDS_PER_MODULE);
        let compiled = catch_unwind(AssertUnwindSafe(|| compile(&cpu, &features, &ir))).unwrap_or(Compiled::Refused);
        die_after(0);
        let (status, ptx) = compiled.as_message();
        write_message(&mut output, status, ptx)?;
    }
    Ok(())
}

fn compile(cpu: &CString, features: &CString, ir: &CString) -> Compiled {
    let triple = c"nvptx64-nvidia-cuda".as_ptr();
    let (mut module, mut target, mut assembly, mut message) = (null_mut(), null_mut(), null_mut(), null_mut());
    ERROR_REPORTED.store(false, Ordering::Relaxed);
    // SAFETY: the signatures are those of llvm-c, and nothing is used after it is disposed of.
    unsafe {
        let context = llvm!(LLVMContextCreate() -> Ref);
        llvm!(LLVMContextSetDiagnosticHandler(context => Ref, on_diagnostic => extern "C" fn(Ref, Ref), null_mut() => Ref));
        let source = llvm!(LLVMCreateMemoryBufferWithMemoryRangeCopy(
            ir.as_ptr() => Text, ir.count_bytes() => usize, c"module".as_ptr() => Text) -> Ref);
        if llvm!(LLVMParseIRInContext(context => Ref, source => Ref, &mut module => &mut Ref, &mut message => &mut Ref) -> c_int)
            != 0
            || llvm!(LLVMVerifyModule(module => Ref, VERIFIER_RETURNS_STATUS => c_int, &mut message => &mut Ref) -> c_int)
                != 0
        {
            return Compiled::InvalidIr;
        }
        llvm!(LLVMSetTarget(module => Ref, triple => Text));
        llvm!(LLVMGetTargetFromTriple(triple => Text, &mut target => &mut Ref, &mut message => &mut Ref) -> c_int);
        let machine = llvm!(LLVMCreateTargetMachine(target => Ref, triple => Text, cpu.as_ptr() => Text,
            features.as_ptr() => Text, OPTIMISE_AS_LLC_DOES => c_int, 0 => c_int, 0 => c_int) -> Ref);
        let failed = llvm!(LLVMTargetMachineEmitToMemoryBuffer(machine => Ref, module => Ref, ASSEMBLY_FILE => c_int,
            &mut message => &mut Ref, &mut assembly => &mut Ref) -> c_int);
        if failed != 0 || ERROR_REPORTED.load(Ordering::Relaxed) {
            return Compiled::Refused;
        }
        let start = llvm!(LLVMGetBufferStart(assembly => Ref) -> *const u8);
        let size = llvm!(LLVMGetBufferSize(assembly => Ref) -> usize);
        let ptx = String::from_utf8_lossy(std::slice::from_raw_parts(start, size)).into_owned();
        llvm!(LLVMDisposeMemoryBuffer(assembly => Ref));
        llvm!(LLVMDisposeTargetMachine(machine => Ref));
        llvm!(LLVMContextDispose(context => Ref));
        Compiled::Ptx(ptx)
    }
}

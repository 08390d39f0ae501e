//! Calls a library with libNVVM's interface: ours, or NVIDIA's.

use libloading::Symbol;
use std::ffi::{CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::LazyLock;

pub type Handle = *mut c_void;

pub static OURS: LazyLock<Library> = LazyLock::new(|| Library::open(&our_file()));
pub static NVIDIAS: LazyLock<Library> = LazyLock::new(|| Library::open(&toolkit().join("lib/libnvvm.so.4")));

/// `cargo build` makes it, and `cargo test` does not.
pub fn our_file() -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_nvptxc")).with_file_name("libnvptxc.so")
}

pub fn toolkit() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/cuda13/nvidia/cu13")
}

pub fn libdevice() -> Vec<u8> {
    std::fs::read(toolkit().join("nvvm/libdevice/libdevice.10.bc")).unwrap()
}

pub struct Library(libloading::Library);

pub struct Program<'l> {
    library: &'l Library,
    pub handle: Handle,
}

impl Library {
    pub fn open(path: &Path) -> Library {
        Library(unsafe { libloading::Library::new(path) }.unwrap())
    }

    pub fn function<F>(&self, name: &str) -> Symbol<'_, F> {
        unsafe { self.0.get(name) }.unwrap()
    }

    pub fn program(&self) -> Program<'_> {
        let mut handle = ptr::null_mut();
        assert_eq!(self.function::<extern "C" fn(*mut Handle) -> c_int>("nvvmCreateProgram")(&mut handle), 0);
        Program { library: self, handle }
    }
}

impl Program<'_> {
    fn add_by(self, function: &str, ir: &[u8]) -> Self {
        let add = self.library.function::<extern "C" fn(Handle, *const u8, usize, *const c_char) -> c_int>(function);
        assert_eq!(add(self.handle, ir.as_ptr(), ir.len(), c"some.ll".as_ptr()), 0);
        self
    }

    pub fn with(self, ir: impl AsRef<[u8]>) -> Self {
        self.add_by("nvvmAddModuleToProgram", ir.as_ref())
    }

    pub fn with_lazy(self, ir: impl AsRef<[u8]>) -> Self {
        self.add_by("nvvmLazyAddModuleToProgram", ir.as_ref())
    }

    fn run(&self, function: &str, options: &str) -> c_int {
        let options: Vec<_> = options.split_whitespace().map(|option| CString::new(option).unwrap()).collect();
        let pointers: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let run = self.library.function::<extern "C" fn(Handle, c_int, *const *const c_char) -> c_int>(function);
        run(self.handle, pointers.len() as c_int, pointers.as_ptr())
    }

    pub fn compile(&self, options: &str) -> c_int {
        self.run("nvvmCompileProgram", options)
    }

    pub fn verify(&self, options: &str) -> c_int {
        self.run("nvvmVerifyProgram", options)
    }

    fn text(&self, what: &str) -> String {
        let (mut size, library) = (0, self.library);
        let measure = library.function::<extern "C" fn(Handle, *mut usize) -> c_int>(&format!("nvvmGet{what}Size"));
        assert_eq!(measure(self.handle, &mut size), 0);
        let mut bytes = vec![0xff; size + 1];
        let get = library.function::<extern "C" fn(Handle, *mut u8) -> c_int>(&format!("nvvmGet{what}"));
        assert_eq!(get(self.handle, bytes.as_mut_ptr()), 0);
        assert_eq!(bytes.split_off(size - 1), [0, 0xff], "the size counts one NUL");
        String::from_utf8(bytes).unwrap()
    }

    pub fn log(&self) -> String {
        self.text("ProgramLog")
    }

    pub fn result(&self) -> String {
        self.text("CompiledResult")
    }

    #[track_caller]
    pub fn ptx(&self, options: &str) -> String {
        assert_eq!(self.compile(options), 0, "{}", self.log());
        self.result()
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        let destroy = self.library.function::<extern "C" fn(*mut Handle) -> c_int>("nvvmDestroyProgram");
        assert_eq!((destroy(&mut self.handle), self.handle), (0, ptr::null_mut()));
    }
}

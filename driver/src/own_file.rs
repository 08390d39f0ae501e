//! Runs the library as a program.

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{self, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{io, mem, slice};

static LIBRARY: LazyLock<Option<PathBuf>> = LazyLock::new(|| file_of(nvptxcMain as _));

// The path that the library was loaded by may be relative to a folder that the host then leaves.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn find_library() {
        LazyLock::force(&LIBRARY);
    }
    find_library
};

unsafe extern "C" {
    /// Only its address is used: the dynamic loader defines it.
    fn __tls_get_addr();
}

/// The command that runs this code in another process.
pub fn start_again() -> io::Result<Command> {
    let files = file_of(__tls_get_addr as _).zip(LIBRARY.as_ref());
    let (loader, library) = files.ok_or_else(|| io::Error::other("the dynamic loader does not know the library"))?;
    library.metadata().map_err(|why| io::Error::other(format!("{}: {why}", library.display())))?;
    let mut command = Command::new(loader);
    command.arg(library);
    Ok(command)
}

fn file_of(address: *const c_void) -> Option<PathBuf> {
    // SAFETY: `Dl_info` is plain pointers, and the name is a C string once `dladdr` has succeeded.
    let name = unsafe {
        let mut found: libc::Dl_info = mem::zeroed();
        (libc::dladdr(address, &mut found) != 0).then(|| CStr::from_ptr(found.dli_fname))?
    };
    path::absolute(OsStr::from_bytes(name.to_bytes())).ok()
}

/// `nvptxc`'s `main`. The Python package's command calls it too.
///
/// # Safety
/// `arguments` points at `count` C strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn nvptxcMain(count: c_int, arguments: *const *const c_char) -> c_int {
    let arguments = unsafe { c_strings(count, arguments) }.unwrap_or_default();
    crate::command::run(arguments.into_iter().map(OsStr::to_owned).collect()).into()
}

/// `None` if the count is negative or a pointer is null.
///
/// # Safety
/// Otherwise `strings` points at `count` C strings, which outlive the result.
pub unsafe fn c_strings<'a>(count: c_int, strings: *const *const c_char) -> Option<Vec<&'a OsStr>> {
    let pointers = match usize::try_from(count).ok()? {
        0 => &[],
        count => unsafe { slice::from_raw_parts(strings.as_ref().map(|_| strings)?, count) },
    };
    let text = |&pointer: &*const c_char| OsStr::from_bytes(unsafe { CStr::from_ptr(pointer) }.to_bytes());
    pointers.iter().map(|pointer| (!pointer.is_null()).then(|| text(pointer))).collect()
}

//! The LLVM that this crate was built for, and the one that is running.

// SAFETY: it takes nothing, and tests for the function that it calls.
unsafe extern "C" {
    safe fn np_running_version() -> u32;
}

/// The major version of LLVM that the Cargo feature chose.
pub const LLVM_VERSION: u32 = match u32::from_str_radix(env!("LLVM_MAJOR"), 10) {
    Ok(major) => major,
    Err(_) => panic!("build.rs sets a number"),
};

/// The running LLVM's major version. `None` for 16 and older.
pub fn running_version() -> Option<u32> {
    Some(np_running_version()).filter(|&major| major != 0)
}

//! Finds the LLVM that the Cargo feature names, and compiles the C++ shim against it.

use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

const VERSIONS: [u32; 5] = [18, 19, 20, 21, 22];

fn main() {
    match chosen_version().and_then(|major| Ok((major, find_headers(major)?))) {
        Ok((major, headers)) => {
            println!("cargo::rustc-env=LLVM_MAJOR={major}");
            compile_shim(&headers);
        }
        Err(message) => println!("cargo::error={message}"),
    }
}

fn chosen_version() -> Result<u32, String> {
    let is_on = |major: &u32| env::var_os(format!("CARGO_FEATURE_LLVM{major}")).is_some();
    match VERSIONS.into_iter().filter(is_on).collect::<Vec<_>>()[..] {
        [major] => Ok(major),
        [] => Err("choose an LLVM version with one of the features llvm18 to llvm22".to_owned()),
        [first, second, ..] => Err(format!(
            "the features llvm{first} and llvm{second} exclude each other: \
             build with `--no-default-features --features llvm{first}`"
        )),
    }
}

fn ask(llvm_config: &Path, question: &str) -> Option<String> {
    let output = Command::new(llvm_config).arg(question).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Looks where llvm-sys does.
fn find_headers(major: u32) -> Result<String, String> {
    let variable = format!("LLVM_SYS_{major}1_PREFIX");
    println!("cargo::rerun-if-env-changed={variable}");
    let folder = env::var_os(&variable).map_or(PathBuf::new(), |prefix| Path::new(&prefix).join("bin"));
    let mut found = format!("there is no {}", folder.join(format!("llvm-config-{major}")).display());
    for name in [format!("llvm-config-{major}"), "llvm-config".to_owned()] {
        let llvm_config = folder.join(name);
        let (Some(version), Some(headers)) = (ask(&llvm_config, "--version"), ask(&llvm_config, "--includedir")) else {
            continue;
        };
        if !version.starts_with(&format!("{major}.")) {
            found += &format!(", and {} is LLVM {version}", llvm_config.display());
        } else if Path::new(&headers).join("llvm/IR/Module.h").exists() {
            return Ok(headers);
        } else {
            found = format!("its headers are not in {headers}");
            break;
        }
    }
    Err(format!(
        "the feature llvm{major} needs LLVM {major}, but {found}: install llvm-{major}-dev, set {variable}, \
         or choose another version with `--no-default-features --features llvmNN` (18 to 22)"
    ))
}

fn compile_shim(llvm_headers: &str) {
    let shim = env::current_dir().expect("Cargo sets the directory").join("shim");
    let mut sources: Vec<_> = fs::read_dir(&shim).expect("shim/ exists").flatten().map(|entry| entry.path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    sources.sort();
    // Nearly all the time goes to LLVM's headers, so they are read once.
    let whole = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("shim.cpp");
    let include = |path: &PathBuf| format!("#include \"{}\"\n", path.file_name().unwrap_or_default().display());
    fs::write(&whole, sources.iter().map(include).collect::<String>()).expect("OUT_DIR is writable");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags(["-fno-rtti", "-fno-exceptions", "-fvisibility-inlines-hidden", "-isystem", llvm_headers])
        .define("NDEBUG", None)
        .include(&shim)
        .file(whole)
        .compile("nvptxpasses_shim");

    println!("cargo::rerun-if-changed=shim");
    println!("cargo::rustc-link-search=native={llvm_headers}/../lib");
    println!("cargo::metadata=llvm_headers={llvm_headers}");
}

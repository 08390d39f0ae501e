//! An LLVM installation, found through its `llvm-config`.

use super::output_of;
use crate::cell::{Arch, Version};
use anyhow::{Result, ensure};
use nvptx_compiler::LLVM_VERSION;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Llvm {
    pub version: String,
    pub bin: PathBuf,
    include: PathBuf,
    pub archs: BTreeSet<Arch>,
    pub ptx_versions: BTreeSet<Version>,
}

impl Llvm {
    pub fn find(llvm_config: &Path) -> Result<Self> {
        let ask = |args: &[&str]| output_of(Command::new(llvm_config).args(args)).map(|text| text.trim().to_owned());
        let version = ask(&["--version"])?;
        let major = version.split('.').next().unwrap_or_default();
        ensure!(
            major == LLVM_VERSION.to_string(),
            "this probe runs the back end of LLVM {LLVM_VERSION}, but {} is LLVM {version}: \
             build it with `--no-default-features --features llvm{major}`",
            llvm_config.display()
        );
        let bin = PathBuf::from(ask(&["--bindir"])?);
        let help = output_of(Command::new(bin.join("llc")).args(["-march=nvptx64", "-mcpu=help"]))?;
        let names = || help.lines().filter_map(|line| line.split_whitespace().next());
        Ok(Self {
            version,
            bin,
            include: ask(&["--includedir"])?.into(),
            archs: names().filter_map(Arch::parse).collect(),
            ptx_versions: names().filter_map(|name| name.strip_prefix("ptx")?.parse().ok().map(Version)).collect(),
        })
    }

    /// The TableGen records that declare every intrinsic.
    pub fn intrinsic_records(&self) -> Result<serde_json::Value> {
        let mut tblgen = Command::new(self.bin.join("llvm-tblgen"));
        tblgen.arg("--dump-json").arg("-I").arg(&self.include).arg(self.include.join("llvm/IR/Intrinsics.td"));
        Ok(serde_json::from_str(&output_of(&mut tblgen)?)?)
    }
}

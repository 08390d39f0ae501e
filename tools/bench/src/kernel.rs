//! Finds the kernels. Each `.cu` file under `kernels/` declares its own in comments:
//!
//! ```text
//! // bench: softplus kind=math type=f32 range=-8..8 n=64
//! extern "C" __global__ void softplus(const float *in, float *out, int n) { ... }
//! ```
//!
//! | key         | meaning                                                                | default               |
//! |-------------|------------------------------------------------------------------------|-----------------------|
//! | `kind`      | a key of `KINDS`                                                       |                       |
//! | `type`      | of `in`: f64, f32, i32 or i8; `f64,f32` means NAME_f64 and NAME_f32    |                       |
//! | `out`       | the type of `out`, which starts as zeros                               | `type`                |
//! | `range`     | `in` is drawn evenly from it, with a fixed seed                        | `0..1`                |
//! | `threads`   | exactly how many run, in a one-dimensional grid                        | 262144                |
//! | `inputs`    | the length of `in`                                                     | `threads`             |
//! | `outputs`   | the length of `out`                                                    | `threads`             |
//! | `n`         | the third argument                                                     | `threads`             |
//! | `tolerance` | the largest difference from nvcc's result; fast math gets its root     | f64 1e-11, f32 1e-4   |
//!
//! A line with no name sets defaults for the rest of its file.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::data::Element;

#[derive(Debug, PartialEq, Eq)]
pub struct Kind {
    pub key: &'static str,
    pub title: &'static str,
}

pub const KINDS: &[Kind] = &[
    Kind { key: "idiom", title: "Idioms" },
    Kind { key: "math", title: "Math-bound applications" },
    Kind { key: "no-idiom", title: "Applications with no idiom" },
    Kind { key: "memory", title: "Memory-bound applications" },
    Kind { key: "function", title: "Single functions" },
    Kind { key: "awkward", title: "Awkward data" },
    Kind { key: "integer", title: "Integer kernels" },
    Kind { key: "tuning", title: "Loops, copies and branches" },
    Kind { key: "access", title: "Accesses and atomics" },
    Kind { key: "printf", title: "Printing" },
];

#[derive(Debug)]
pub struct Kernel {
    pub name: String,
    pub file: PathBuf,
    pub kind: &'static Kind,
    pub input: Element,
    pub output: Element,
    pub range: Range<f64>,
    pub threads: usize,
    pub inputs: usize,
    pub outputs: usize,
    pub n: i32,
    pub tolerance: f64,
}

impl Kernel {
    pub fn matches(&self, filter: &str) -> bool {
        [&self.name, &*self.file.file_name().unwrap_or_default().to_string_lossy(), self.kind.key]
            .iter()
            .any(|text| text.contains(filter))
    }

    fn new(name: String, file: &Path, input: Element, mut keys: BTreeMap<&str, &str>) -> Result<Self> {
        let kind = keys.remove("kind").context("no kind")?;
        let kind = KINDS.iter().find(|known| known.key == kind).with_context(|| format!("unknown kind {kind}"))?;
        let output = keys.remove("out").map_or(Ok(input), str::parse)?;
        let (low, high) = keys.remove("range").unwrap_or("0..1").split_once("..").context("a range is LOW..HIGH")?;
        let threads = keys.remove("threads").map_or(Ok(1 << 18), str::parse)?;
        let mut count = |key| keys.remove(key).map_or(Ok(threads), str::parse);
        let (inputs, outputs, n) = (count("inputs")?, count("outputs")?, count("n")?.try_into()?);
        let tolerance = keys.remove("tolerance").map_or(Ok(output.tolerance()), str::parse)?;
        ensure!(keys.is_empty(), "unknown keys: {keys:?}");
        let range = low.parse()?..high.parse()?;
        Ok(Self { name, file: file.to_owned(), kind, input, output, range, threads, inputs, outputs, n, tolerance })
    }
}

fn declared_in(file: &Path, text: &str) -> Result<Vec<Kernel>> {
    let (mut kernels, mut defaults) = (Vec::new(), BTreeMap::new());
    for line in text.lines().filter_map(|line| line.strip_prefix("// bench:")) {
        let mut keys = defaults.clone();
        keys.extend(line.split_whitespace().filter_map(|word| word.split_once('=')));
        let Some(name) = line.split_whitespace().find(|word| !word.contains('=')) else {
            defaults = keys;
            continue;
        };
        let types = keys.remove("type").with_context(|| format!("{name} has no type"))?;
        for ty in types.split(',') {
            let name = if ty == types { name.to_owned() } else { format!("{name}_{ty}") };
            kernels.push(Kernel::new(name, file, ty.parse()?, keys.clone()).with_context(|| format!("in{line}"))?);
        }
    }
    ensure!(!kernels.is_empty(), "it has no `// bench:` line");
    Ok(kernels)
}

pub fn discover() -> Result<Vec<Kernel>> {
    let mut kernels = Vec::new();
    for entry in WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("kernels")).sort_by_file_name() {
        let file = entry?.into_path();
        if file.extension().is_some_and(|extension| extension == "cu") {
            kernels
                .extend(declared_in(&file, &fs::read_to_string(&file)?).with_context(|| file.display().to_string())?);
        }
    }
    Ok(kernels)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn defaults_carry_over_and_types_multiply() {
        let text = "// bench: kind=idiom type=f64,f32 n=8\n// bench: a range=-1..2\n// bench: b type=i8 out=i32 n=9";
        let kernels = declared_in(Path::new("k.cu"), text).unwrap();
        let seen: Vec<_> = kernels.iter().map(|kernel| (&*kernel.name, kernel.n, kernel.range.start)).collect();
        assert_eq!(seen, [("a_f64", 8, -1.0), ("a_f32", 8, -1.0), ("b", 9, 0.0)]);
        assert!(declared_in(Path::new("k.cu"), "// bench: a kind=math type=f64 thread=4").is_err());
    }

    #[test]
    fn kernels_and_files_have_names_of_their_own() {
        let kernels = discover().unwrap();
        assert_eq!(kernels.iter().map(|kernel| &kernel.name).collect::<BTreeSet<_>>().len(), kernels.len());
        let files: BTreeSet<_> = kernels.iter().map(|kernel| &kernel.file).collect();
        assert_eq!(files.iter().map(|file| file.file_name()).collect::<BTreeSet<_>>().len(), files.len());
    }
}

//! How to build and run a program, and lists of programs.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub name: String,
    pub folder: PathBuf,
    #[serde(default)]
    pub sources: Vec<String>,
    /// A shell command, in place of `sources`.
    pub build: Option<String>,
    #[serde(default)]
    pub flags: Vec<String>,
    #[serde(default)]
    pub nvcc_flags: Vec<String>,
    #[serde(default)]
    pub clang_flags: Vec<String>,
    #[serde(default)]
    pub arguments: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    #[serde(default)]
    program: Vec<Program>,
}

impl Program {
    /// Flags may stand among the sources, and keep their places.
    pub fn in_current_folder(sources: &[String], arguments: &[String]) -> Result<Self> {
        let name = sources.first().and_then(|source| Path::new(source).file_stem()).context("no source is given")?;
        Ok(Self {
            name: name.to_string_lossy().into_owned(),
            folder: env::current_dir()?,
            sources: sources.to_vec(),
            arguments: arguments.to_vec(),
            ..Self::default()
        })
    }
}

/// Programs and builds give their names to folders.
pub fn check_name(name: &str) -> Result<()> {
    ensure!(!["", ".", ".."].contains(&name) && !name.contains('/'), "the name {name:?} cannot be a folder's name");
    Ok(())
}

pub fn read_list(path: &Path) -> Result<Vec<Program>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse_list(&text, &path::absolute(path)?.with_file_name("")).with_context(|| format!("in {}", path.display()))
}

fn parse_list(text: &str, list_folder: &Path) -> Result<Vec<Program>> {
    let List { program: mut programs } = toml::from_str(text)?;
    ensure!(!programs.is_empty(), "there is no [[program]]");
    let mut names = HashSet::new();
    for Program { name, folder, sources, build, .. } in &mut programs {
        check_name(name)?;
        ensure!(names.insert(name.clone()), "two programs are named {name}");
        match (sources.is_empty(), build) {
            (true, None) => bail!("{name} needs `sources` or `build`"),
            (false, Some(_)) => bail!("{name} has both `sources` and `build`; keep one"),
            _ => *folder = list_folder.join(&folder),
        }
    }
    Ok(programs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_relative_to_the_list() {
        let text = "[[program]]\nname = 'a'\nfolder = 'my code'\nsources = ['a.cu']\nflags = ['-DX']\n\
                    [[program]]\nname = 'b'\nfolder = '/b'\nbuild = 'make'\narguments = ['1 2']";
        let [a, b] = &parse_list(text, Path::new("/lists")).unwrap()[..] else { panic!("expected two programs") };
        assert_eq!((&*a.folder, &*a.flags), (Path::new("/lists/my code"), &["-DX".to_owned()][..]));
        assert_eq!((&*b.folder, b.build.as_deref(), &*b.arguments[0]), (Path::new("/b"), Some("make"), "1 2"));
    }

    #[test]
    fn a_bad_list_names_its_fault() {
        let start = "[[program]]\nname = 'a'\nfolder = '.'\n";
        for (text, message) in [
            (String::new(), "there is no [[program]]"),
            (start.into(), "a needs `sources` or `build`"),
            (format!("{start}sources = ['a.cu']\nbuild = 'make'"), "a has both"),
            (format!("{start}source = ['a.cu']"), "unknown field `source`"),
            (format!("{start}sources = 'a.cu'"), "line 4"),
            (format!("{start}build = 'make'\n").repeat(2), "two programs are named a"),
            (start.replace("'a'", "'../a'"), "cannot be a folder's name"),
            ("[[program]]\nname = 'a'".into(), "missing field `folder`"),
        ] {
            let error = parse_list(&text, Path::new("/")).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}

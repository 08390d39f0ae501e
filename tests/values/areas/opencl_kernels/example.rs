//! The example of docs/opencl-kernels.md, built with the page's commands.

use std::path::Path;
use std::{env, fs};

use testkit::tools::{self, tool};
use testkit::{Arg, Backend, Grid, Image, Program, value_test};

const PAGE: &str = include_str!("../../../../docs/opencl-kernels.md");

fn first_block(language: &str) -> &'static str {
    let (_, rest) = PAGE.split_once(&format!("```{language}\n")).expect("the page has such a block");
    rest.split_once("```").expect("the block ends").0
}

fn shell(folder: &Path, commands: &str) -> String {
    let mut shell = tool("bash");
    shell.current_dir(folder).env("PLUGIN", tools::plugin()).env("CUDA", tools::cuda_toolkit());
    // In a container, the driver's library is often where only the loader looks.
    let loaders = "$(/sbin/ldconfig -p | sed -n 's|.*=> \\(.*\\)/libcuda.so.1$|\\1|p' | tr '\\n' :)";
    let libraries = env::var("LD_LIBRARY_PATH").unwrap_or_default();
    let script = format!("export LIBRARY_PATH=\"{loaders}$1\"\nset -e\n{commands}");
    tools::run(shell.arg("-c").arg(script).arg("bash").arg(libraries), "").unwrap().stdout
}

/// What host.c does.
fn interpret(ptx: &str) -> String {
    let image: Image = "8x2:r:float".parse().unwrap();
    let pixels = [0, 0, 0, 8, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8u8].map(|it| f32::from(it).to_le_bytes()).concat();
    let (mut blurred, weights) = (vec![0; image.bytes()], [0.25f32, 0.5, 0.25]);
    let (source, target) = (Arg::ReadImage(image, &pixels), Arg::WriteImage(image, &mut blurred));
    let args = &mut [source, 0x12u32.into(), target, (&weights).into(), 1i32.into(), Arg::Local(24)];
    Program::from_ptx(&[ptx], Backend::Host).run("blur", Grid { blocks: [2, 2, 1], threads: [4, 1, 1] }, args);
    let numbers: Vec<_> = blurred.chunks(4).map(|it| f32::from_le_bytes(it.try_into().unwrap()).to_string()).collect();
    numbers.chunks(8).map(|row| row.join(" ") + "\n").collect()
}

value_test! {
    fn blurs_as_the_page_shows(on) {
        let folder = tempfile::tempdir().unwrap();
        tools::run(tool("cp").arg("-r").arg(tools::root().join("examples/opencl-launch/.")).arg(folder.path()), "").unwrap();
        shell(folder.path(), first_block("sh"));
        let (command, shown) = first_block("console").split_once('\n').unwrap();
        let printed = match on {
            Backend::Host => interpret(&fs::read_to_string(folder.path().join("blur.s")).unwrap()),
            Backend::Gpu => shell(folder.path(), command.trim_start_matches("$ ")),
        };
        assert_eq!(printed, shown);
    }
}

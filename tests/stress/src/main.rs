//! Runs the passes on random modules and on very large ones. See docs/testing.md.

mod campaign;
mod check;
mod generate;
mod scaling;
mod shapes;

use anyhow::{Result, bail, ensure};
use nvptx_compiler::{Ptx, Target};
use pico_args::Arguments;

const USAGE: &str = "\
usage: stress COMMAND

  random START END            check the modules from the seed START up to END
  work START END              the same in one process, which names each stage and stops at the first failure
  show SEED                   print a seed's module
  scaling SIZE                time the whole job on each shape of module, at SIZE and ten times that
  measure SHAPE SIZE [PASS]   time each pass in turn, or only PASS, on one module";

fn main() -> Result<()> {
    let mut args = Arguments::from_env();
    match args.subcommand()?.as_deref() {
        Some("random") => {
            ensure!(campaign::run(args.free_from_str()?..args.free_from_str()?)? == 0, "some modules failed")
        }
        Some("work") => campaign::work(args.free_from_str()?..args.free_from_str()?)?,
        Some("show") => {
            let seed = args.free_from_str()?;
            let Target { sm, ptx: Ptx(ptx) } = generate::target(seed);
            print!("; sm={sm};ptx={ptx}\n{}", generate::module(seed)?);
        }
        Some("scaling") => scaling::table(args.free_from_str()?)?,
        Some("measure") => {
            let (shape, size): (String, _) = (args.free_from_str()?, args.free_from_str()?);
            let pass: Option<String> = args.opt_free_from_str()?;
            scaling::measure(&shape, size, &pass.as_deref().map_or(check::PASSES.to_vec(), |pass| vec![pass]))?;
        }
        _ => bail!(USAGE),
    }
    Ok(())
}

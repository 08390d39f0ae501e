//! time-driver IR PTX: compiles with the driver, and prints the CPU seconds. `compile-time` runs it, since peak memory
//! can only be told of a whole process.

use std::time::Duration;
use std::{env, fs};

use anyhow::{Result, bail};
use nvptx_compiler::{OptimizationLevel, Settings};
use rustix::time::{ClockId, clock_gettime};
use testkit::{DEFAULT_TARGET, tools};

fn main() -> Result<()> {
    let [_, input, output] = &env::args().collect::<Vec<_>>()[..] else { bail!("usage: time-driver IR PTX") };
    let cpu_time = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime));
    let start = cpu_time()?;
    let settings = Settings { level: OptimizationLevel::Aggressive, ..Settings::new(DEFAULT_TARGET) };
    fs::write(output, tools::compile_ir(&fs::read(input)?, &settings)?.0)?;
    println!("{}", (cpu_time()? - start).as_secs_f64());
    Ok(())
}

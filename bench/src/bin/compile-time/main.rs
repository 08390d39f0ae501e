//! Measures CPU time and peak memory from IR to PTX, beside libNVVM and the stock LLVM chain. Needs no GPU.
//! An argument keeps only the modules whose title holds it.

mod routes;
mod workloads;

use std::fmt::Write;
use std::fs;

use anyhow::Result;
use routes::{Cost, Route, Workspace};
use workloads::WORKLOADS;

/// Each figure is the least of this many runs, taken in turns.
const RUNS: usize = 3;

fn main() -> Result<()> {
    let workspace = Workspace::new()?;
    let mut table =
        String::from("| module | route | CPU ms | peak MiB | speed-up | ptxas ms |\n|---|---|---:|---:|---:|---:|\n");
    let filter = std::env::args().nth(1).unwrap_or_default();
    for workload in WORKLOADS.iter().filter(|workload| workload.title.contains(&filter)) {
        fs::write(workspace.input(), workload.ir())?;
        let mut costs = [Cost::UNMEASURED; Route::ALL.len()];
        for _ in 0..RUNS {
            for (route, cost) in Route::ALL.into_iter().zip(&mut costs) {
                *cost = cost.least(workspace.compile(route, workload.has_math)?);
            }
        }
        for (route, Cost { seconds, bytes }) in Route::ALL.into_iter().zip(costs) {
            let speed_up = route.peer().map(|peer| format!("{:.2}x", costs[peer as usize].seconds / seconds));
            let (milliseconds, ptxas) = (seconds * 1e3, workspace.assemble(route)?.seconds * 1e3);
            let (module, route, speed_up) = (workload.title, route.title(), speed_up.unwrap_or_default());
            writeln!(table, "| {module} | {route} | {milliseconds:.0} | {} | {speed_up} | {ptxas:.0} |", bytes >> 20)?;
        }
    }
    print!("{table}");
    Ok(())
}

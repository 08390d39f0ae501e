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
    let mut table = String::from(
        "| module | route | CPU ms | peak MiB | ptxas ms | speed-up with ptxas | without |\n|---|---|---:|---:|---:|---:|---:|\n",
    );
    let filter = std::env::args().nth(1).unwrap_or_default();
    for workload in WORKLOADS.iter().filter(|workload| workload.title.contains(&filter)) {
        fs::write(workspace.input(), workload.ir())?;
        let mut costs = [Cost::UNMEASURED; Route::ALL.len()];
        for _ in 0..RUNS {
            for (route, cost) in Route::ALL.into_iter().zip(&mut costs) {
                *cost = cost.least(workspace.compile(route, workload.has_math)?);
            }
        }
        let ptxas =
            Route::ALL.map(|route| Ok(workspace.assemble(route)?.seconds)).into_iter().collect::<Result<Vec<_>>>()?;
        for (route, Cost { seconds, bytes }) in Route::ALL.into_iter().zip(costs) {
            let alone = |route: Route| costs[route as usize].seconds;
            let with_ptxas = |route: Route| alone(route) + ptxas[route as usize];
            let speed_up = |time: &dyn Fn(Route) -> f64| {
                route.peer().map_or(String::new(), |peer| format!("{:.2}x", time(peer) / time(route)))
            };
            let [compiling, assembling] =
                [seconds, ptxas[route as usize]].map(|seconds| format!("{:.0}", seconds * 1e3));
            let cells = [compiling, (bytes >> 20).to_string(), assembling, speed_up(&with_ptxas), speed_up(&alone)];
            writeln!(table, "| {} | {} | {} |", workload.title, route.title(), cells.join(" | "))?;
        }
    }
    print!("{table}");
    Ok(())
}

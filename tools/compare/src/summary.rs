//! One build's results over all programs.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::outputs::Agreement;
use crate::report::{ByBuild, ProgramReport, rounded};
use crate::toolchain::{NVCC, STOCK_CLANG};

pub const SLOW: f64 = 0.95;

#[derive(Serialize)]
pub struct Summary {
    pub speed: ByBuild<Speed>,
    /// Over stock clang's: above 1 is slower.
    pub device_compile_time: Option<CompileTime>,
    /// The programs with each kind of agreement.
    pub outputs: BTreeMap<Agreement, Vec<String>>,
    pub lost_block_sizes: Vec<String>,
    pub problems: Vec<String>,
}

#[derive(Serialize)]
pub struct Speed {
    pub programs: usize,
    pub geometric_mean: f64,
    /// The slowest first.
    pub slow: Vec<(String, f64)>,
}

#[derive(Serialize)]
pub struct CompileTime {
    pub geometric_mean: f64,
    pub total: f64,
}

impl Summary {
    pub fn new(build: &str, programs: &[ProgramReport]) -> Self {
        let mut summary = Self {
            speed: [NVCC, STOCK_CLANG]
                .into_iter()
                .filter_map(|peer| Some((peer.into(), speed(build, peer, programs)?)))
                .collect(),
            device_compile_time: compile_time(build, programs).filter(|_| build != STOCK_CLANG),
            outputs: BTreeMap::new(),
            lost_block_sizes: Vec::new(),
            problems: Vec::new(),
        };
        for ProgramReport { name, builds, .. } in programs {
            let build = &builds[build];
            if let Some(output) = &build.output {
                summary.outputs.entry(output.agreement).or_default().push(name.clone());
            }
            summary.lost_block_sizes.extend(build.lost_block_sizes.first().map(|_| name.clone()));
            summary.problems.extend(build.problem.as_ref().map(|_| name.clone()));
        }
        summary
    }
}

fn speed(build: &str, peer: &str, programs: &[ProgramReport]) -> Option<Speed> {
    let speed = |program: &ProgramReport| Some((program.name.clone(), *program.builds[build].speed.get(peer)?));
    let mut speeds: Vec<_> = programs.iter().filter_map(speed).collect();
    let (programs, geometric_mean) = (speeds.len(), geometric_mean(speeds.iter().map(|(_, speed)| *speed))?);
    speeds.retain(|(_, speed)| *speed < SLOW);
    speeds.sort_by(|a, b| a.1.total_cmp(&b.1));
    Some(Speed { programs, geometric_mean, slow: speeds })
}

fn compile_time(build: &str, programs: &[ProgramReport]) -> Option<CompileTime> {
    let seconds =
        |program: &ProgramReport, build| program.builds.get(build)?.device_compile_seconds.filter(|&time| time > 0.0);
    let (own, stock): (Vec<_>, Vec<_>) =
        programs.iter().filter_map(|program| seconds(program, build).zip(seconds(program, STOCK_CLANG))).unzip();
    Some(CompileTime {
        geometric_mean: geometric_mean(own.iter().zip(&stock).map(|(own, stock)| own / stock))?,
        total: rounded(own.iter().sum::<f64>() / stock.iter().sum::<f64>()),
    })
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    (count > 0).then(|| rounded((values.map(f64::ln).sum::<f64>() / count as f64).exp()))
}

//! Compiles cases into one program and runs them.

use crate::case::Point;
use crate::{Case, Measurement};
use testkit::{Backend, Grid, Program, Source, args};

pub struct Suite<'a> {
    pub program: Program,
    cases: &'a [Case],
    backend: Backend,
}

impl<'a> Suite<'a> {
    /// Compiles the cases as C, with `<math.h>`.
    pub fn build(cases: &'a [Case], backend: Backend) -> Self {
        Self::build_with(cases, backend, Source::c)
    }

    /// `source` turns the kernels' text into a source: it may add declarations, flags or a target.
    pub fn build_with(cases: &'a [Case], backend: Backend, source: impl FnOnce(String) -> Source) -> Self {
        let mut text = include_str!("harness.h").to_owned();
        for (index, case) in cases.iter().enumerate() {
            text += &format!("EVALUATE({index}, {}, {})\n", case.format.c_type(), case.expression);
            text.extend(case.twin.as_ref().map(|twin| format!("SWEEP({index}, {twin})\n")));
        }
        Suite { program: source(text).build(backend), cases, backend }
    }

    /// Measures each case against its reference, on special values and `count` seeded draws.
    pub fn sample(&self, count: usize) -> Vec<Measurement> {
        (0..self.cases.len()).map(|index| self.sample_one(index, count)).collect()
    }

    pub fn sample_one(&self, index: usize, count: usize) -> Measurement {
        self.measure(index, &self.cases[index].sample(count))
    }

    /// Measures each case that has a twin: on every float on a GPU, and on an even spread of them on the host.
    ///
    /// The twin finds the worst arguments, and the reference then measures the error there, so `inexact` counts only
    /// those.
    pub fn sweep(&self) -> Vec<Measurement> {
        (0..self.cases.len()).filter_map(|index| self.sweep_one(index)).collect()
    }

    pub fn sweep_one(&self, index: usize) -> Option<Measurement> {
        self.cases[index].twin.is_some().then(|| self.sweep_case(index))
    }

    fn sweep_case(&self, index: usize) -> Measurement {
        let case = &self.cases[index];
        let (blocks, spacing) = if self.backend == Backend::Gpu { (1024, 1u32) } else { (1, 65_521) };
        let threads = blocks as usize * 128;
        let mut reports = vec![0.0f64; 5 * threads];
        let (domain, step) = (case.domains[0], threads as u64 * u64::from(spacing));
        let (unit, any_zero) = (case.absolute_unit.unwrap_or(0.0), i32::from(case.any_zero));
        let arguments = args![&mut reports, spacing, step, domain.low, domain.high, unit, any_zero];
        self.program.run(&format!("sweep_{index}"), Grid::new(blocks, 128), arguments);

        let reports: Vec<_> = reports.chunks(5).filter(|report| report[0] > 0.0).collect();
        let worst = |column: usize| reports.iter().max_by(|a, b| a[column].total_cmp(&b[column]));
        let points = [1, 3].map(|column| [worst(column).expect("the domain holds a float")[column + 1], 0.0, 0.0, 0.0]);
        Measurement { count: reports.iter().map(|report| report[0] as u64).sum(), ..self.measure(index, &points) }
    }

    fn measure(&self, index: usize, points: &[Point]) -> Measurement {
        let mut padded = points.to_vec();
        padded.resize(points.len().next_multiple_of(128), points[0]);
        let mut results = vec![0.0f64; padded.len()];
        self.program.run(&format!("sample_{index}"), padded.len(), args![&mut results, padded.as_flattened()]);
        let mut measurement = Measurement::of(&self.cases[index]);
        for (point, result) in points.iter().zip(results) {
            measurement.add(&self.cases[index], point, result);
        }
        measurement
    }
}

//! Finds a launch that has no race, and compares the builds on it.

use fastrand::Rng;
use testkit::{Backend, Footprint, Program, Source};

use super::case::Case;
use super::generator::Kernel;
use super::layout::{Layout, Overlap};
use crate::builds::Builds;

pub struct Checker {
    builds: Builds,
    /// Stock clang at `-O0`, always on the host. It makes the accesses that the source names, and no others.
    literal: Program,
    /// Stock clang's build on the host. LLVM may also read an unused field that is aligned with its neighbours.
    optimised: Program,
    on: Backend,
}

/// A launch, what the source leaves in its buffers, and the bytes that the stock builds use.
struct Trial {
    case: Case,
    before: Layout,
    after: Layout,
    footprint: Footprint,
}

impl Checker {
    pub fn new(source: Source, on: Backend) -> Self {
        let [_, stock] = Builds::sources(source.clone());
        let literal = Program::from_ptx(&[stock.flags(["-O0", "-DLITERAL=volatile"]).lower().ptx], Backend::Host);
        let Builds { ours, stock } = Builds::new(source, on);
        let optimised = Program::from_ptx(&[&stock.ptx], Backend::Host);
        Checker { builds: Builds { ours: ours.resident(), stock: stock.resident() }, literal, optimised, on }
    }

    pub fn remarks(&self) -> &str {
        &self.builds.ours.diagnostics
    }

    pub fn check(&self, kernel: &Kernel, overlap: Overlap, rng: &mut Rng) -> Result<(), String> {
        let trial = self.trial_without_races(kernel, overlap, rng)?;
        self.compare(kernel, &trial).map_err(|problem| format!("{problem}\n{:?}\n{}", trial.case, trial.before))
    }

    /// Pointers overlap at random. Where that makes threads race, one thread runs alone or the pointers part.
    fn trial_without_races(&self, kernel: &Kernel, overlap: Overlap, rng: &mut Rng) -> Result<Trial, String> {
        let case = Case::draw(kernel, rng);
        if overlap != Overlap::Never {
            for case in [Some(case), case.alone(kernel)].into_iter().flatten() {
                if let Ok(trial) = self.trial(kernel, case, overlap, rng) {
                    return Ok(trial);
                }
            }
        }
        self.trial(kernel, case, Overlap::Never, rng)
            .map_err(|problem| format!("the generator errs: {problem}\n{case:?}"))
    }

    fn trial(&self, kernel: &Kernel, case: Case, overlap: Overlap, rng: &mut Rng) -> Result<Trial, String> {
        let mut before = Layout::draw(kernel, &case, overlap, rng);
        let trace = |program: &Program, layout: &mut Layout| {
            program.trace(&kernel.name, case.grid, &mut layout.args(&case)).map_err(|fault| fault.reason)
        };
        let mut after = before.clone();
        let mut footprint = trace(&self.literal, &mut after)?;
        if let Some(race) = footprint.race {
            return Err(race);
        }
        footprint.include(&trace(&self.optimised, &mut before.clone())?);
        // The same draws cut both alike.
        after.cut_to(&mut footprint.clone(), &mut rng.clone());
        before.cut_to(&mut footprint, rng);
        Ok(Trial { case, before, after, footprint })
    }

    fn compare(&self, kernel: &Kernel, trial: &Trial) -> Result<(), String> {
        let (stock, _) = self
            .run(&self.builds.stock, kernel, trial)
            .map_err(|reason| format!("stock clang's build fails: {reason}"))?;
        if let Some(difference) = stock.difference_from(&trial.after) {
            return Err(format!("stock clang's build differs from -O0: {difference}"));
        }
        let (ours, footprint) = self.run(&self.builds.ours, kernel, trial)?;
        if let Some(difference) = ours.difference_from(&stock) {
            return Err(difference);
        }
        // Only this finds a store that puts back the bytes it found, which would race with their owner.
        let excess = footprint.and_then(|footprint| footprint.excess_over(&trial.footprint));
        excess.map_or(Ok(()), |excess| Err(format!("the source has no such access: {excess}")))
    }

    /// The buffers afterwards, and on the host the footprint.
    fn run(&self, program: &Program, kernel: &Kernel, trial: &Trial) -> Result<(Layout, Option<Footprint>), String> {
        let (mut layout, case) = (trial.before.clone(), &trial.case);
        let outcome = match self.on {
            Backend::Host => program.trace(&kernel.name, case.grid, &mut layout.args(case)).map(Some),
            Backend::Gpu => program.try_run(&kernel.name, case.grid, &mut layout.args(case)).map(|_| None),
        };
        Ok((layout, outcome.map_err(|fault| fault.reason)?))
    }
}

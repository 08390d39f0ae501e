//! Where in LLVM's default pipelines the steps run, and which phase of LTO a pipeline is.

use crate::job::Stage;
use crate::llvm::{AnalysisManager, Extension, ExtensionPoint, LtoPhase, Module, NAMES_LTO_PHASES, PassBuilder};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// Before any optimisation.
    Start,
    /// After inlining and simplification; before vectorisation, unrolling and the last clean-up.
    Middle,
    /// Just before code generation.
    Last,
}

/// A call from a running pipeline.
pub struct Hook<'a, 'context> {
    pub module: &'a inkwell::module::Module<'context>,
    pub analyses: AnalysisManager<'a>,
    pub point: Point,
    pub stage: Stage,
}

/// Follows a pass builder as it builds one pipeline after another.
struct Building {
    /// The start of a pipeline is not told its phase, but the rest is built before any of it runs. So its passes share
    /// this, and the middle sets it.
    phase: RefCell<Rc<Cell<LtoPhase>>>,
    has_started: Cell<bool>,
}

impl Building {
    fn points_at(&self, point: ExtensionPoint, told: LtoPhase) -> &'static [Point] {
        let begin = |phase| {
            self.phase.replace(Rc::new(Cell::new(phase)));
            &[Point::Start]
        };
        match point {
            ExtensionPoint::Start => {
                self.has_started.set(true);
                begin(LtoPhase::None)
            }
            ExtensionPoint::EarlySimplification if self.has_started.take() => &[],
            // Only ThinLTO's link has no start. Before LLVM 20, which names no phase, nothing else tells it.
            ExtensionPoint::EarlySimplification => begin(LtoPhase::ThinPostLink),
            ExtensionPoint::OptimizerEarly => {
                if told != LtoPhase::None {
                    self.phase.borrow().set(told);
                }
                &[Point::Middle]
            }
            ExtensionPoint::OptimizerLast => &[Point::Last],
            ExtensionPoint::LinkStart => begin(LtoPhase::None),
            ExtensionPoint::LinkLast => &[Point::Middle, Point::Last],
        }
    }
}

fn is_before_link(phase: LtoPhase) -> bool {
    matches!(phase, LtoPhase::ThinPreLink | LtoPhase::FullPreLink)
}

/// Has the default pipelines call `run` at each point; it says whether it changed the module. `feeds_libm` is asked
/// while a pipeline is built.
pub fn hook_pipelines<'p>(
    builder: &PassBuilder<'p>,
    run: impl Fn(Hook) -> bool + 'p,
    feeds_libm: impl Fn() -> bool + 'p,
) {
    let building = Rc::new(Building { phase: Rc::new(Cell::new(LtoPhase::None)).into(), has_started: false.into() });
    let (run, same) = (Rc::new(run), building.clone());
    builder.on_extension_points(move |&Extension { point, phase, optimize, ref passes }| {
        for &point in building.points_at(point, phase) {
            let (run, phase) = (run.clone(), building.phase.borrow().clone());
            passes.add(move |module, analyses| {
                let thin = matches!(phase.get(), LtoPhase::ThinPreLink | LtoPhase::ThinPostLink);
                run(Hook {
                    module,
                    analyses,
                    point,
                    stage: Stage { optimize, before_link: is_before_link(phase.get()), thin },
                })
            });
        }
    });
    // Module passes drop cached function analyses, so the feed follows every run of InstCombine.
    builder.on_peephole(move |passes| {
        let phase = same.phase.borrow().clone();
        if feeds_libm() {
            passes.feed_libm(move |module| !is_before_link(phase.get()) && super::is_nvptx(module));
        }
    });
}

/// Where LLVM names no phase, clang still leaves two flags for the linker in the module that it has just made.
pub fn with_phase_of(module: Module, stage: Stage) -> Stage {
    if NAMES_LTO_PHASES || module.flag("EnableSplitLTOUnit").is_none() || !module.is_named_after_source() {
        return stage;
    }
    Stage { before_link: true, thin: module.flag("ThinLTO") != Some(0), ..stage }
}

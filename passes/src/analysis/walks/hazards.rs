//! What keeps a load from being made some trips early, or a store from being made late.

use super::body::Body;
use super::lines::Step;
use super::streams::{Access, Stream};
use crate::analysis::pointers::{self, Space};
use crate::analysis::{convergence, cost};
use crate::llvm::{Analyses, Inst, Value};

/// Why an access stays where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The trip that makes it may never come.
    EarlyExit,
    /// A barrier, an atomic or the like, past which other threads may write.
    Synchronisation,
    /// A store that may touch the same bytes, at an address that no test before the loop can cover.
    Alias,
}

/// Whether a loop that holds it is sure to go on past it, and may be copied as it is.
pub fn is_understood(inst: Inst) -> bool {
    // A copy of a `noalias` scope would have to be a new scope.
    let is_intrinsic = || inst.callee().is_some_and(|it| it.is_intrinsic());
    !inst.is_stack_slot()
        && !inst.calls("llvm.experimental.noalias.scope.decl")
        && (!inst.is_call() || is_intrinsic() || is_arithmetic(inst))
}

fn is_arithmetic(inst: Inst) -> bool {
    inst.only_computes() || convergence::is_solitary_assembly(inst)
}

pub struct Hazards<'a, 'm> {
    analyses: &'a Analyses<'m>,
    streams: &'a [Stream<'m>],
    has_early_exit: bool,
    synchronises: bool,
}

impl<'a, 'm> Hazards<'a, 'm> {
    pub fn of(analyses: &'a Analyses<'m>, body: &Body<'m>, streams: &'a [Stream<'m>]) -> Self {
        let synchronises =
            body.instructions().any(|it| !(it.is_plain_access() || is_arithmetic(it) || cost::is_note(it)));
        Hazards { analyses, streams, has_early_exit: body.has_early_exit, synchronises }
    }

    /// The other streams that a test must find apart from this one, for its loads to be moved. With `also_stores`, for all its
    /// accesses to be.
    pub fn rivals(&self, own: usize, also_stores: bool) -> Result<Vec<usize>, Obstacle> {
        let stream = &self.streams[own];
        if self.has_early_exit {
            return Err(Obstacle::EarlyExit);
        } else if !stream.writes() && never_changes(stream) {
            return Ok(Vec::new());
        } else if self.synchronises {
            return Err(Obstacle::Synchronisation);
        }
        let is_rival = |&at: &usize| {
            let other = &self.streams[at];
            at != own && (self.may_write(other, stream) || also_stores && self.may_write(stream, other))
        };
        let rivals: Vec<_> = (0..self.streams.len()).filter(is_rival).collect();
        let can_be_tested = rivals.iter().all(|&at| self.streams[at].line.is_some() && stream.line.is_some());
        if can_be_tested { Ok(rivals) } else { Err(Obstacle::Alias) }
    }

    fn may_write(&self, writer: &Stream, other: &Stream) -> bool {
        let meets = |store: &Access| other.accesses.iter().any(|it| self.analyses.may_write_to(store.inst, it.inst));
        let spaces = || [writer, other].map(|stream| pointers::origins(stream.pointer));
        let share_a_space = |[one, other]: [Vec<Space>; 2]| {
            let is_open = |space: &Space| matches!(space, Space::Generic | Space::Cluster | Space::Other);
            one.iter().chain(&other).any(is_open) || one.iter().any(|space| other.contains(space))
        };
        writer.writes() && !never_changes(other) && share_a_space(spaces()) && writer.stores().any(meets)
    }
}

/// Whether no thread writes it while the kernel runs.
fn never_changes(stream: &Stream) -> bool {
    let is_read_only = |root: Value| {
        let is_restrict = root.parameter_of().is_some_and(|function| {
            let index = function.parameters().iter().position(|&it| it == root).expect("it is a parameter");
            function.is_kernel() && function.parameter_is(index as u32, "noalias")
        });
        is_restrict && root.is_only_read() || Space::of(root) == Space::Constant
    };
    stream.accesses.iter().all(|access| access.inst.has_mark("invariant.load"))
        || pointers::roots(stream.pointer).is_some_and(|roots| roots.into_iter().all(is_read_only))
}

/// Whether a load may read what its own stream has stored since the loop began. A step that is known only at run time is taken
/// to be no shorter than the stream's extent.
pub fn reads_own_store(stream: &Stream, load: &Access) -> bool {
    stream.stores().any(|store| {
        let in_this_trip = store.position < load.position && store.overlaps(load);
        let in_an_earlier_trip = match stream.step() {
            None => true,
            Some(Step::Variable) => false,
            Some(Step::Constant(0)) => store.overlaps(load),
            Some(Step::Constant(step)) => {
                // The store of `n` trips ago overlaps if `n * step` lies strictly between these.
                let (low, high) = (store.offset - load.end(), store.end() - load.offset);
                let (low, high) = if step > 0 { (low, high) } else { (-high, -low) };
                let (low, high, step) = (i128::from(low), i128::from(high), i128::from(step).abs());
                (low.div_euclid(step) + 1).max(1) * step < high
            }
        };
        in_this_trip || in_an_earlier_trip
    })
}

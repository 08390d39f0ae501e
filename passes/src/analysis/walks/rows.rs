//! Streams that touch every byte on their way, and so can be accessed in wide chunks.

use super::lines::Step;
use super::streams::{Access, Stream};
use crate::llvm::{Value, alignment_at};

/// The bytes of the widest access.
pub const CHUNK: i64 = 16;
/// A row that moves faster is not looked at.
const LONGEST_STEP: i64 = 64;

/// Loads, or stores, that cover the bytes of one step between them.
#[derive(Clone)]
pub struct Row<'m> {
    pub pointer: Value<'m>,
    /// Where the covered bytes start, from the pointer.
    pub offset: i64,
    pub step: i64,
    /// By offset, which here counts from the first covered byte.
    pub accesses: Vec<Access<'m>>,
}

impl<'m> Row<'m> {
    /// The row that starts with the lowest of these accesses, if they make one.
    pub fn of(stream: &Stream<'m>, mut accesses: Vec<Access<'m>>) -> Option<Self> {
        let Step::Constant(step) = stream.step()? else { return None };
        let width = step.checked_abs().filter(|width| (1..=LONGEST_STEP).contains(width))?;
        accesses.retain(|access| access.is_certain);
        accesses.sort_by_key(|access| access.offset);
        let offset = accesses.first()?.offset;
        accesses.retain(|access| access.end() <= offset + width);
        accesses.iter_mut().for_each(|access| access.offset -= offset);
        let covered = accesses.iter().try_fold(0, |end, access| (access.offset == end).then_some(access.end()))?;
        let fits_words = |access: &Access| {
            let (ty, unit) = (access.ty(), access.bytes.min(4));
            let is_number = ty.scalar().is_real() || ty.scalar().int_width().is_some_and(|bits| bits % 8 == 0);
            is_number && [1, 2, 4, 8, 16].contains(&access.bytes) && access.offset % unit == 0 && step % unit == 0
        };
        (covered == width && accesses.iter().all(fits_words)).then_some(Row {
            pointer: stream.pointer,
            offset,
            step,
            accesses,
        })
    }

    pub fn is_stored(&self) -> bool {
        self.accesses[0].is_store()
    }

    /// The bytes of a trip.
    pub fn width(&self) -> i64 {
        self.step.abs()
    }

    /// The fewest trips that make whole chunks.
    pub fn period(&self) -> u32 {
        CHUNK as u32 / alignment_at(CHUNK as u32, self.step)
    }

    /// What its accesses say of the first byte of any trip.
    pub fn alignment(&self) -> u32 {
        let stated = self.accesses.iter().map(|access| alignment_at(access.inst.stated_alignment(), access.offset));
        alignment_at(stated.fold(1, u32::max), self.step)
    }
}

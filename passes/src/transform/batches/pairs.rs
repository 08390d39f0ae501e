//! Two neighbouring lanes access each other's rows, so that each instruction covers whole 32-byte sectors.
//!
//! ```text
//!            first access        second access
//! lane 0     row 0, chunk 0      row 1, chunk 1
//! lane 1     row 0, chunk 1      row 1, chunk 0      then each hands over what is the other's
//! ```
//!
//! A lane whose mate is missing, or not in step with it, is its own mate and runs the same instructions.

use crate::emit::checks::address;
use crate::emit::opaque;
use crate::llvm::{Builder, Expr};

/// The lanes that have come to a loop together. All of them must reach each of these calls.
#[derive(Clone, Copy)]
pub struct Warp<'m>(pub Expr<'m>);

impl<'m> Warp<'m> {
    pub fn present(builder: &'m Builder) -> Self {
        Warp(builder.nvvm("activemask", &[]))
    }

    /// Orders the accesses of each lane before it with those of the others after it.
    pub fn synchronise(self) {
        self.0.builder.nvvm("bar.warp.sync", &[self.0]);
    }

    pub fn those_where(self, condition: Expr<'m>) -> Self {
        Warp(self.0.builder.nvvm("vote.ballot.sync", &[self.0, condition]))
    }

    /// The word of the lane whose number differs in these bits.
    fn swap(self, word: Expr<'m>, bits: Expr<'m>) -> Expr<'m> {
        word.builder.nvvm("shfl.sync.bfly.i32", &[self.0, word, bits, word.builder.i32(31)])
    }

    fn swap_long(self, long: Expr<'m>, bits: Expr<'m>) -> Expr<'m> {
        let half = |shift| self.swap(long.lshr(shift).convert(bits.ty()), bits).convert_unsigned(long.ty()) << shift;
        half(0) | half(32)
    }
}

/// Rows that start further apart than this many bytes are not shared, so that distances fit in a register.
const FURTHEST: i64 = 1 << 32;

pub struct Pair<'m> {
    /// 1, or 0 for a lane that is alone.
    bit: Expr<'m>,
    is_second: Expr<'m>,
    /// How many batches both lanes run.
    pub batches: Expr<'m>,
    /// For each of two accesses, how many chunks from the start of this lane's own row it goes. It is the same for all rows.
    pub reaches: [Expr<'m>; 2],
}

impl<'m> Pair<'m> {
    /// Each lane says whether it can take part, how many batches it has, and where its rows start.
    pub fn form(warp: Warp<'m>, is_able: Expr<'m>, batches: Expr<'m>, rows: &[Expr<'m>]) -> Self {
        let (lane, first) = (batches.builder.nvvm("read.ptx.sreg.laneid", &[]), address(rows[0]));
        let holds_for_both = |condition| (warp.those_where(condition).0.lshr(lane & !1) & 3).eq(3);
        let bit = holds_for_both(is_able).convert_unsigned(lane.ty());
        let (fewest, distance) = (batches.umin(warp.swap(batches, bit)), warp.swap_long(first, bit) - first);
        // Rows of one length may still differ by a batch, after peels of different lengths.
        let is_near = (batches - fewest).ult(2) & (distance + FURTHEST).ult(2 * FURTHEST);
        let is_as_far = |&row: &Expr<'m>| (warp.swap_long(address(row), bit) - address(row)).eq(distance);
        let is_in_step = holds_for_both(rows[1..].iter().map(is_as_far).fold(is_near, |all, test| all & test));
        let bit = is_in_step.select(bit, 0);
        let (is_second, across) = ((lane & bit).ne(0), distance.lshr(4).convert(lane.ty()) * bit + 1);
        let own = lane.builder.i32(0);
        // Without the copy LLVM keeps each in two registers.
        let reaches = [is_second.select(across, own), is_second.select(own, across)].map(opaque::copy);
        Pair { bit, is_second, batches: is_in_step.select(fewest, batches), reaches }
    }

    /// Turns the words that the accesses have loaded into those of this lane's row.
    pub fn receive(&self, warp: Warp<'m>, words: &mut [Expr<'m>]) {
        self.reorder(words);
        self.trade(warp, words);
    }

    /// The reverse, before stores.
    pub fn hand_out(&self, warp: Warp<'m>, words: &mut [Expr<'m>]) {
        self.trade(warp, words);
        self.reorder(words);
    }

    /// In the second lane, each even chunk changes places with the next.
    fn reorder(&self, words: &mut [Expr<'m>]) {
        let before = words.to_vec();
        for (at, word) in words.iter_mut().enumerate() {
            *word = self.is_second.select(before[at ^ 4], before[at]);
        }
    }

    /// The two lanes trade their odd chunks.
    fn trade(&self, warp: Warp<'m>, words: &mut [Expr<'m>]) {
        words.chunks_mut(4).skip(1).step_by(2).flatten().for_each(|word| *word = warp.swap(*word, self.bit));
    }
}

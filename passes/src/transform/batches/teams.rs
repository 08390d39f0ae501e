//! Neighbouring lanes access each other's rows, so that each instruction covers whole sectors of fewer rows.
//!
//! ```text
//!            first access        second access
//! lane 0     row 0, chunk 0      row 1, chunk 1
//! lane 1     row 0, chunk 1      row 1, chunk 0      then each hands over what is the other's
//! ```
//!
//! A lane whose team is not whole, or not in step with it, is a team of one and runs the same instructions.

use crate::analysis::walks::CHUNK;
use crate::emit::checks::address;
use crate::emit::opaque;
use crate::llvm::{Builder, Expr};

/// The four words of a chunk.
pub type Chunk<'m> = [Expr<'m>; 4];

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

pub struct Team<'m> {
    pub size: u32,
    /// `size - 1`, or 0 for a lane that is alone.
    bits: Expr<'m>,
    rank: Expr<'m>,
    /// How many batches all its lanes run.
    pub batches: Expr<'m>,
    /// For each access of a round, how many chunks from the start of this lane's own row it goes. It is the same for all rows.
    pub reaches: Vec<Expr<'m>>,
}

impl<'m> Team<'m> {
    /// Each lane says whether it can take part, how many batches it has, and where its rows start.
    pub fn form(warp: Warp<'m>, size: u32, is_able: Expr<'m>, batches: Expr<'m>, rows: &[Expr<'m>]) -> Self {
        let (builder, first) = (batches.builder, address(rows[0]));
        let (lane, last) = (builder.nvvm("read.ptx.sreg.laneid", &[]), i64::from(size) - 1);
        let holds_for_all = |condition| {
            let everyone = builder.i32((1 << size) - 1) << (lane & !last);
            (warp.those_where(condition).0 & everyone).eq(everyone)
        };
        let bits = holds_for_all(is_able).select(builder.i32(last), 0);
        let (mut fewest, mut is_alike) = (batches, builder.bool(true));
        for mate in (0..size.ilog2()).map(|bit| bits & (1 << bit)) {
            fewest = fewest.umin(warp.swap(fewest, mate));
            let gaps = rows[1..].iter().map(|&row| address(row) - first);
            is_alike = gaps.fold(is_alike, |is_alike, gap| is_alike & warp.swap_long(gap, mate).eq(gap));
            is_alike = is_alike & (warp.swap_long(first, mate) - first + FURTHEST).ult(2 * FURTHEST);
        }
        // Rows of one length may still differ by a batch, after peels of different lengths.
        let is_in_step = holds_for_all(is_alike & (batches - fewest).ult(2));
        let bits = is_in_step.select(bits, 0);
        let (rank, own) = (lane & bits, first.udiv(CHUNK).convert(lane.ty()));
        let reach = |number| opaque::copy(warp.swap(own, (rank ^ number) & bits) - own + (rank ^ number));
        let reaches = (0..size.into()).map(reach).collect();
        Team { size, bits, rank, batches: is_in_step.select(fewest, batches), reaches }
    }

    /// Turns the chunks that a round has loaded into the next ones of this lane's row.
    pub fn receive(&self, warp: Warp<'m>, round: &mut [Chunk<'m>]) {
        self.reorder(round);
        self.trade(warp, round);
    }

    /// The reverse, before a round of stores.
    pub fn hand_out(&self, warp: Warp<'m>, round: &mut [Chunk<'m>]) {
        self.trade(warp, round);
        self.reorder(round);
    }

    /// Moves chunk `n` to place `n ^ rank`.
    fn reorder(&self, round: &mut [Chunk<'m>]) {
        for bit in (0..self.size.ilog2()).map(|bit| 1 << bit) {
            let (is_set, before) = ((self.rank & bit as i64).ne(0), round.to_vec());
            for (at, chunk) in round.iter_mut().enumerate() {
                *chunk = std::array::from_fn(|word| is_set.select(before[at ^ bit][word], before[at][word]));
            }
        }
    }

    /// Trades chunk `n` with the lane of rank `n ^ rank`.
    fn trade(&self, warp: Warp<'m>, round: &mut [Chunk<'m>]) {
        for (chunk, number) in round.iter_mut().zip(0..).skip(1) {
            *chunk = chunk.map(|word| warp.swap(word, self.bits & number));
        }
    }
}

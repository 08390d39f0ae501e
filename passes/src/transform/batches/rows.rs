//! Loads and stores a batch's part of a row in 16-byte chunks.

use super::lines::Lines;
use super::pairs::{Pair, Warp};
use crate::analysis::walks::{Access, CHUNK, Row};
use crate::emit::checks::{address, is_aligned};
use crate::llvm::{Expr, Type, alignment_at};

/// A row, and the address of its first trip.
pub struct Cursor<'a, 'm> {
    pub row: &'a Row<'m>,
    start: Expr<'m>,
    /// Whether batches start at whole chunks. It holds for all of them or for none.
    pub is_aligned: Expr<'m>,
}

/// The pair that shares a row's accesses, and the lanes that run this batch.
#[derive(Clone, Copy)]
pub struct Sharing<'a, 'm> {
    pub pair: &'a Pair<'m>,
    pub warp: Warp<'m>,
}

impl<'a, 'm> Cursor<'a, 'm> {
    pub fn new(row: &'a Row<'m>, lines: Lines<'_, 'm>) -> Self {
        let start = lines.start(row.pointer).offset(lines.builder.i64(row.offset));
        Cursor { row, start, is_aligned: lines.builder.bool(true) }
    }

    /// The lowest address of a batch that follows `done` trips.
    pub fn place(&self, done: Expr<'m>, trips: u32) -> Expr<'m> {
        let back = if self.row.step < 0 { (i64::from(trips) - 1) * self.row.step } else { 0 };
        let travel = done.convert_unsigned(done.builder.module().int(64)) * self.row.step;
        self.start.offset(travel).offset(done.builder.i64(back))
    }

    /// Whether a few single trips are sure to bring it to a whole chunk.
    pub fn can_be_aligned(&self) -> bool {
        let width = self.row.width() as u32;
        width.is_power_of_two() && self.row.alignment() >= width.min(CHUNK as u32)
    }

    /// How many trips bring it to a multiple of `bytes`, if any number does.
    pub fn trips_to_align(&self, bytes: Expr<'m>) -> Expr<'m> {
        let low = address(self.start).convert(bytes.ty());
        let gap = if self.row.step > 0 { -low } else { low + self.row.width() };
        (gap & (bytes - 1)).udiv(self.row.width())
    }

    pub fn test_alignment(&mut self, done: Expr<'m>) {
        if self.row.alignment() < CHUNK as u32 {
            self.is_aligned = is_aligned(self.place(done, self.row.period()), CHUNK as u32);
        }
    }

    /// Whether, when it is not aligned, it reads the whole chunks around a batch. Those reach into the trips on both sides.
    pub fn needs_margins(&self) -> bool {
        !self.row.is_stored() && self.row.alignment() < 4
    }

    /// Each access of each trip, with its offset in the batch.
    pub fn layout(&self, trips: u32) -> impl Iterator<Item = (usize, &'a Access<'m>, i64)> + use<'a, 'm> {
        let row = self.row;
        (0..trips).flat_map(move |trip| {
            let start = i64::from(if row.step > 0 { trip } else { trips - 1 - trip }) * row.width();
            row.accesses.iter().map(move |access| (trip as usize, access, start + access.offset))
        })
    }

    fn chunks(&self, trips: u32) -> usize {
        (i64::from(trips) * self.row.width() / CHUNK) as usize
    }

    /// Gives the batch's words as they come. With sharing, `receive` has yet to make them this lane's.
    pub fn load(&self, place: Expr<'m>, trips: u32, sharing: Option<Sharing<'_, 'm>>) -> Vec<Expr<'m>> {
        let (builder, chunks) = (place.builder, self.chunks(trips));
        let whole = || (0..chunks).flat_map(|number| load_chunk(chunk_at(place, number, sharing))).collect();
        let by_words = || {
            let load = |offset| {
                let alignment = alignment_at(self.row.alignment(), offset);
                place.offset(builder.i64(offset)).load_with_alignment(builder.module().int(32), alignment)
            };
            (0..chunks as i64 * CHUNK).step_by(4).map(load).collect()
        };
        match self.is_aligned.value.as_int() {
            Some(-1) => whole(),
            _ => builder.branch(self.is_aligned, whole, || {
                if self.needs_margins() { shifted(place, chunks) } else { by_words() }
            }),
        }
    }

    /// `values` follow the layout.
    pub fn store(&self, place: Expr<'m>, trips: u32, values: &[Expr<'m>], sharing: Option<Sharing<'_, 'm>>) {
        let (builder, word) = (place.builder, place.builder.module().int(32));
        let placed = || self.layout(trips).zip(values);
        let mut words = vec![builder.i32(0); self.chunks(trips) * 4];
        placed().for_each(|((_, access, offset), &value)| insert(&mut words, offset, access.bytes, value));
        sharing.inspect(|sharing| sharing.pair.hand_out(sharing.warp, &mut words));
        let whole = || {
            for (number, chunk) in words.chunks(4).enumerate() {
                chunk_at(place, number, sharing)
                    .store_with_alignment(builder.aggregate(word.vector(4), chunk), CHUNK as u32);
            }
            []
        };
        let one_by_one = || {
            for ((_, access, offset), &value) in placed() {
                place.offset(builder.i64(offset)).store_with_alignment(value, access.inst.stated_alignment());
            }
            []
        };
        match self.is_aligned.value.as_int() {
            Some(-1) => whole(),
            _ => builder.branch(self.is_aligned, whole, one_by_one),
        };
    }
}

fn chunk_at<'m>(place: Expr<'m>, number: usize, sharing: Option<Sharing<'_, 'm>>) -> Expr<'m> {
    let in_round = sharing.map_or(0, |_| number % 2);
    let reach = sharing.map(|sharing| sharing.pair.reaches[in_round].convert_signed(place.builder.module().int(64)));
    let start = reach.map_or(place, |reach| place.offset(reach * CHUNK));
    start.offset(place.builder.i64((number - in_round) as i64 * CHUNK))
}

fn load_chunk(pointer: Expr) -> [Expr; 4] {
    // LLVM would split the load into its words again.
    let chunk = pointer.load_with_alignment(pointer.builder.module().int(32).vector(4), CHUNK as u32).frozen();
    [0, 1, 2, 3].map(|word| chunk.part(word))
}

/// Loads one more chunk than is asked for, from the whole chunk before a misaligned place, and shifts the bytes down.
fn shifted(place: Expr, chunks: usize) -> Vec<Expr> {
    let builder = place.builder;
    let past = address(place) & (CHUNK - 1);
    let start = place.offset(-past);
    let mut words: Vec<_> = (0..=chunks).flat_map(|number| load_chunk(chunk_at(start, number, None))).collect();
    let past = past.convert(builder.module().int(32));
    for skipped in [2, 1] {
        let skips = (past & (4 * skipped as i64)).ne(0);
        words = words.windows(skipped + 1).map(|near| skips.select(near[skipped], near[0])).collect();
    }
    words.windows(2).map(|pair| pair[1].apply("llvm.fshr", &[pair[0], past << 3])).collect()
}

/// The value that lies at an offset in these words.
pub fn extract<'m>(words: &[Expr<'m>], offset: i64, bytes: i64, ty: Type) -> Expr<'m> {
    let (builder, own) = (words[0].builder, &words[offset as usize / 4..]);
    let bits = match bytes {
        ..4 => own[0].lshr(offset % 4 * 8).convert(builder.module().int(8 * bytes as u32)),
        4 => own[0],
        _ => builder.aggregate(own[0].ty().vector(bytes as u32 / 4), &own[..bytes as usize / 4]),
    };
    bits.bitcast(ty)
}

fn insert<'m>(words: &mut [Expr<'m>], offset: i64, bytes: i64, value: Expr<'m>) {
    let (module, own) = (value.builder.module(), &mut words[offset as usize / 4..]);
    match bytes {
        // Poison would spread to its neighbours.
        ..4 => {
            own[0] = own[0]
                | value.frozen().bitcast(module.int(8 * bytes as u32)).convert_unsigned(own[0].ty()) << (offset % 4 * 8)
        }
        4 => own[0] = value.bitcast(own[0].ty()),
        _ => {
            let parts = value.bitcast(own[0].ty().vector(bytes as u32 / 4));
            (0..bytes as u32 / 4).for_each(|part| own[part as usize] = parts.part(part));
        }
    }
}

//! Gets four bytes into one register: as they are, by a wider load, or one by one.

use super::LANES;
use super::sum::Byte;
use crate::analysis::address::{self, Base};
use crate::emit::checks::is_aligned;
use crate::llvm::{Block, Builder, Expr, Inst, Module, Opcode, Value, alignment_at};
use std::collections::{BTreeMap, HashMap};

/// The widest load.
pub const WIDEST: u32 = 16;

/// A test of alignment at run time pays only if it covers this many words.
const WORDS_WORTH_A_TEST: usize = 2;

/// Where neighbouring bytes lie.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Container<'m> {
    Register(Value<'m>),
    /// An index into `Words::regions`.
    Memory(usize),
}

/// The byte loads from one base with no write between them.
struct Region<'m> {
    base: Base<'m>,
    /// The first load of each offset, and its position in the block.
    loads: BTreeMap<i64, (usize, Inst<'m>)>,
    /// An offset and its alignment: the best that is known, or can be arranged.
    anchor: (i64, u32),
    /// Whether the anchor holds only once the object's alignment is raised.
    needs_raising: bool,
}

pub struct Words<'m> {
    module: Module<'m>,
    regions: Vec<Region<'m>>,
    places: HashMap<Inst<'m>, (usize, i64)>,
    loaded: HashMap<(usize, i64), Value<'m>>,
}

impl<'m> Region<'m> {
    fn new(module: Module<'m>, base: Base<'m>) -> Region<'m> {
        let known = 1 << module.known_low_zeros(base.object.strip_pointer_casts()).min(WIDEST.ilog2());
        let indices = base.index_alignment(module, WIDEST);
        let needs_raising = known < indices && indices >= LANES as u32 && base.object.can_raise_alignment();
        let anchor = (0, if needs_raising { indices } else { indices.min(known) });
        Region { base, loads: BTreeMap::new(), anchor, needs_raising }
    }

    fn alignment(&self, offset: i64) -> u32 {
        alignment_at(self.anchor.1, offset.wrapping_sub(self.anchor.0))
    }

    fn is_alignment_known(&self) -> bool {
        self.anchor.1 >= LANES as u32
    }

    /// Whether the word at `offset` is read in full, and is not known to be misaligned.
    fn may_load(&self, offset: i64) -> bool {
        (0..LANES as i64).all(|lane| offset.checked_add(lane).is_some_and(|at| self.loads.contains_key(&at)))
            && (!self.is_alignment_known() || self.alignment(offset) >= LANES as u32)
    }
}

impl<'m> Words<'m> {
    pub fn of(block: Block) -> Words {
        let module = block.function().module();
        let mut words = Words { module, regions: Vec::new(), places: HashMap::new(), loaded: HashMap::new() };
        let (mut open, mut writes) = (HashMap::new(), 0);
        for (position, inst) in block.instructions().enumerate() {
            writes += usize::from(inst.may_write());
            if !is_byte_load(inst) {
                continue;
            }
            let (base, offset) = address::split(module, inst.operand(0));
            let index = *open.entry((writes, base.clone())).or_insert_with(|| {
                words.regions.push(Region::new(module, base));
                words.regions.len() - 1
            });
            let region = &mut words.regions[index];
            region.loads.entry(offset).or_insert((position, inst));
            if inst.stated_alignment() > region.anchor.1 {
                (region.anchor, region.needs_raising) = ((offset, inst.stated_alignment()), false);
            }
            words.places.insert(inst, (index, offset));
        }
        words
    }

    pub fn place(&self, byte: Byte<'m>) -> Option<(Container<'m>, i64)> {
        match byte {
            Byte::Constant(_) => None,
            Byte::Loaded(load) => self.places.get(&load).map(|&(region, offset)| (Container::Memory(region), offset)),
            Byte::Part(value, index) => Some((Container::Register(value), index.into())),
        }
    }

    pub fn may_start_word(&self, container: Container, index: i64) -> bool {
        match container {
            Container::Register(value) => {
                index % LANES as i64 == 0 && self.module.bits_of(value.ty()).is_multiple_of(32)
            }
            Container::Memory(region) => self.regions[region].may_load(index),
        }
    }

    /// Where these bytes start, if they make up a word in order.
    fn word_of(&self, bytes: [Byte<'m>; LANES]) -> Option<(Container<'m>, i64)> {
        let (container, start) = self.place(bytes[0]).filter(|&(container, at)| self.may_start_word(container, at))?;
        let in_order = bytes.iter().zip(start..).all(|(&byte, at)| self.place(byte) == Some((container, at)));
        in_order.then_some((container, start))
    }

    /// Whether these bytes are in one register already.
    pub fn is_whole(&self, bytes: [Byte; LANES]) -> bool {
        self.word_of(bytes).is_some_and(|(container, start)| match container {
            Container::Register(_) => true,
            Container::Memory(region) => self.loaded.contains_key(&(region, start)),
        })
    }

    /// Loads those of the wanted words for which that pays.
    pub fn load(&mut self, wanted: impl Iterator<Item = [Byte<'m>; LANES]>) {
        let in_memory = |bytes| match self.word_of(bytes)? {
            (Container::Memory(region), start) => Some((region, start)),
            _ => None,
        };
        let mut starts: Vec<_> = wanted.filter_map(in_memory).filter(|word| !self.loaded.contains_key(word)).collect();
        starts.sort_unstable();
        starts.dedup();
        let runs = starts.chunk_by(|one, next| one.0 == next.0 && next.1.wrapping_sub(one.1) == LANES as i64);
        for run in runs {
            let region = &self.regions[run[0].0];
            if region.is_alignment_known() || run.len() >= WORDS_WORTH_A_TEST {
                self.loaded.extend(run.iter().copied().zip(load_run(region, run[0].1, run.len())));
            }
        }
    }

    pub fn build<'b>(&self, builder: &'b Builder, bytes: [Byte<'b>; LANES]) -> Expr<'b> {
        let word = self.module.int(32);
        match self.word_of(bytes).filter(|_| self.is_whole(bytes)) {
            Some((Container::Memory(region), start)) => builder.expr(self.loaded[&(region, start)]),
            Some((Container::Register(value), start)) if value.ty().lanes().is_some() => {
                let words = word.vector(self.module.bits_of(value.ty()) / 32);
                builder.expr(value).bitcast(words).part(start as u32 / LANES as u32)
            }
            Some((Container::Register(value), start)) => builder.expr(value).lshr(8 * start).convert_signed(word),
            None => pack(bytes.map(|byte| scalar(builder, byte))),
        }
    }
}

pub fn is_byte_load(inst: Inst) -> bool {
    inst.opcode() == Opcode::Load && inst.is_plain_access() && inst.ty().int_width() == Some(8)
}

pub fn scalar<'b>(builder: &'b Builder, byte: Byte<'b>) -> Expr<'b> {
    let ty = builder.module().int(8);
    match byte {
        Byte::Constant(number) => builder.expr(ty.int(number.into())),
        Byte::Loaded(load) => builder.expr(load),
        Byte::Part(value, index) if value.ty().lanes().is_some() => builder.expr(value).part(index),
        Byte::Part(value, index) => builder.expr(value).lshr(8 * i64::from(index)).convert_signed(ty),
    }
}

/// As a vector, which llc builds with three `prmt`s.
fn pack(bytes: [Expr; LANES]) -> Expr {
    let builder = bytes[0].builder;
    builder.aggregate(bytes[0].ty().vector(LANES as u32), &bytes).bitcast(builder.module().int(32))
}

/// Loads consecutive words where the last of their bytes was loaded, since by then all of them have been read.
fn load_run<'m>(region: &Region<'m>, start: i64, count: usize) -> Vec<Value<'m>> {
    let bytes = region.loads.range(start..).take(count * LANES).map(|(_, &load)| load);
    let builder = Builder::before(bytes.max_by_key(|&(position, _)| position).expect("a run has bytes").1);
    let (module, pointer) = (builder.module(), builder.expr(region.loads[&start].1.operand(0)));
    let at = |offset: usize| pointer.offset(builder.i64(offset as i64));
    let offsets = || (0..count).map(|word| word * LANES);
    let load_word = |offset: usize| {
        at(offset).load_with_alignment(module.int(32), region.alignment(start + offset as i64).max(LANES as u32))
    };
    if region.is_alignment_known() {
        if region.needs_raising {
            region.base.object.align_to(region.base.object.stated_alignment().max(region.anchor.1));
        }
        return offsets().map(|offset| load_word(offset).value).collect();
    }
    let ty = module.int(32).vector(count as u32);
    let load_bytes = |offset: usize| pack(std::array::from_fn(|lane| at(offset + lane).load(module.int(8))));
    let [words] = builder.branch(
        is_aligned(pointer, LANES as u32),
        || [builder.aggregate(ty, &offsets().map(load_word).collect::<Vec<_>>())],
        || [builder.aggregate(ty, &offsets().map(load_bytes).collect::<Vec<_>>())],
    );
    (0..count as u32).map(|word| words.part(word).value).collect()
}

//! Finds the accesses in a block that fill an aligned piece of memory, and that can be brought together.

use crate::analysis::address::{self, Base};
use crate::analysis::alignment::{self, Alignment};
use crate::analysis::cost;
use crate::emit::prefetch;
use crate::llvm::{Analyses, Block, Inst, Module, Opcode, Type, Value};
use std::collections::{HashMap, HashSet, VecDeque};

const WIDEST: u32 = 16;
/// How many accesses one may be moved past.
const FARTHEST: usize = 96;

#[derive(Clone, Copy)]
pub struct Access<'m> {
    pub inst: Inst<'m>,
    pub ty: Type<'m>,
    pub offset: i64,
    pub bytes: i64,
    /// Its place in `Search::bases`.
    base: usize,
}

pub struct Group<'m> {
    /// By address.
    pub members: Vec<Access<'m>>,
    /// Where the wide access goes: at the first of the loads, or the last of the stores.
    pub anchor: Access<'m>,
    /// The pointers that must be aligned to its width.
    pub roots: Vec<Value<'m>>,
}

impl Group<'_> {
    pub fn width(&self) -> u32 {
        self.members.len() as u32 * self.anchor.bytes as u32
    }

    /// How many fewer accesses it takes than llc would make of it.
    pub fn saved(&self) -> u64 {
        (self.width() / self.members[0].inst.stated_alignment()).saturating_sub(1).into()
    }
}

#[derive(Default)]
pub struct Found<'m> {
    pub groups: Vec<Group<'m>>,
    /// Those that another access, which may overlap them, keeps apart.
    pub blocked: Vec<Group<'m>>,
}

struct Search<'a, 'm> {
    analyses: &'a Analyses<'m>,
    module: Module<'m>,
    bases: Vec<Base<'m>>,
    ragged: HashSet<Value<'m>>,
    found: Found<'m>,
}

pub fn find<'m>(analyses: &Analyses<'m>) -> Found<'m> {
    let module = analyses.function.module();
    let blocks: Vec<_> = analyses.function.blocks().filter(|&block| analyses.is_reachable(block)).collect();
    let ragged = ragged_objects(module, &blocks);
    let mut search = Search { analyses, module, bases: Vec::new(), ragged, found: Found::default() };
    blocks.into_iter().for_each(|block| search_block(&mut search, block));
    search.found
}

/// The objects of which some 16 bytes are read in several parts, but not wholly. A 16-byte access would tell ptxas their
/// alignment, and it would then read the gaps too.
fn ragged_objects<'m>(module: Module<'m>, blocks: &[Block<'m>]) -> HashSet<Value<'m>> {
    let mut pieces = HashMap::<_, (u32, u32)>::new();
    for load in blocks.iter().flat_map(|block| block.instructions()).filter(|inst| inst.opcode() == Opcode::Load) {
        let (base, offset) = address::split(module, load.operand(0));
        let bytes = module.stored_size_of(load.ty()).unwrap_or(0).min(WIDEST.into());
        let (loads, read) = pieces.entry((load.block(), base, offset.div_euclid(WIDEST.into()))).or_default();
        let mask = ((1 << bytes) - 1) << offset.rem_euclid(WIDEST.into());
        *loads += u32::from(mask & !*read != 0);
        *read |= mask;
    }
    let is_ragged = |&(loads, read): &(u32, u32)| loads > 1 && read.trailing_ones() < WIDEST;
    pieces.into_iter().filter(|(_, piece)| is_ragged(piece)).map(|((_, base, _), _)| base.object).collect()
}

fn search_block<'m>(search: &mut Search<'_, 'm>, block: Block<'m>) {
    let (module, mut numbers) = (search.module, HashMap::new());
    let is_relevant = |&inst: &Inst| !inst.only_computes() && !cost::is_note(inst) && !prefetch::is_hint(inst);
    let relevant: Vec<_> = block.instructions().filter(is_relevant).collect();
    // Nothing moves past a barrier, an atomic or a call.
    for stretch in relevant.split(|inst| !inst.is_plain_access()).filter(|stretch| stretch.len() > 1) {
        let describe = |&inst: &Inst<'m>| {
            let (base, offset) = address::split(module, inst.accessed_pointer().expect("it is an access"));
            let base = *numbers.entry(base).or_insert_with_key(|base| {
                search.bases.push(base.clone());
                search.bases.len() - 1
            });
            let ty = if inst.opcode() == Opcode::Load { inst.ty() } else { inst.operand(0).ty() };
            Some(Access { inst, ty, offset, bytes: module.stored_size_of(ty)? as i64, base })
        };
        let Some(accesses) = stretch.iter().map(describe).collect::<Option<Vec<_>>>() else { continue };
        // The stores must pass the loads where those will be, not where they were.
        let accesses = search.gather(&accesses, Opcode::Load);
        search.gather(&accesses, Opcode::Store);
    }
}

impl<'m> Search<'_, 'm> {
    /// Groups the loads or the stores, and gives all the accesses in the order that they then have.
    fn gather(&mut self, accesses: &[Access<'m>], opcode: Opcode) -> Vec<Access<'m>> {
        let key = |access: Access, offset| (access.base, access.bytes, offset);
        let is_wanted = |at: &usize| accesses[*at].inst.opcode() == opcode && self.can_be_a_lane(accesses[*at]);
        let wanted: Vec<_> = (0..accesses.len()).filter(is_wanted).collect();
        let mut free = HashMap::<_, VecDeque<usize>>::new();
        wanted.iter().for_each(|&at| free.entry(key(accesses[at], accesses[at].offset)).or_default().push_back(at));
        let mut places: Vec<_> = (0..accesses.len()).collect();
        for first in wanted {
            let seed = accesses[first];
            let next_at = |offset| free.get(&key(seed, offset))?.front().copied().filter(|at| at - first <= FARTHEST);
            if next_at(seed.offset) != Some(first) {
                continue;
            }
            let widest = if self.ragged.contains(&self.bases[seed.base].object) { WIDEST / 2 } else { WIDEST };
            let widths = (1..=widest.ilog2()).rev().map(|bits| 1 << bits).filter(|&width| width > seed.bytes);
            let mut pieces = widths.filter_map(|width: i64| {
                let offsets = (0..width).step_by(seed.bytes as usize).map(|at| (seed.offset & -width) + at);
                offsets.map(next_at).collect::<Option<Vec<_>>>()
            });
            let joined = pieces.find_map(|members| Some((self.join(accesses, &members)?, members)));
            let (anchor, members) = joined.unwrap_or((first, vec![first]));
            for at in members {
                places[at] = anchor;
                free.entry(key(seed, accesses[at].offset)).or_default().pop_front();
            }
        }
        let mut order: Vec<_> = places.into_iter().zip(accesses.iter().copied()).collect();
        order.sort_by_key(|&(place, _)| place);
        order.into_iter().map(|(_, access)| access).collect()
    }

    fn can_be_a_lane(&self, Access { ty, offset, bytes, .. }: Access) -> bool {
        let is_number = ty.scalar().is_real() || ty.scalar().int_width().is_some_and(|bits| bits >= 8);
        is_number
            && [1, 2, 4, 8].contains(&bytes)
            && i64::from(self.module.bits_of(ty)) == 8 * bytes
            && offset % bytes == 0
    }

    /// Makes a group of the accesses at these places if it may, and gives the place of its anchor.
    fn join(&mut self, accesses: &[Access<'m>], places: &[usize]) -> Option<usize> {
        let members: Vec<_> = places.iter().map(|&at| accesses[at]).collect();
        let anchor = *if members[0].inst.may_write() { places.iter().max() } else { places.iter().min() }?;
        let Alignment { bytes, roots } =
            alignment::relative_to_roots(self.module, &self.bases[members[0].base], WIDEST)?;
        let group = Group { members, anchor: accesses[anchor], roots };
        if bytes < group.width() || !group.roots.iter().all(|&root| super::is_known_at_launch(root)) {
            return None;
        }
        let is_blocked = |&at: &usize| {
            let passed = if at < anchor { &accesses[at + 1..anchor] } else { &accesses[anchor..at] };
            passed.iter().any(|&other| self.must_keep_order(accesses[at], other))
        };
        if places.iter().any(is_blocked) {
            self.found.blocked.push(group);
            return None;
        }
        self.found.groups.push(group);
        Some(anchor)
    }

    fn must_keep_order(&self, one: Access, other: Access) -> bool {
        let (writer, other) = if one.inst.may_write() { (one, other) } else { (other, one) };
        match writer.inst.may_write() {
            false => false,
            true if writer.base == other.base => {
                (1 - other.bytes..writer.bytes).contains(&other.offset.wrapping_sub(writer.offset))
            }
            true => self.analyses.may_write_to(writer.inst, other.inst),
        }
    }
}

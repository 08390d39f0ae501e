//! Loads and stores.

use anyhow::{Result, ensure};

use crate::code::{Register, Source};
use crate::decode::{Address, Decoder};
use crate::footprint::Use;
use crate::lanes::{Lanes, Place, from_bytes, lanes_of, to_bytes, update};
use crate::memory::Space;
use crate::syntax::Operand;
use crate::types::{Type, ones};

const SCOPES: &[&str] = &["cta", "cluster", "gpu", "sys"];
const CACHE_HINTS: &[&str] = &["nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "L1", "L2"];

/// The type of each register that an access moves, given that 128 bits take two.
pub fn take_element(it: &mut Decoder) -> Result<Type> {
    it.ignore(SCOPES);
    it.ignore(CACHE_HINTS);
    it.take_any(&["v2", "v4", "v8"]);
    let ty = it.take_type()?;
    Ok(Type { bits: ty.bits.min(64), ..ty })
}

struct Access {
    space: Option<Space>,
    element: Type,
    /// Whether it may see another thread's stores, and so be how one waits.
    polls: bool,
}

impl Access {
    fn take(it: &mut Decoder) -> Result<Self> {
        it.ignore(&["weak", "mmio"]);
        let polls = it.take_any(&["volatile", "relaxed", "acquire", "release"]).is_some();
        let (space, ty) = (it.take_with(Space::named), take_element(it)?);
        Ok(Self { space, element: Type { bits: 8 * ty.bytes() as u32, is_pair: false, ..ty }, polls })
    }

    /// The row and the bit where each element is, if the address is a valid one of a parameter in the frame.
    fn in_frame(&self, it: &Decoder, address: &Operand, count: usize) -> Option<Vec<(Register, u32)>> {
        let ((base, offset), size) = (address.base_and_offset(), self.element.bytes());
        let (slot, offset) = (it.slot(base).ok()?, offset as usize);
        let is_valid = offset.is_multiple_of(size) && offset.checked_add(count * size)? <= slot.bytes;
        let place = |at: usize| (Register(slot.row + at / 8), at as u32 % 8 * 8);
        (self.space == Some(Space::Param) && is_valid)
            .then(|| (offset..).step_by(size).take(count).map(place).collect())
    }
}

/// Calls `action` with each lane and its address, or once for all if they have the same.
#[inline]
fn for_each_address(
    lanes: &mut Lanes,
    address: Address,
    mut action: impl FnMut(&mut Lanes, u32, u64) -> Result<()>,
) -> Result<()> {
    let (base, alike) = lanes.first_value(address.base, address.bits, lanes.mask);
    // What `alloca` gives is in a different place for each lane.
    if alike == lanes.mask && lanes.own.allocas[alike.trailing_zeros() as usize].is_empty() {
        return action(lanes, alike, address.at(base));
    }
    lanes_of(lanes.mask).try_for_each(|lane| action(lanes, 1 << lane, address.at(lanes.read(address.base)[lane])))
}

pub fn load(it: &mut Decoder) -> Result<()> {
    let access @ Access { element, polls, .. } = Access::take(it)?;
    let results = it.operand(0)?.elements().iter().map(|result| it.written(result)).collect::<Result<Vec<_>>>()?;
    if let Some(places) = access.in_frame(it, it.operand(1)?, results.len()) {
        for (result, (row, shift)) in results.into_iter().zip(places) {
            it.map([result], [Source::Register(row)], move |[word]| [element.extend(word >> shift)]);
        }
        return Ok(());
    }
    let (address, size) = (it.address(it.operand(1)?, access.space)?, element.bytes());
    it.step(move |lanes| {
        let mut is_shared = false;
        for_each_address(lanes, address, |lanes, mask, at| {
            lanes.record(Use::Read, mask, at, size * results.len());
            match lanes.locate(mask.trailing_zeros() as usize, address.space, at, size * results.len())? {
                Place::Bytes(_, bytes) => {
                    let mut values = [0; 8];
                    (0..results.len())
                        .for_each(|at| values[at] = element.extend(from_bytes(&bytes[at * size..][..size])));
                    for (Register(row), value) in results.iter().zip(values) {
                        update(&mut lanes.own.stack[lanes.base + row], mask, |_, _| value);
                    }
                    is_shared = true;
                }
                Place::Stack(start) => {
                    for (index, Register(row)) in results.iter().enumerate() {
                        let at = start + index * size;
                        let [to, from] = lanes.own.stack.get_disjoint_mut([lanes.base + row, at / 8])?;
                        update(to, mask, |lane, _| element.extend(from[lane] >> (at % 8 * 8)));
                    }
                }
            }
            Ok(())
        })?;
        if polls && is_shared {
            lanes.own.patience.poll(false);
        }
        Ok(())
    });
    Ok(())
}

/// Replaces `bits` of a word from `shift` on.
#[inline]
fn insert(word: u64, value: u64, bits: u32, shift: u32) -> u64 {
    word & !(ones(bits) << shift) | (value & ones(bits)) << shift
}

pub fn store(it: &mut Decoder) -> Result<()> {
    let access @ Access { element, .. } = Access::take(it)?;
    let values = it.operand(1)?.elements().iter().map(|value| it.read(value, element)).collect::<Result<Vec<_>>>()?;
    if let Some(places) = access.in_frame(it, it.operand(0)?, values.len()) {
        for (value, (row, shift)) in values.into_iter().zip(places) {
            it.map([row], [Source::Register(row), value], move |[word, value]| {
                [insert(word, value, element.bits, shift)]
            });
        }
        return Ok(());
    }
    let (address, size) = (it.address(it.operand(0)?, access.space)?, element.bytes());
    it.step(move |lanes| {
        for_each_address(lanes, address, |lanes, mask, at| {
            // Of several stores to one place, the last lane's stays.
            let (lane, mut words) = (mask.ilog2() as usize, [0; 8]);
            values.iter().zip(&mut words).for_each(|(&value, word)| *word = lanes.read(value)[lane]);
            lanes.record(Use::Write, mask, at, size * values.len());
            match lanes.locate(lane, address.space, at, size * values.len())? {
                Place::Bytes(space, bytes) => {
                    ensure!(!matches!(space, Space::Const | Space::Param), "{space} memory cannot be written");
                    (0..values.len()).for_each(|at| to_bytes(words[at], &mut bytes[at * size..][..size]));
                }
                Place::Stack(start) => {
                    for (index, &value) in values.iter().enumerate() {
                        let (at, row) = (start + index * size, *lanes.read(value));
                        let shift = at as u32 % 8 * 8;
                        update(&mut lanes.own.stack[at / 8], mask, |lane, old| {
                            insert(old, row[lane], element.bits, shift)
                        });
                    }
                }
            }
            Ok(())
        })
    });
    Ok(())
}

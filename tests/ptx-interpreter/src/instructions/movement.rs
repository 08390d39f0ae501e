//! `mov`, and the instructions that work on addresses without using them.

use anyhow::{Context, Result, ensure};

use crate::decode::Decoder;
use crate::memory::Space;
use crate::types::{Kind, Type, ones};

/// Packs and unpacks as well.
pub fn copy(it: &mut Decoder) -> Result<()> {
    let (ty, results, sources) = (it.take_type()?, it.operand(0)?.elements(), it.operand(1)?.elements());
    ensure!(results.len() == sources.len() || results.len().min(sources.len()) == 1, "its lists do not match");
    let bits = ty.bits / results.len().max(sources.len()) as u32;
    let part = if sources.len() == 1 { ty } else { Type::scalar(Kind::Unsigned, bits) };
    let mut sources = sources.iter().map(|source| it.read(source, part)).collect::<Result<Vec<_>>>()?;
    while sources.len() > results.len() {
        let [low, high] = sources.split_off(sources.len() - 2)[..] else { unreachable!("there are two") };
        sources.push(it.temporary([low, high], move |[low, high]| high << bits | low & ones(bits)));
    }
    for (index, result) in results.iter().enumerate() {
        let (source, shift) = if sources.len() == 1 { (sources[0], bits * index as u32) } else { (sources[index], 0) };
        let result = it.written(result)?;
        it.map([result], [source], move |[word]| [word >> shift]);
    }
    Ok(())
}

/// `cvta` and `isspacep`. An address of another space converts without a fault, to one that cannot be used.
pub fn address(it: &mut Decoder) -> Result<()> {
    let space = it.take_with(Space::named).context("its space is not modelled")?;
    if it.instruction.opcode == "isspacep" {
        // The window of kernel parameters lies within the global one.
        let is_within = move |found| found == space || (found, space) == (Space::Param, Space::Global);
        return it.compute([Type::U64], move |[address]| is_within(Space::of(address)).into());
    }
    let ty = it.take_type()?;
    let shift = if it.take("to") { space.window().wrapping_neg() } else { space.window() };
    it.compute([ty], move |[address]| address.wrapping_add(shift))
}

//! `atom` and `red`. The lanes take their turns in order, so scopes and orderings change nothing.

use anyhow::{Context, Result, bail};

use super::access::take_element;
use super::float;
use crate::decode::Decoder;
use crate::footprint::Use;
use crate::lanes::{Place, from_bytes, lanes_of, to_bytes};
use crate::memory::Space;
use crate::real::{Format, NEAREST, Operation};
use crate::types::Type;

/// An element's new value, from its old one, the operand, and the memory that it is in.
type Update = fn(Type, [u64; 2], Space) -> u64;

fn real_sum(ty: Type, operands: [u64; 2], space: Space) -> u64 {
    let format = ty.format().expect("it is used for reals only");
    let flush = |number| if (format, space) == (Format::Single, Space::Global) { format.flush(number) } else { number };
    flush(format.compute(Operation::Add, &operands.map(flush), NEAREST))
}

fn update_named(name: &str, ty: Type) -> Option<Update> {
    Some(match (name, ty.format()) {
        ("add", Some(_)) => real_sum,
        ("min", Some(_)) => |ty, operands, _| float::pick(ty.format().expect("it is a real"), operands, true, false),
        ("max", Some(_)) => |ty, operands, _| float::pick(ty.format().expect("it is a real"), operands, false, false),
        ("add", _) => |_, [old, value], _| old.wrapping_add(value),
        ("min", _) => |ty, [old, value], _| ty.value(old).min(ty.value(value)) as u64,
        ("max", _) => |ty, [old, value], _| ty.value(old).max(ty.value(value)) as u64,
        ("inc", _) => |_, [old, limit], _| if old >= limit { 0 } else { old + 1 },
        ("dec", _) => |_, [old, limit], _| if old == 0 || old > limit { limit } else { old - 1 },
        ("and", _) => |_, [old, value], _| old & value,
        ("or", _) => |_, [old, value], _| old | value,
        ("xor", _) => |_, [old, value], _| old ^ value,
        ("exch" | "cas", _) => |_, [_, value], _| value,
        _ => return None,
    })
}

pub fn decode(it: &mut Decoder) -> Result<()> {
    it.ignore(&["relaxed", "acquire", "release", "acq_rel", "noftz"]);
    let (space, ty, compares) =
        (it.take_with(Space::named), take_element(it)?, it.instruction.modifiers.contains(&"cas"));
    let update = it.take_with(|name| update_named(name, ty)).context("its operation is not modelled")?;

    let first = usize::from(it.instruction.opcode == "atom");
    let results = it.operands()[..first].iter().flat_map(|result| result.elements());
    let results = results.map(|result| it.written(result)).collect::<Result<Vec<_>>>()?;
    let address = it.address(it.operand(first)?, space)?;
    let mut sources =
        |at| it.operand(at)?.elements().iter().map(|value| it.read(value, ty)).collect::<Result<Vec<_>>>();
    let (expected, values) =
        if compares { (sources(first + 1)?, sources(first + 2)?) } else { (vec![], sources(first + 1)?) };

    it.step(move |lanes| {
        let mut changed_memory = false;
        for lane in lanes_of(lanes.mask) {
            let own = |&source| ty.each([lanes.read(source)[lane]], |[element]| element);
            let [expected, values]: [Vec<_>; 2] = [&expected, &values].map(|sources| sources.iter().map(own).collect());
            let at = address.at(lanes.read(address.base)[lane]);
            lanes.record(Use::Atomic, 1 << lane, at, ty.bytes() * values.len());
            let place = lanes.locate(lane, address.space, at, ty.bytes() * values.len())?;
            let Place::Bytes(space @ (Space::Global | Space::Shared), bytes) = place else {
                bail!("{at:#x} is in neither global nor shared memory")
            };
            let olds: Vec<_> = bytes.chunks(ty.bytes()).map(from_bytes).collect();
            if !compares || olds == expected {
                for ((place, &old), value) in bytes.chunks_mut(ty.bytes()).zip(&olds).zip(values) {
                    let new = ty.each([old, value], |operands| update(ty, operands, space));
                    changed_memory |= new != old;
                    to_bytes(new, place);
                }
            }
            results.iter().zip(olds).for_each(|(result, old)| lanes.own.stack[lanes.base + result.0][lane] = old);
        }
        lanes.own.patience.poll(changed_memory);
        Ok(())
    });
    Ok(())
}

//! Instructions that involve several lanes of a warp.

use anyhow::{Context, Result, ensure};

use crate::code::{End, Exchange, Finish, Register, Source};
use crate::decode::Decoder;
use crate::lanes::{Row, lanes_of};
use crate::memory::JUNK;
use crate::types::Type;

/// What a lane computes its two results from.
#[derive(Clone, Copy)]
struct Meeting<'a> {
    lane: usize,
    /// The lanes that take part.
    present: u32,
    values: &'a Row,
}

impl Meeting<'_> {
    /// The lanes whose value is `wanted`.
    fn holders(self, ty: Type, wanted: u64) -> u32 {
        let holds = |&lane: &usize| ty.extend(self.values[lane]) == ty.extend(wanted);
        lanes_of(self.present).filter(holds).fold(0, |mask, lane| mask | 1 << lane)
    }
}

struct Form {
    members: Option<Source>,
    value: Source,
    results: [Register; 2],
}

impl Form {
    /// `outcome` also gets the lane's own values of `operands`.
    fn finish<const N: usize>(
        self,
        it: &mut Decoder,
        operands: [Source; N],
        outcome: impl Fn(Meeting, [u64; N]) -> [u64; 2] + Send + Sync + 'static,
    ) -> Result<()> {
        let Form { members, value, results } = self;
        let finish: Finish = Box::new(move |lanes, present, values| {
            for lane in lanes_of(lanes.mask) {
                let outputs = outcome(Meeting { lane, present, values }, operands.map(|it| lanes.read(it)[lane]));
                (0..2).for_each(|at| lanes.own.stack[lanes.base + results[at].0][lane] = outputs[at]);
            }
        });
        it.wait(End::Exchange(Exchange { mnemonic: it.instruction.mnemonic(), members, value, finish }));
        Ok(())
    }
}

pub fn decode(it: &mut Decoder) -> Result<()> {
    let opcode = it.instruction.opcode;
    let members =
        if it.take("sync") { Some(it.read(it.operands().last().context("it has no mask")?, Type::U32)?) } else { None };
    let ty = if matches!(opcode, "bar" | "elect") { Type::U32 } else { it.take_type()? };
    let value = match opcode {
        "bar" | "elect" | "activemask" => it.constant(0),
        "vote" => it.source(1, Type::PREDICATE)?,
        _ => it.source(1, ty)?,
    };
    let results = if it.take("warp") { [it.scratch(); 2] } else { it.results()? };
    let form = Form { members, value, results };
    match opcode {
        "bar" | "activemask" => form.finish(it, [], |meeting, []| [meeting.present.into(), 0]),
        "elect" => form.finish(it, [], |Meeting { lane, present, .. }, []| {
            let leader = present.trailing_zeros();
            [leader.into(), (lane as u32 == leader).into()]
        }),
        "vote" => vote(it, form),
        "match" => {
            let wants_all = it.take_one(&["any", "all"])? == "all";
            form.finish(it, [], move |meeting, []| match meeting.holders(ty, meeting.values[meeting.lane]) {
                peers if wants_all && peers != meeting.present => [0, 0],
                peers => [peers.into(), 1],
            })
        }
        "redux" => reduce(it, form, ty),
        _ => shuffle(it, form),
    }
}

fn vote(it: &mut Decoder, form: Form) -> Result<()> {
    let outcome: fn(u32, u32) -> u32 = match it.take_one(&["ballot", "any", "all", "uni"])? {
        "ballot" => |yes, _| yes,
        "any" => |yes, _| (yes != 0).into(),
        "all" => |yes, present| (yes == present).into(),
        _ => |yes, present| (yes == 0 || yes == present).into(),
    };
    form.finish(it, [], move |meeting, []| [outcome(meeting.holders(Type::PREDICATE, 1), meeting.present).into(), 0])
}

fn reduce(it: &mut Decoder, form: Form, ty: Type) -> Result<()> {
    ensure!(ty.format().is_none(), "its type is not modelled");
    let combine: fn(i128, i128) -> i128 = match it.take_one(&["add", "min", "max", "and", "or", "xor"])? {
        "add" => |a, b| a + b,
        "min" => i128::min,
        "max" => i128::max,
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        _ => |a, b| a ^ b,
    };
    form.finish(it, [], move |Meeting { present, values, .. }, []| {
        [lanes_of(present).map(|lane| ty.value(values[lane])).reduce(combine).unwrap_or(0) as u64, 0]
    })
}

fn shuffle(it: &mut Decoder, form: Form) -> Result<()> {
    let mode = it.take_one(&["up", "down", "bfly", "idx"])?;
    let source_lane: fn(i32, i32, i32) -> i32 = match mode {
        "up" => |lane, b, _| lane - b,
        "down" => |lane, b, _| lane + b,
        "bfly" => |lane, b, _| lane ^ b,
        _ => |lane, b, segment| lane & segment | b & !segment,
    };
    let (is_up, operands) = (mode == "up", [it.source(2, Type::U32)?, it.source(3, Type::U32)?]);
    // `control` holds the mask of the lane bits that name a segment, and a limit within the segment.
    form.finish(it, operands, move |Meeting { lane, present, values }, [b, control]| {
        let [b, segment, limit] = [b, control >> 8, control].map(|field| (field % 32) as i32);
        let (from, limit) = (source_lane(lane as i32, b, segment), lane as i32 & segment | limit & !segment);
        match if is_up { from >= limit } else { from <= limit } {
            true if present >> from & 1 == 1 => [values[from as usize], 1],
            true => [JUNK, 1],
            false => [values[lane], 0],
        }
    })
}

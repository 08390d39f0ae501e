//! Branches, calls, the stack and barriers.

use anyhow::{Result, bail, ensure};

use crate::code::{Action, Barrier, Call, End, Reduction, Register, Source};
use crate::decode::Decoder;
use crate::driver;
use crate::lanes::{Lanes, Row, lanes_of};
use crate::memory::junk;
use crate::syntax::Operand;
use crate::types::Type;

/// The most local memory that a card gives a thread.
const LARGEST_ALLOCA: u64 = 512 << 10;

pub fn jump(it: &mut Decoder) -> Result<()> {
    it.take("uni");
    match it.instruction.opcode {
        "bra" => it.branch(End::Jump, it.operands()),
        "brx" => {
            it.take("idx");
            let index = it.source(0, Type::U32)?;
            it.branch(End::Branch(index, Type::U32), it.operand(1)?.elements())
        }
        "ret" => {
            if let Some(saved) = it.stack_on_entry() {
                it.step(restore_stack(Source::Register(saved)));
            }
            it.branch(End::Return, &[])
        }
        "exit" => it.branch(End::Exit, &[]),
        _ => {
            it.step(|_| bail!("the kernel trapped"));
            it.branch(End::Exit, &[])
        }
    }
}

pub fn call(it: &mut Decoder) -> Result<()> {
    it.take("uni");
    let (results, rest) = match it.operands() {
        [Operand::List(results), rest @ ..] => (&results[..], rest),
        rest => (&[][..], rest),
    };
    let (callee, arguments) = match rest {
        [callee, Operand::List(arguments), ..] => (callee, &arguments[..]),
        [callee, ..] => (callee, &[][..]),
        [] => bail!("it names no function"),
    };
    let slots = |operands: &[Operand]| operands.iter().map(|operand| it.slot(operand)).collect::<Result<Vec<_>>>();
    let (results, arguments) = (slots(results)?, slots(arguments)?);
    if let Operand::Symbol(name) = callee
        && it.symbol(name).is_err()
    {
        it.step(driver::call(name, &arguments, &results)?);
        return Ok(());
    }
    let callee = it.read(callee, Type::U64)?;
    it.wait(End::Call(Call { callee, arguments, results }));
    Ok(())
}

pub fn save_stack(result: Register) -> Action {
    Box::new(move |lanes| {
        let tops: Row = std::array::from_fn(|lane| lanes.own.allocas[lane].top());
        lanes.write(result, |lane| tops[lane]);
        Ok(())
    })
}

fn restore_stack(saved: Source) -> impl Fn(&mut Lanes) -> Result<()> {
    move |lanes| {
        for lane in lanes_of(lanes.mask) {
            let top = lanes.read(saved)[lane] as u32;
            lanes.own.allocas[lane].free_from(top.into());
        }
        Ok(())
    }
}

pub fn stack(it: &mut Decoder) -> Result<()> {
    let ty = it.take_type()?;
    match it.instruction.opcode {
        "stacksave" => {
            let result = it.result()?;
            it.step(save_stack(result));
        }
        "stackrestore" => {
            let saved = it.source(0, ty)?;
            it.step(restore_stack(saved));
        }
        _ => {
            let (result, size) = (it.result()?, it.source(1, ty)?);
            let alignment = if it.operands().len() > 2 { it.source(2, Type::U32)? } else { it.constant(0) };
            it.step(move |lanes| {
                for lane in lanes_of(lanes.mask) {
                    let (size, alignment) = (ty.extend(lanes.read(size)[lane]), lanes.read(alignment)[lane].max(8));
                    ensure!(size <= LARGEST_ALLOCA, "the stack overflows");
                    let address = lanes.own.allocas[lane].allocate(junk(size as usize), alignment);
                    lanes.own.stack[lanes.base + result.0][lane] = address;
                }
                Ok(())
            });
        }
    }
    Ok(())
}

pub fn barrier(it: &mut Decoder) -> Result<()> {
    it.ignore(&["cta", "aligned"]);
    let (kind, mut operands, mut reduction) = (it.take_one(&["sync", "arrive", "red"])?, it.operands(), None);
    if let ("red", [result, others @ .., vote]) = (kind, operands) {
        let outcome: fn(u32, u32) -> u64 = match it.take_one(&["popc", "and", "or"])? {
            "popc" => |yes, _| yes.into(),
            "and" => |_, no| (no == 0).into(),
            _ => |yes, _| (yes != 0).into(),
        };
        it.take_type()?;
        reduction = Some(Reduction { vote: it.read(vote, Type::PREDICATE)?, result: it.written(result)?, outcome });
        operands = others;
    }
    let [number, threads @ ..] = operands else { bail!("it names no barrier") };
    let (number, threads) =
        (it.read(number, Type::U32)?, threads.first().map(|count| it.read(count, Type::U32)).transpose()?);
    it.wait(End::Barrier(Barrier { number, threads, waits: kind != "arrive", reduction }));
    Ok(())
}

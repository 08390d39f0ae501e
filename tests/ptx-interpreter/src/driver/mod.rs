//! The functions that the driver supplies.

#[allow(unsafe_code)]
mod c_format;
mod vprintf;

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use crate::code::{Action, Slot};
use crate::lanes::{Lanes, lanes_of};
use crate::memory::{Space, junk};

/// The driver's default.
const HEAP_BYTES: u64 = 8 << 20;
const HEAP_ALIGNMENT: u64 = 16;

#[derive(Default)]
pub struct Heap {
    blocks: HashSet<u64>,
    bytes: u64,
}

/// Runs for one lane, on its arguments.
type Function = fn(&mut Lanes, usize, &[u64]) -> Result<u64>;

pub fn call(name: &str, arguments: &[Slot], results: &[Slot]) -> Result<Action> {
    let (function, arity): (Function, _) = match name {
        "vprintf" => (|lanes, lane, it| Ok(vprintf::print(lanes, lane, it[0], it[1])? as u64), 2),
        "malloc" => (|lanes, _, it| Ok(malloc(lanes, it[0])), 1),
        "free" => (|lanes, _, it| free(lanes, it[0]).map(|()| 0), 1),
        "__assertfail" => (report_assertion, 5),
        _ => bail!("{name} is not defined"),
    };
    ensure!(arguments.len() == arity, "{name} takes {arity} arguments");
    let (arguments, result, is_fatal) = (arguments.to_vec(), results.first().copied(), name == "__assertfail");
    Ok(Box::new(move |lanes| {
        for lane in lanes_of(lanes.mask) {
            let values: Vec<_> = arguments.iter().map(|slot| lanes.own.stack[lanes.base + slot.row][lane]).collect();
            let value = function(lanes, lane, &values)?;
            if let Some(slot) = result {
                lanes.own.stack[lanes.base + slot.row][lane] = value;
            }
        }
        ensure!(!is_fatal, "an assertion failed");
        Ok(())
    }))
}

fn malloc(lanes: &mut Lanes, size: u64) -> u64 {
    let device = &mut *lanes.device;
    if size > HEAP_BYTES - device.heap.bytes {
        return 0;
    }
    let address = device.memory[Space::Global].allocate(junk(size as usize), HEAP_ALIGNMENT);
    device.heap.blocks.insert(address);
    device.heap.bytes += size;
    address
}

fn free(lanes: &mut Lanes, address: u64) -> Result<()> {
    let device = &mut *lanes.device;
    ensure!(address == 0 || device.heap.blocks.remove(&address), "{address:#x} is not a block of the heap");
    device.heap.bytes -= device.memory[Space::Global].free(address).map_or(0, |bytes| bytes.len() as u64);
    Ok(())
}

fn report_assertion(lanes: &mut Lanes, lane: usize, arguments: &[u64]) -> Result<u64> {
    let mut text =
        |at: usize| read_string(lanes, lane, arguments[at]).map(|it| String::from_utf8_lossy(&it).into_owned());
    let (condition, file, line, function) = (text(0)?, text(1)?, arguments[2] as u32, text(3)?);
    let [block, thread] = [lanes.device.block, lanes.thread(lane)].map(|[x, y, z]| format!("[{x},{y},{z}]"));
    let message =
        format!("{file}:{line}: {function}: block: {block}, thread: {thread} Assertion `{condition}` failed.\n");
    lanes.device.printed.extend(message.bytes());
    Ok(0)
}

/// The bytes up to a NUL. The C library prints a null pointer as "(null)".
fn read_string(lanes: &mut Lanes, lane: usize, address: u64) -> Result<Vec<u8>> {
    if address == 0 {
        return Ok(b"(null)".to_vec());
    }
    let bytes = (address..).map(|at| lanes.load(lane, at, 1).map(|byte| byte as u8));
    bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
}

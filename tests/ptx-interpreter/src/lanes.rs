//! What an instruction sees: the lanes of one warp that are at it, their registers, and memory.

use anyhow::{Result, anyhow};

use crate::Module;
use crate::code::{Register, Slot, Source};
use crate::footprint::Use;
use crate::memory::{ALLOCA_START, Arena, Space};
use crate::scheduler::{Device, Frame, Patience};
use crate::types::ones;

pub const WARP_SIZE: usize = 32;

/// A value for each lane.
pub type Row = [u64; WARP_SIZE];

/// The lanes in a mask, in order.
#[inline]
pub fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % WARP_SIZE);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Sets some lanes of a row from their number and their old value.
#[inline]
pub fn update(row: &mut Row, mask: u32, value: impl Fn(usize, u64) -> u64) {
    if mask == u32::MAX {
        // A loop of fixed length becomes vector code.
        row.iter_mut().enumerate().for_each(|(lane, word)| *word = value(lane, *word));
    } else {
        lanes_of(mask).for_each(|lane| row[lane] = value(lane, row[lane]));
    }
}

/// What the threads of a warp own.
pub struct Storage {
    /// Lanes in different functions use the same rows, each in its own column.
    pub stack: Vec<Row>,
    pub allocas: [Arena; WARP_SIZE],
    /// The number in its block of the first thread.
    pub first_thread: u32,
    pub patience: Patience,
}

pub struct Lanes<'a> {
    pub mask: u32,
    /// The first row of the last frame.
    pub base: usize,
    pub frames: &'a [Frame],
    pub module: &'a Module,
    pub own: &'a mut Storage,
    pub device: &'a mut Device,
}

/// Where an access lands.
pub enum Place<'a> {
    Bytes(Space, &'a mut [u8]),
    /// This many bytes into each lane's column of the stack.
    Stack(usize),
}

impl Lanes<'_> {
    #[inline]
    pub fn read(&self, source: Source) -> &Row {
        match source {
            Source::Register(Register(row)) => &self.own.stack[self.base + row],
            Source::Constant(index) => &self.module.constants[index],
        }
    }

    #[inline]
    pub fn write(&mut self, Register(row): Register, value: impl Fn(usize) -> u64) {
        update(&mut self.own.stack[self.base + row], self.mask, |lane, _| value(lane));
    }

    /// Computes each lane's results from its own operands.
    #[inline]
    pub fn map<const N: usize, const M: usize>(
        &mut self,
        results: [Register; M],
        operands: [Source; N],
        operation: impl Fn([u64; N]) -> [u64; M],
    ) {
        let (rows, mut values) = (operands.map(|operand| self.read(operand)), [[0; WARP_SIZE]; M]);
        let mut compute = |lane: usize| {
            let outputs = operation(std::array::from_fn(|at| rows[at][lane]));
            (0..M).for_each(|at| values[at][lane] = outputs[at]);
        };
        if self.mask == u32::MAX {
            (0..WARP_SIZE).for_each(compute);
        } else {
            lanes_of(self.mask).for_each(&mut compute);
        }
        (0..M).for_each(|at| self.write(results[at], |lane| values[at][lane]));
    }

    /// The value of the first lane, and the lanes that have the same in their low `bits`.
    #[inline]
    pub fn first_value(&self, source: Source, bits: u32, among: u32) -> (u64, u32) {
        let (row, low) = (self.read(source), ones(bits));
        let first = row[among.trailing_zeros() as usize] & low;
        if among == u32::MAX && row.iter().fold(0, |differences, word| differences | word ^ first) & low == 0 {
            return (first, among);
        }
        (first, lanes_of(among).fold(0, |alike, lane| alike | u32::from(row[lane] & low == first) << lane))
    }

    /// The index in x, y and z of a lane's thread.
    pub fn thread(&self, lane: usize) -> [u32; 3] {
        let (index, [x, y, _]) = (self.own.first_thread + lane as u32, self.device.grid.threads);
        [index % x, index / x % y, index / x / y]
    }

    /// Finds `size` bytes, which must be aligned to that size, in a space or else by a generic address.
    #[inline]
    pub fn locate(&mut self, lane: usize, space: Option<Space>, given: u64, size: usize) -> Result<Place<'_>> {
        let (found_in, address) = match space {
            // The address of a device function's parameter is a local one.
            Some(Space::Param) if given >= Space::Local.start() => (Space::Local, given),
            Some(space) => (space, given),
            None => (Space::of(given), given - Space::of(given).window()),
        };
        let (thread, is_aligned) = (self.own.first_thread + lane as u32, address & (size as u64 - 1) == 0);
        let place = match found_in {
            _ if !is_aligned => None,
            Space::Local if address < ALLOCA_START => self.on_stack(address, size).map(Place::Stack),
            Space::Local => self.own.allocas[lane].bytes(address, size).map(|bytes| Place::Bytes(found_in, bytes)),
            _ => self.device.memory[found_in].bytes(address, size).map(|bytes| Place::Bytes(found_in, bytes)),
        };
        place.ok_or_else(|| bad_address(thread, found_in, given, size, is_aligned))
    }

    /// Adds an access by the lanes in `mask` to the footprint, if one is wanted. No other space has a buffer's address.
    #[inline]
    pub fn record(&mut self, kind: Use, mask: u32, address: u64, size: usize) {
        if let Some(recorder) = &mut self.device.recorder {
            let thread = mask.is_power_of_two().then(|| self.own.first_thread + mask.trailing_zeros());
            recorder.record(kind, thread, address, size);
        }
    }

    fn on_stack(&self, address: u64, size: usize) -> Option<usize> {
        let offset = address.checked_sub(Space::Local.start())? as usize;
        let frame = self.frames.iter().rfind(|frame| 8 * frame.base <= offset)?;
        let (function, within) = (&self.module.functions[frame.function], offset - 8 * frame.base);
        let holds = |slot: &Slot| 8 * slot.row <= within && within + size <= 8 * slot.row + slot.bytes;
        let mut slots = function.locals.iter().chain(&function.parameters).chain(&function.results);
        slots.any(holds).then_some(offset)
    }

    /// Reads up to eight bytes for one lane, by a generic address.
    pub fn load(&mut self, lane: usize, address: u64, size: usize) -> Result<u64> {
        Ok(match self.locate(lane, None, address, size)? {
            Place::Bytes(_, bytes) => from_bytes(bytes),
            Place::Stack(offset) => self.own.stack[offset / 8][lane] >> (offset % 8 * 8) & ones(8 * size as u32),
        })
    }
}

#[cold]
fn bad_address(thread: u32, space: Space, address: u64, size: usize, is_aligned: bool) -> anyhow::Error {
    let problem = if is_aligned { format!("is outside any {space} allocation") } else { "is misaligned".to_owned() };
    anyhow!("thread {thread}'s access to {size} bytes at {address:#x} {problem}")
}

/// The number in 1, 2, 4 or 8 bytes.
#[inline]
pub fn from_bytes(bytes: &[u8]) -> u64 {
    match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => u64::from_le_bytes(bytes.try_into().expect("no element has another size")),
    }
}

#[inline]
pub fn to_bytes(word: u64, bytes: &mut [u8]) {
    let all = word.to_le_bytes();
    // A copy of a fixed size needs no call.
    match bytes.len() {
        4 => bytes.copy_from_slice(&all[..4]),
        8 => bytes.copy_from_slice(&all),
        size => bytes.copy_from_slice(&all[..size]),
    }
}

//! Which bytes of its buffers a launch reads and writes, and whether its threads race for one.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    Atomic,
}

const USES: [Use; 3] = [Use::Read, Use::Write, Use::Atomic];

/// What a launch did to the buffers among its arguments.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// For each byte of each argument, a bit for each [`Use`].
    uses: Vec<Vec<u8>>,
    /// The first byte that two threads used with no barrier between them, unless both read or both were atomic.
    pub race: Option<String>,
}

impl Footprint {
    /// From the first byte of an argument that was used to the last.
    pub fn span(&self, argument: usize) -> Option<Range<usize>> {
        let (bytes, is_used) = (&self.uses[argument], |&uses: &u8| uses != 0);
        Some(bytes.iter().position(is_used)?..bytes.iter().rposition(is_used)? + 1)
    }

    /// Adds what another launch did to buffers of the same sizes.
    pub fn include(&mut self, other: &Footprint) {
        self.uses.iter_mut().flatten().zip(other.uses.iter().flatten()).for_each(|(uses, more)| *uses |= more);
    }

    /// Makes this the footprint in a buffer that is cut down to `kept`.
    pub fn crop(&mut self, argument: usize, kept: Range<usize>) {
        self.uses[argument] = self.uses[argument][kept].to_vec();
    }

    /// Describes the first use of a byte that `allowed` lacks.
    pub fn excess_over(&self, allowed: &Footprint) -> Option<String> {
        self.uses.iter().zip(&allowed.uses).enumerate().find_map(|(argument, (found, allowed))| {
            let byte = found.iter().zip(allowed).position(|(found, allowed)| found & !allowed != 0)?;
            let kind = USES[(found[byte] & !allowed[byte]).trailing_zeros() as usize];
            Some(format!("{kind:?} of byte {byte} of argument {argument}"))
        })
    }
}

/// A block, a thread in it and a count of barriers. Blocks count from 1, so that zeros mean nobody.
type User = [u16; 3];
const SEVERAL: u16 = u16::MAX;

fn are_unordered([block, thread, barriers]: User, earlier: User) -> bool {
    earlier[0] != 0 && (earlier[0] != block || earlier[2] == barriers && (earlier[1] != thread || thread == SEVERAL))
}

/// Makes a [`Footprint`] while a launch runs.
#[derive(Default)]
pub struct Recorder {
    pub footprint: Footprint,
    /// Each argument's address, and for each of its bytes the latest user of each kind.
    buffers: Vec<(u64, Vec<[User; 3]>)>,
    block: u16,
    barriers: u16,
}

impl Recorder {
    /// An argument that is no buffer has no bytes.
    pub fn add_argument(&mut self, address: u64, size: usize) {
        self.buffers.push((address, vec![[[0; 3]; 3]; size]));
        self.footprint.uses.push(vec![0; size]);
    }

    pub fn start_block(&mut self) {
        self.block = self.block % (SEVERAL - 1) + 1;
    }

    pub fn pass_barrier(&mut self) {
        self.barriers = self.barriers.wrapping_add(1);
    }

    /// `thread` is `None` if several threads make the same access.
    pub fn record(&mut self, kind: Use, thread: Option<u32>, address: u64, size: usize) {
        let holds = |(start, users): &(u64, Vec<_>)| address.wrapping_sub(*start) < users.len() as u64;
        let Some(argument) = self.buffers.iter().position(holds) else { return };
        let (start, users) = &mut self.buffers[argument];
        let user = [self.block, thread.map_or(SEVERAL, |thread| thread as u16), self.barriers];
        for (byte, latest) in users.iter_mut().enumerate().skip((address - *start) as usize).take(size) {
            self.footprint.uses[argument][byte] |= 1 << kind as u8;
            let conflicts =
                |other: Use| (other != kind || kind == Use::Write) && are_unordered(user, latest[other as usize]);
            if self.footprint.race.is_none()
                && (USES.into_iter().any(conflicts) || kind == Use::Write && thread.is_none())
            {
                self.footprint.race = Some(format!("threads race for byte {byte} of argument {argument}"));
            }
            let earlier = latest[kind as usize];
            latest[kind as usize] = match are_unordered(user, earlier) {
                false => user,
                true if earlier[0] == self.block => [self.block, SEVERAL, self.barriers],
                true => [SEVERAL; 3],
            };
        }
    }
}

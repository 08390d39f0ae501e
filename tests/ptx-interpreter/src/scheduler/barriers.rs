//! A block's barriers. As on a card they count warps, and a warp arrives when all its remaining lanes have.

use anyhow::{Context, Result};

use super::Device;
use super::warp::Warp;
use crate::footprint::Recorder;
use crate::lanes::{WARP_SIZE, lanes_of};

/// What lanes bring to a barrier.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Arrival {
    pub number: usize,
    pub threads: Option<u64>,
    pub waits: bool,
}

#[derive(Clone, Copy, Default)]
struct Barrier {
    threads: Option<u64>,
    count: u64,
    /// Masks of warps.
    arrived: u32,
    waiting: u32,
}

#[derive(Default)]
pub struct Barriers([Barrier; 16]);

impl Barriers {
    /// Takes note of where a warp has stopped, and opens the barriers that wait for no more.
    pub fn settle(&mut self, warps: &mut [Warp], index: usize, device: &mut Device) -> Result<()> {
        if let Some(Arrival { number, threads, waits }) = warps[index].arrival() {
            let barrier = self.0.get_mut(number).with_context(|| format!("there is no barrier {number}"))?;
            if barrier.waiting >> index & 1 == 0 {
                barrier.threads = threads;
                barrier.count += WARP_SIZE as u64;
                barrier.arrived |= 1 << index;
                barrier.waiting |= u32::from(waits) << index;
            }
            if !waits {
                warps[index].leave_barrier([0; 2], device);
            }
        }
        let ended = warps.iter().rev().fold(0, |ended, warp| ended << 1 | u32::from(warp.has_ended()));
        for barrier in self.0.iter_mut().filter(|barrier| barrier.arrived != 0) {
            let all_are_here = (barrier.arrived | ended).count_ones() as usize == warps.len();
            if all_are_here || barrier.threads.is_some_and(|threads| barrier.count >= threads) {
                device.recorder.iter_mut().for_each(Recorder::pass_barrier);
                let waiting = std::mem::take(barrier).waiting;
                let votes = [true, false].map(|vote| lanes_of(waiting).map(|at| warps[at].votes(vote)).sum());
                lanes_of(waiting).for_each(|at| warps[at].leave_barrier(votes, device));
            }
        }
        Ok(())
    }
}

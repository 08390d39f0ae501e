//! Runs one warp. Its lanes form groups that part at branches and join when they are at the same place again.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::Device;
use super::barriers::Arrival;
use crate::Module;
use crate::code::{self, Barrier, Block, Call, End, Exchange, Slot};
use crate::lanes::{Lanes, Row, Storage, WARP_SIZE, lanes_of, update};
use crate::memory::{ALLOCA_START, Arena, JUNK};
use crate::types::ones;

const DEEPEST_CALL: usize = 1024;

/// In the order of the fields, a list of frames sorts before those that are further on in the program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    pub function: usize,
    /// The block to run next, or the one whose end has not yet been passed.
    block: usize,
    /// Its first row on the stack.
    pub base: usize,
}

/// Tells when lanes have polled memory for so long that they are probably waiting for others.
#[derive(Default)]
pub struct Patience {
    polls: u32,
    idle_polls: u32,
}

impl Patience {
    pub fn poll(&mut self, changed_memory: bool) {
        self.polls += 1;
        self.idle_polls = if changed_memory { 0 } else { self.idle_polls + 1 };
    }

    fn is_spent(&self) -> bool {
        self.idle_polls >= 1 << 8 || self.polls >= 1 << 16
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State<'m> {
    Ready,
    /// Until the other groups and warps have had a turn.
    Paused,
    AtBarrier(Arrival),
    InExchange {
        mnemonic: &'m str,
        members: u32,
    },
}

struct Group<'m> {
    mask: u32,
    frames: Vec<Frame>,
    state: State<'m>,
}

impl Group<'_> {
    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a group is in some function")
    }

    fn block<'m>(&self, module: &'m Module) -> &'m Block {
        let frame = self.frames.last().expect("a group is in some function");
        &module.functions[frame.function].blocks[frame.block]
    }

    /// Passes the end of its block.
    fn go_on(&mut self, module: &Module) {
        (self.frame().block, self.state) = (self.block(module).successors[0], State::Ready);
    }

    fn place(&self, module: &Module, line: u32) -> String {
        let function = &module.functions[self.frames[self.frames.len() - 1].function];
        let text = module.texts[function.unit].lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
        format!("line {line} in {}, '{}'", function.name, text.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

pub struct Warp<'m> {
    module: &'m Module,
    /// The lanes that a block's size gives it.
    lanes: u32,
    groups: Vec<Group<'m>>,
    own: Storage,
    /// What each waiting lane has brought to its exchange or barrier.
    offers: Row,
}

impl<'m> Warp<'m> {
    /// For the first 32 of these threads.
    pub fn new(module: &'m Module, threads: Range<usize>) -> Self {
        let allocas = std::array::from_fn(|_| Arena::starting_at(ALLOCA_START));
        let own =
            Storage { stack: Vec::new(), allocas, first_thread: threads.start as u32, patience: Patience::default() };
        Self { module, lanes: ones(threads.len() as u32) as u32, groups: Vec::new(), own, offers: [0; WARP_SIZE] }
    }

    pub fn start(&mut self, kernel: usize) {
        self.own.allocas.iter_mut().for_each(|arena| arena.free_from(ALLOCA_START));
        let frame = self.new_frame(kernel, 0, self.lanes);
        self.groups.push(Group { mask: self.lanes, frames: vec![frame], state: State::Ready });
    }

    pub fn has_ended(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn whereabouts(&self) -> String {
        self.groups[0].place(self.module, self.groups[0].block(self.module).line)
    }

    /// Runs until every group has ended, waits or is paused.
    pub fn run(&mut self, device: &mut Device) -> Result<()> {
        self.groups.iter_mut().filter(|group| group.state == State::Paused).for_each(|it| it.state = State::Ready);
        while let Some(mut group) = self.take_earliest() {
            if self.own.patience.is_spent() {
                (self.own.patience, group.state) = (Patience::default(), State::Paused);
                self.groups.push(group);
                // A turn in which all groups pause is no deadlock.
                device.clock += 1;
                continue;
            }
            let mut line = 0;
            let outcome = self.run_block(&mut group, &mut line, device);
            outcome.with_context(|| group.place(self.module, line))?;
            let can_complete_exchange = group.mask == 0 || matches!(group.state, State::InExchange { .. });
            if group.mask != 0 {
                self.groups.push(group);
            }
            if can_complete_exchange {
                self.complete_exchanges(device);
            }
        }
        Ok(())
    }

    /// The ready lanes that are least far on, as one group.
    fn take_earliest(&mut self) -> Option<Group<'m>> {
        let ready = self.groups.iter().enumerate().filter(|(_, group)| matches!(group.state, State::Ready));
        let (index, _) = ready.min_by(|(_, a), (_, b)| a.frames.cmp(&b.frames))?;
        let mut group = self.groups.swap_remove(index);
        let is_alongside = |other: &mut Group| other.state == State::Ready && other.frames == group.frames;
        group.mask |= self.groups.extract_if(.., is_alongside).fold(0, |mask, other| mask | other.mask);
        Some(group)
    }

    fn lanes<'a>(module: &'a Module, own: &'a mut Storage, group: &'a Group, device: &'a mut Device) -> Lanes<'a> {
        let base = group.frames[group.frames.len() - 1].base;
        Lanes { mask: group.mask, base, frames: &group.frames, module, own, device }
    }

    /// Keeps `line` at the instruction that runs. Lanes that part from the group are queued.
    fn run_block(&mut self, group: &mut Group<'m>, line: &mut u32, device: &mut Device) -> Result<()> {
        let (module, block) = (self.module, group.block(self.module));
        let mut lanes = Self::lanes(module, &mut self.own, group, device);
        for step in &block.steps {
            *line = step.line;
            (step.action)(&mut lanes)?;
        }
        *line = block.line;
        device.tick(block.steps.len() as u64 + 1)?;
        match &block.end {
            End::Jump => group.go_on(module),
            End::Branch(index, ty) => self.split(group, *index, ty.bits, device, |_, part, index| {
                let target = block.successors.get(index as usize);
                part.frame().block = *target.with_context(|| format!("there is no branch target {index}"))?;
                Ok(())
            })?,
            End::Call(call) => {
                self.split(group, call.callee, 64, device, |warp, part, at| warp.call(part, call, at))?
            }
            End::Return if group.frames.len() > 1 => self.return_from(group),
            End::Return | End::Exit => group.mask = 0,
            End::Barrier(barrier) => self.arrive(group, barrier, device),
            End::Exchange(exchange) => self.offer(group, exchange, device)?,
        }
        Ok(())
    }

    /// Parts a group by the low `bits` of a value, and hands each part to `action` with its value.
    fn split(
        &mut self,
        group: &mut Group<'m>,
        by: code::Source,
        bits: u32,
        device: &mut Device,
        action: impl Fn(&mut Self, &mut Group<'m>, u64) -> Result<()>,
    ) -> Result<()> {
        loop {
            let (value, alike) =
                Self::lanes(self.module, &mut self.own, group, device).first_value(by, bits, group.mask);
            if alike == group.mask {
                return action(self, group, value);
            }
            let mut part = Group { mask: alike, frames: group.frames.clone(), state: group.state };
            group.mask &= !alike;
            action(self, &mut part, value)?;
            self.groups.push(part);
        }
    }

    fn new_frame(&mut self, index: usize, free_row: usize, mask: u32) -> Frame {
        let function = &self.module.functions[index];
        let base = free_row.next_multiple_of(function.alignment);
        if self.own.stack.len() < base + function.rows {
            self.own.stack.resize(base + function.rows, [JUNK; WARP_SIZE]);
        }
        for row in function.locals.iter().flat_map(|slot| slot.rows()) {
            update(&mut self.own.stack[base + row], mask, |_, _| JUNK);
        }
        Frame { function: index, block: 0, base }
    }

    fn call(&mut self, group: &mut Group, call: &Call, address: u64) -> Result<()> {
        let functions = &self.module.functions;
        let index = code::function_at(address).filter(|&index| index < functions.len());
        let index = index.with_context(|| format!("there is no function at {address:#x}"))?;
        let callee = &functions[index];
        let are_alike = |a: &[Slot], b: &[Slot]| a.iter().map(|it| it.bytes).eq(b.iter().map(|it| it.bytes));
        ensure!(callee.kernel_parameters.is_none(), "{} is a kernel", callee.name);
        if !are_alike(&call.arguments, &callee.parameters) || !are_alike(&call.results, &callee.results) {
            bail!("{} has another prototype", callee.name);
        }
        ensure!(group.frames.len() < DEEPEST_CALL, "the stack overflows");
        let caller = *group.frame();
        let frame = self.new_frame(index, caller.base + functions[caller.function].rows, group.mask);
        self.copy(group.mask, (&call.arguments, caller.base), (&callee.parameters, frame.base));
        group.frames.push(frame);
        Ok(())
    }

    fn return_from(&mut self, group: &mut Group) {
        let callee = group.frames.pop().expect("a group is in some function");
        let End::Call(call) = &group.block(self.module).end else { unreachable!("only a call adds a frame") };
        let results = &self.module.functions[callee.function].results;
        self.copy(group.mask, (results, callee.base), (&call.results, group.frame().base));
        group.go_on(self.module);
    }

    fn copy(&mut self, mask: u32, (from, from_base): (&[Slot], usize), (to, to_base): (&[Slot], usize)) {
        for (from, to) in from.iter().zip(to).flat_map(|(from, to)| from.rows().zip(to.rows())) {
            let [from, to] =
                self.own.stack.get_disjoint_mut([from_base + from, to_base + to]).expect("frames are apart");
            update(to, mask, |lane, _| from[lane]);
        }
    }

    fn arrive(&mut self, group: &mut Group, barrier: &Barrier, device: &mut Device) {
        let lanes = Self::lanes(self.module, &mut self.own, group, device);
        let value = |source| lanes.first_value(source, 32, group.mask).0;
        let (number, threads) = (value(barrier.number) as usize, barrier.threads.map(value));
        if let Some(reduction) = &barrier.reduction {
            update(&mut self.offers, group.mask, |lane, _| lanes.read(reduction.vote)[lane]);
        }
        group.state = State::AtBarrier(Arrival { number, threads, waits: barrier.waits });
    }

    /// The barrier that all its lanes are at.
    pub fn arrival(&self) -> Option<Arrival> {
        let state @ State::AtBarrier(arrival) = self.groups.first()?.state else { return None };
        self.groups.iter().all(|group| group.state == state).then_some(arrival)
    }

    fn remaining_lanes(&self) -> u32 {
        self.groups.iter().fold(0, |mask, group| mask | group.mask)
    }

    /// How many of its lanes brought this vote to their barrier.
    pub fn votes(&self, vote: bool) -> u32 {
        lanes_of(self.remaining_lanes()).filter(|&lane| (self.offers[lane] & 1 == 1) == vote).count() as u32
    }

    pub fn leave_barrier(&mut self, [yes, no]: [u32; 2], device: &mut Device) {
        for group in &mut self.groups {
            if let End::Barrier(Barrier { reduction: Some(reduction), .. }) = &group.block(self.module).end {
                let outcome = (reduction.outcome)(yes, no);
                Self::lanes(self.module, &mut self.own, group, device).write(reduction.result, |_| outcome);
            }
            group.go_on(self.module);
        }
    }

    fn offer(&mut self, group: &mut Group<'m>, exchange: &'m Exchange, device: &mut Device) -> Result<()> {
        let lanes = Self::lanes(self.module, &mut self.own, group, device);
        update(&mut self.offers, group.mask, |lane, _| lanes.read(exchange.value)[lane]);
        let wait = |_: &mut Self, part: &mut Group<'m>, members: u64| {
            let (mnemonic, members) = (exchange.mnemonic.as_str(), members as u32);
            ensure!(
                part.mask & !members == 0,
                "the mask {members:#x} leaves out lanes of {:#x}, which use it",
                part.mask
            );
            part.state = State::InExchange { mnemonic, members };
            Ok(())
        };
        match exchange.members {
            Some(members) => self.split(group, members, 32, device, wait),
            None => wait(self, group, group.mask.into()),
        }
    }

    /// Finishes each exchange whose members have all arrived or ended.
    fn complete_exchanges(&mut self, device: &mut Device) {
        let remaining = self.remaining_lanes();
        for index in 0..self.groups.len() {
            let state @ State::InExchange { members, .. } = self.groups[index].state else { continue };
            let present = self.groups.iter().filter(|group| group.state == state).fold(0, |mask, it| mask | it.mask);
            if present != members & remaining {
                continue;
            }
            for group in self.groups.iter_mut().filter(|group| group.state == state) {
                let End::Exchange(exchange) = &group.block(self.module).end else { unreachable!("it waits there") };
                (exchange.finish)(&mut Self::lanes(self.module, &mut self.own, group, device), present, &self.offers);
                group.go_on(self.module);
            }
        }
    }
}

//! A loop's loads and stores, grouped by the address that they move with.

use super::body::Body;
use super::lines::{Line, Step};
use crate::analysis::address;
use crate::llvm::{Inst, Opcode, Type, Value};

/// Accesses further apart than this belong to different streams, which keeps sums of offsets small.
const FURTHEST: i64 = 1 << 24;

#[derive(Clone, Copy)]
pub struct Access<'m> {
    pub inst: Inst<'m>,
    /// From the stream's pointer.
    pub offset: i64,
    pub bytes: i64,
    /// Whether every whole trip makes it.
    pub is_certain: bool,
    /// Its place in a trip.
    pub position: usize,
}

/// Plain accesses at fixed distances from one pointer.
#[derive(Clone)]
pub struct Stream<'m> {
    pub pointer: Value<'m>,
    pub line: Option<Line<'m>>,
    /// In the order of a trip.
    pub accesses: Vec<Access<'m>>,
}

impl<'m> Access<'m> {
    pub fn is_store(&self) -> bool {
        self.inst.opcode() == Opcode::Store
    }

    pub fn ty(&self) -> Type<'m> {
        if self.is_store() { self.inst.operand(0).ty() } else { self.inst.ty() }
    }

    pub fn end(&self) -> i64 {
        self.offset + self.bytes
    }

    pub fn overlaps(&self, other: &Access) -> bool {
        self.offset < other.end() && other.offset < self.end()
    }
}

impl<'m> Stream<'m> {
    pub fn all_in(body: &Body<'m>) -> Vec<Self> {
        let module = body.header.function().module();
        let mut accesses: Vec<_> = body.instructions().enumerate().filter(|(_, inst)| inst.is_plain_access()).collect();
        // A distance rests on promises such as `nsw`, which hold only for accesses that are made.
        accesses.sort_by_key(|(_, inst)| !body.always_runs(inst.block()));
        let (mut streams, mut origins) = (Vec::<Stream>::new(), Vec::new());
        for (position, inst) in accesses {
            let pointer = inst.accessed_pointer().expect("it is an access");
            let (base, offset) = address::split(module, pointer);
            let joins = |(stream, (known, origin)): (&Stream, &(address::Base, i64))| {
                let is_near = offset.checked_sub(*origin).is_some_and(|it| (-FURTHEST..FURTHEST).contains(&it));
                let is_alike = *known == base && stream.pointer.ty() == pointer.ty();
                stream.pointer == pointer || is_alike && is_near && stream.accesses[0].is_certain
            };
            let at = streams.iter().zip(&origins).position(joins).unwrap_or(streams.len());
            if at == streams.len() {
                streams.push(Stream { pointer, line: Line::of(body, pointer), accesses: Vec::new() });
                origins.push((base, offset));
            }
            let is_certain = body.always_runs(inst.block());
            let mut access = Access { inst, offset: offset - origins[at].1, bytes: 0, is_certain, position };
            access.bytes =
                module.stored_size_of(access.ty()).map_or(FURTHEST, |bytes| bytes.min(FURTHEST as u64) as i64);
            streams[at].accesses.push(access);
        }
        streams.iter_mut().for_each(|stream| stream.accesses.sort_by_key(|access| access.position));
        streams
    }

    pub fn step(&self) -> Option<Step> {
        self.line.as_ref().map(|line| line.step)
    }

    pub fn loads(&self) -> impl Iterator<Item = &Access<'m>> {
        self.accesses.iter().filter(|access| !access.is_store())
    }

    pub fn stores(&self) -> impl Iterator<Item = &Access<'m>> {
        self.accesses.iter().filter(|access| access.is_store())
    }

    pub fn writes(&self) -> bool {
        self.stores().next().is_some()
    }

    /// The offsets from the first byte that a trip touches up to the last.
    pub fn extent(&self) -> std::ops::Range<i64> {
        let lowest = self.accesses.iter().map(|access| access.offset).min().unwrap_or(0);
        lowest..self.accesses.iter().map(Access::end).max().unwrap_or(0)
    }
}

//! The lanes that reach an atomic together. Any set will do, and each exchange names it, so they may part in between.

use crate::analysis::lanes::WARP;
use crate::analysis::pointers::{Space, origins};
use crate::emit::fallbacks::{Portable, shuffle};
use crate::emit::toolkit::{Call, Device, leading_zeros};
use crate::llvm::{Builder, Expr, Inst};
use crate::tables::ptx_words::Shuffle;
use crate::target::Target;

/// Fewer lanes than this are as fast each by itself.
pub const FEWEST_LANES: i64 = 4;

pub struct Warp<'b> {
    pub call: Call<'b>,
    /// A bit for each lane that is here.
    pub present: Expr<'b>,
    pub lane: Expr<'b>,
}

impl<'b> Warp<'b> {
    pub fn here(builder: &'b Builder, target: Option<Target>) -> Self {
        let (device, result) = (Device { builder, target }, builder.module().void());
        let call = Call { device, arguments: Vec::new(), signs: Vec::new(), result };
        Warp { present: call.instruction("activemask", &[]), lane: call.instruction("read.ptx.sreg.laneid", &[]), call }
    }

    pub fn is_busy(&self) -> Expr<'b> {
        count(self.present).sge(FEWEST_LANES)
    }

    pub fn synchronise(&self) {
        self.call.instruction("bar.warp.sync", &[self.present]);
    }

    /// The lanes that are present in this one's group of `size` neighbours, numbered from the group's start.
    pub fn members(&self, size: i64) -> Expr<'b> {
        if size == WARP { self.present } else { self.present.lshr(self.lane & -size) & ((1 << size) - 1) }
    }

    /// The member that acts for the group.
    pub fn leader(&self, size: i64) -> Expr<'b> {
        highest(self.members(size))
    }

    /// The value that a member of this lane's group holds. It is arbitrary if that member is absent.
    pub fn read(&self, value: Expr<'b>, member: Expr<'b>, size: i64) -> Expr<'b> {
        shuffle(&self.call, Shuffle::Index, Some(self.present), [value, member, self.call.i32(size)])
    }

    /// Whether each group has one address. Even a uniform one is tested, since lanes may meet from different trips of a loop.
    pub fn agrees_on(&self, pointer: Expr<'b>, size: i64) -> Expr<'b> {
        let (module, base) = (self.call.module(), pointer.value.strip_constant_offsets(self.call.module()).0);
        if base.is_constant() || base.parameter_of().is_some_and(|it| it.is_kernel()) {
            return self.call.bool(true);
        }
        let bits = if origins(pointer.value) == [Space::Shared] { 32 } else { 64 };
        let address = pointer.convert_unsigned(module.int(bits));
        let is_same = self.read(address, self.leader(size), size).eq(address);
        self.call.instruction("vote.all.sync", &[self.present, is_same])
    }

    /// Runs `act` in each group's leader, in place of an atomic. If that is used, the group gets the result.
    pub fn in_leader(&self, size: i64, atomic: Inst, act: impl FnOnce() -> Expr<'b>) -> Option<Expr<'b>> {
        let leader = self.leader(size);
        let wanted = atomic.is_used().then(|| self.call.builder.expr(atomic.ty().zero()));
        let then = || Vec::from_iter(wanted.and(Some(act())));
        let results = self.call.builder.branch((self.lane & (size - 1)).eq(leader), then, || Vec::from_iter(wanted));
        results.first().map(|&result| self.read(result, leader, size))
    }
}

pub fn count(lanes: Expr) -> Expr {
    lanes.apply("llvm.ctpop", &[])
}

/// -1 if there is none.
pub fn highest(lanes: Expr) -> Expr {
    31 - leading_zeros(lanes)
}

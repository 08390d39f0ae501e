//! Keeps the memory that a loop touches in every trip, at one place, in stack slots that LLVM then makes registers.

use super::lines::Lines;
use crate::analysis::walks::{Access, Plan};
use crate::emit::when;
use crate::llvm::{Builder, Expr};
use crate::transform::copier::Trip;

/// The accesses to one place.
struct Cell<'m> {
    accesses: Vec<Access<'m>>,
    place: Expr<'m>,
    slot: Expr<'m>,
    /// A slot that says whether the place has been stored to.
    is_changed: Expr<'m>,
}

pub struct Cells<'m>(Vec<Cell<'m>>);

impl<'m> Cells<'m> {
    /// Fills the slots. The loop must be sure of a trip.
    pub fn load(plan: &Plan<'m>, lines: Lines<'_, 'm>) -> Self {
        let (builder, mut cells) = (lines.builder, Vec::new());
        for stream in plan.cells.iter().map(|&at| &plan.streams[at]) {
            let mut accesses = stream.accesses.clone();
            accesses.sort_by_key(|access| access.offset);
            for same in accesses.chunk_by(|one, other| one.offset == other.offset) {
                let (ty, place) = (same[0].ty(), lines.start(stream.pointer).offset(builder.i64(same[0].offset)));
                let slot_for = |ty| builder.stack_slot(ty, builder.module().align_of(ty).unwrap_or(1));
                let cell = Cell {
                    accesses: same.to_vec(),
                    place,
                    slot: slot_for(ty),
                    is_changed: slot_for(builder.bool(false).ty()),
                };
                if same.iter().any(|access| !access.is_store()) {
                    cell.slot.store(place.load_with_alignment(ty, cell.alignment()));
                }
                cell.is_changed.store(builder.bool(false));
                cells.push(cell);
            }
        }
        Cells(cells)
    }

    /// Makes a trip's copies of the accesses use the slots.
    pub fn redirect(&self, trip: &mut Trip<'m>) {
        for (cell, access) in self.0.iter().flat_map(|cell| cell.accesses.iter().map(move |access| (cell, access))) {
            let copy = trip[&*access.inst].as_inst().expect("it was copied");
            let builder = Builder::before(copy);
            if access.is_store() {
                builder.expr(cell.slot).store(builder.expr(copy.operand(0)));
                builder.expr(cell.is_changed).store(builder.bool(true));
                copy.erase();
            } else {
                let value = builder.expr(cell.slot).load(copy.ty()).value;
                copy.replace(value);
                trip.insert(*access.inst, value);
            }
        }
    }

    pub fn store(self) {
        for cell in self.0.iter().filter(|cell| cell.accesses.iter().any(Access::is_store)) {
            let (builder, ty) = (cell.place.builder, cell.accesses[0].ty());
            let is_changed = cell.is_changed.load(builder.module().int(1));
            when(is_changed, || _ = cell.place.store_with_alignment(cell.slot.load(ty), cell.alignment()));
        }
    }
}

impl Cell<'_> {
    fn alignment(&self) -> u32 {
        self.accesses.iter().map(|access| access.inst.stated_alignment()).min().expect("it has an access")
    }
}

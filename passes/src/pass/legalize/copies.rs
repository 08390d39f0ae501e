//! Copies that llc turns into wrong loops.
//!
//! It deletes a long `memmove` if it finds that the two pointers have different address spaces. And it moves a load of
//! 128 bytes or more to the store that uses it, past other stores and with no thought of overlap.

use crate::job::Job;
use crate::llvm::{Builder, Expr, Function, Inst, Opcode, Type, Value, alignment_at};
use crate::tables::address_spaces::GENERIC;

/// From this size llc makes a loop.
const LOOP_BYTES: u64 = 128;
const WIDEST_ACCESS_BYTES: u32 = 16;
/// The shortest copy goes through registers if it has no more pieces than this. Any other takes a loop.
const MOST_PIECES: u64 = 32;
/// How far before its store a load is looked for.
const NEARBY: usize = 32;

pub fn run<'m>(job: &mut Job<'m>) {
    let module = job.module;
    let large_copy = |store: Inst<'m>| {
        let load = (store.opcode() == Opcode::Store).then(|| store.operand(0).as_inst())??;
        let is_copy = load.opcode() == Opcode::Load && load.only_user().is_some() && load.synchronisation().is_none();
        let bytes = is_copy.then(|| module.stored_size_of(load.ty()))?.filter(|&bytes| bytes >= LOOP_BYTES)?;
        Some((load, store, bytes))
    };
    for (load, store, bytes) in super::find(module, large_copy) {
        job.rewrote(store, || format!("a copy of {bytes} bytes reads them all before it writes"));
        read_then_write(load, store, bytes);
    }
    let moves = module.functions().filter(|it| it.intrinsic_name().is_some_and(|name| name == "llvm.memmove"));
    let is_long = |call: &Inst| call.operand(2).as_int().is_none_or(|bytes| bytes as u64 >= LOOP_BYTES);
    for call in moves.flat_map(Function::calls).filter(is_long).collect::<Vec<_>>() {
        job.rewrote(call, || "memmove becomes a loop".into());
        let builder = Builder::before(call);
        let [to, from] = [0, 1].map(|index| Place {
            pointer: call.operand(index),
            alignment: call.argument_alignment(index),
            is_volatile: call.operand(3).as_int() != Some(0),
        });
        move_bytes(to, from, builder.expr(call.operand(2)));
        call.erase();
    }
}

#[derive(Clone, Copy)]
struct Place<'m> {
    pointer: Value<'m>,
    alignment: u32,
    is_volatile: bool,
}

impl<'m> Place<'m> {
    fn of(access: Inst) -> Place {
        let pointer = access.accessed_pointer().expect("it is a load or a store");
        Place { pointer, alignment: access.stated_alignment(), is_volatile: !access.is_plain_access() }
    }

    fn read(self, offset: Expr, bytes: u32) -> Expr {
        let ty = piece_type(offset.builder, bytes);
        self.marked(offset.builder.expr(self.pointer).offset(offset).load_with_alignment(ty, bytes))
    }

    fn write(self, offset: Expr, bytes: u32, piece: Value) {
        let builder = offset.builder;
        self.marked(builder.expr(self.pointer).offset(offset).store_with_alignment(builder.expr(piece), bytes));
    }

    fn marked(self, access: Expr) -> Expr {
        access.value.as_inst().expect("it was built").set_volatile(self.is_volatile);
        access
    }
}

fn piece_type(builder: &Builder, bytes: u32) -> Type<'_> {
    let module = builder.module();
    if bytes == WIDEST_ACCESS_BYTES { module.int(64).vector(2) } else { module.int(8 * bytes) }
}

fn widest_piece(to: Place, from: Place) -> u32 {
    to.alignment.min(from.alignment).min(WIDEST_ACCESS_BYTES)
}

fn read_then_write(load: Inst, store: Inst, bytes: u64) {
    let (from, to) = (Place::of(load), Place::of(store));
    let (reader, writer) = (Builder::before(load), Builder::before(store));
    let size = widest_piece(to, from);
    let is_undisturbed = || store.preceding().take(NEARBY).find(|&it| it == load || it.may_write()) == Some(load);
    if bytes == LOOP_BYTES && bytes / u64::from(size) <= MOST_PIECES {
        for offset in (0..bytes as i64).step_by(size as usize) {
            to.write(writer.i64(offset), size, from.read(reader.i64(offset), size).value);
        }
    } else if is_undisturbed() {
        move_bytes(to, from, writer.i64(bytes as i64));
    } else {
        let slot = reader.stack_slot(reader.module().int(8).array(bytes), WIDEST_ACCESS_BYTES);
        let held = Place { pointer: slot.value, alignment: WIDEST_ACCESS_BYTES, is_volatile: false };
        move_bytes(held, from, reader.i64(bytes as i64));
        move_bytes(to, held, writer.i64(bytes as i64));
    }
    store.erase();
    load.erase();
}

/// `memmove` as one loop, in the widest pieces that the alignments and the count allow.
fn move_bytes(to: Place, from: Place, count: Expr) {
    let (builder, module) = (count.builder, count.builder.module());
    let size = alignment_at(widest_piece(to, from), 1 << module.known_low_zeros(count.value).min(8));
    let count = count.convert_unsigned(module.int(module.word_bits()));
    let address = |place: Place| builder.expr(place.pointer).convert(module.pointer(GENERIC));
    let (runs_forwards, step) = (address(to).ult(address(from)), i64::from(size));
    builder.repeat_while(
        [count.like(0)],
        |[done]| done.ult(count),
        |[done]| {
            let offset = runs_forwards.select(done, count - step - done);
            to.write(offset, size, from.read(offset, size).value);
            [done + step]
        },
    );
}

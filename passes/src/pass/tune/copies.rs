//! Copies and clears memory in pieces as wide as its alignment allows. llc takes at most 8 bytes at a time, and from 128
//! bytes on, one. A temporary that is only copied to and from stays on the stack until its copies are loads and stores.

use crate::analysis::uses::is_plain_copy_or_fill;
use crate::job::Job;
use crate::job::registers::has_room;
use crate::llvm::{Builder, Expr, Function, Inst, Type, alignment_at};

const BYTEWISE_FROM: i64 = 128;
const WIDEST: u32 = 16;
/// A copy of more pieces than this is a loop, which takes this many in a trip.
const MOST_PIECES: i64 = 16;
const PIECES_A_TRIP: i64 = 4;

pub fn run(job: &mut Job, function: Function) {
    let mut frees_stack = false;
    for call in function.instructions().filter(|&it| is_plain_copy_or_fill(it)).collect::<Vec<_>>().into_iter().rev() {
        let pointers = if call.calls("llvm.memset") { 0..1 } else { 0..2 };
        let width = pointers.clone().map(|index| reachable_alignment(call, index)).min().unwrap_or(1);
        let is_short =
            call.operand(2).as_int().is_some_and(|bytes| (0..=MOST_PIECES * i64::from(width)).contains(&bytes));
        let is_costly = || {
            let is_on_stack = |index| call.operand(index).pointed_object().is_stack_slot();
            call.operand(2).as_int().is_none_or(|bytes| bytes >= BYTEWISE_FROM) || pointers.clone().any(is_on_stack)
        };
        // A short move reads all before it writes. A long one is `nvptx-legalize`'s.
        if width < 4 || !(has_room(function) || is_costly()) || (!is_short && call.calls("llvm.memmove")) {
            continue;
        }
        super::TUNED.rewrote(job, call, || format!("memory is copied or filled {width} bytes at a time"));
        for pointer in pointers.map(|index| call.operand(index)) {
            let object = pointer.strip_constant_offsets(job.module).0.pointed_object();
            if object.is_stack_slot() {
                object.align_to(object.stated_alignment().max(width));
                frees_stack = true;
            }
        }
        Transfer { call, width, builder: Builder::before(call) }.expand(is_short);
        call.erase();
    }
    if frees_stack {
        job.run_function_passes(&[function], "sroa");
    }
}

/// What a call states, or LLVM can tell, or a stack slot can be given.
fn reachable_alignment(call: Inst, index: u32) -> u32 {
    let (module, pointer) = (call.function().module(), call.operand(index));
    let (object, offset) = pointer.strip_constant_offsets(module);
    let arranged = if object.is_stack_slot() { alignment_at(WIDEST, offset) } else { 1 };
    let known = 1 << module.known_low_zeros(pointer).min(WIDEST.ilog2());
    call.argument_alignment(index).max(arranged).max(known).min(WIDEST)
}

#[derive(Clone, Copy)]
struct Transfer<'b> {
    call: Inst<'b>,
    /// Both addresses are multiples of this.
    width: u32,
    builder: &'b Builder,
}

impl<'b> Transfer<'b> {
    fn expand(self, is_short: bool) {
        let length = self.builder.expr(self.call.operand(2));
        let (mut done, stride) = (length.like(0), i64::from(self.width));
        if !is_short {
            done = self.repeat(done, length & -(stride * PIECES_A_TRIP), PIECES_A_TRIP, self.width);
        }
        match length.value.as_int() {
            Some(bytes) if is_short => self.pieces(done, bytes, self.width),
            Some(bytes) => {
                self.pieces(length & -(stride * PIECES_A_TRIP), bytes & (stride * PIECES_A_TRIP - 1), self.width)
            }
            None => _ = self.repeat(self.repeat(done, length & -stride, 1, self.width), length, 1, 1),
        }
    }

    /// A loop over the offsets from `start` to `end`. It gives `end`.
    fn repeat(self, start: Expr<'b>, end: Expr<'b>, pieces: i64, width: u32) -> Expr<'b> {
        let step = |[at]: [Expr<'b>; 1]| {
            self.pieces(at, pieces * i64::from(width), width);
            [at + pieces * i64::from(width)]
        };
        self.builder.repeat_while([start], |[at]| at.ult(end), step);
        end
    }

    /// All loads, then all stores, for `bytes` at an offset that is a multiple of `width`.
    fn pieces(self, start: Expr<'b>, bytes: i64, width: u32) {
        let at = |index, offset: i64| self.builder.expr(self.call.operand(index)).offset(self.index(start + offset));
        let (mut offset, mut read) = (0, Vec::new());
        while offset < bytes {
            let size = width.min(1 << (bytes - offset).ilog2().min(WIDEST.ilog2()));
            let ty = self.piece_type(size);
            let value = if self.call.calls("llvm.memset") {
                self.filling(ty)
            } else {
                at(1, offset).load_with_alignment(ty, size)
            };
            read.push((offset, size, value));
            offset += i64::from(size);
        }
        read.into_iter().for_each(|(offset, size, value)| _ = at(0, offset).store_with_alignment(value, size));
    }

    fn index(self, offset: Expr<'b>) -> Expr<'b> {
        offset.convert_unsigned(self.builder.module().int(64))
    }

    fn piece_type(self, bytes: u32) -> Type<'b> {
        let module = self.builder.module();
        if bytes > 8 { module.int(32).vector(bytes / 4) } else { module.int(8 * bytes) }
    }

    fn filling(self, ty: Type<'b>) -> Expr<'b> {
        let word = self.builder.expr(self.call.operand(1)).convert_unsigned(ty.scalar()) * 0x0101_0101_0101_0101;
        ty.lanes().map_or(word, |lanes| self.builder.aggregate(ty, &vec![word; lanes as usize]))
    }
}

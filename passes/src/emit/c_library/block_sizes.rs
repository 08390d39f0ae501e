//! `realloc`, and the sizes of blocks, which it needs and the driver does not tell.
//!
//! The sizes are kept apart from the blocks, so a block is still the driver's own, and any code may free it. They are
//! in a hash table of lists. A node is used again but never unlinked, so no thread waits for another.

use super::bytes::{copy, generic, is_null, null, size};
use super::heap::{HEAP, free, malloc};
use super::row::{Row, Slot::*, row};
use super::stops::{Place, text};
use crate::emit::checks::address;
use crate::emit::toolkit::branch;
use crate::emit::when;
use crate::llvm::{Builder, Expr, Linkage, Module, Ordering};
use crate::tables::address_spaces::{GENERIC, GLOBAL};

pub const FUNCTIONS: &[Row] = &[row("realloc", &[Pointer, Pointer, Int], resize).on_heap().never_lent()];
pub const REALLOC: &str = FUNCTIONS[0].name;

const TABLE: &str = "__nvptx_block_sizes";
const HASH_BITS: i64 = 12;

/// The fields of a node, each an `i64`. The block is zero in a node that is free.
const NEXT: i64 = 0;
const BLOCK: i64 = 8;
const SIZE: i64 = 16;
const NODE_BYTES: i64 = 24;

fn resize<'b>(builder: &'b Builder, x: &[Expr<'b>]) -> Expr<'b> {
    let (old, bytes) = (generic(x[0]), size(x[1]));
    let new = malloc(bytes.umax(1));
    when(!is_null(old) & !is_null(new), || {
        let node = find(old);
        let place = Place { file: text(builder, "nvptx-passes"), line: builder.i32(0), function: REALLOC };
        place.assert(node.ne(0), "the block was allocated in a unit that calls realloc");
        copy(new, old, bytes.umin(field(node, SIZE).load(node.ty())));
        free(old);
    });
    new
}

/// Makes every use of `malloc` and `free` keep the table, if `realloc` has been given its body.
pub fn record(module: Module) {
    let [Some(allocator), Some(releaser)] = HEAP.map(|(name, _)| module.function(name)) else { return };
    if module.variable(TABLE).is_none() {
        return;
    }
    let [allocate, release] = [allocator, releaser].map(|function| {
        let wrapper = module.add_function(&format!("{}.recorded", function.name()), function.value_type());
        function.replace_uses(wrapper);
        wrapper.add_attribute("nounwind");
        wrapper
    });
    allocate.define(|builder, x| {
        let block = malloc(x[0]);
        builder.return_if(is_null(block), || block);
        let node = claim(block);
        builder.return_if(node.eq(0), || {
            free(block);
            null(block)
        });
        field(node, SIZE).store(x[0]);
        block
    });
    release.define(|builder, x| {
        builder.return_if(is_null(x[0]), || x[0]);
        let node = find(x[0]);
        when(node.ne(0), || _ = exchange(field(node, BLOCK), address(x[0]), builder.i64(0)));
        free(x[0])
    });
}

/// The node for a new block, or zero if the heap has no room for one.
fn claim(block: Expr) -> Expr {
    let (builder, key) = (block.builder, address(block));
    // Code that keeps no table may have freed an earlier block at this address.
    let stale = find(block);
    let take = |node| {
        let place = field(node, BLOCK);
        branch(read(place).eq(0), || [exchange(place, builder.i64(0), key).eq(0)], || [builder.bool(false)])[0]
    };
    let reuse = || [search(block, take)];
    let [node] = builder.branch(stale.eq(0), reuse, || [stale]);
    builder.branch(node.eq(0), || [add_node(block)], || [node])[0]
}

fn add_node(block: Expr) -> Expr {
    let (builder, head) = (block.builder, head_for(block));
    let node = address(malloc(builder.i64(NODE_BYTES)));
    when(node.ne(0), || {
        field(node, BLOCK).store(address(block));
        let is_beaten = |[]: [Expr; 0]| {
            let next = read(head);
            field(node, NEXT).store(next);
            exchange(head, next, node).ne(next)
        };
        builder.repeat_while([], is_beaten, |[]| []);
    });
    node
}

fn find(block: Expr) -> Expr {
    search(block, |node| read(field(node, BLOCK)).eq(address(block)))
}

/// The first node in a block's list that `is_wanted`, or zero.
fn search<'b>(block: Expr<'b>, is_wanted: impl FnOnce(Expr<'b>) -> Expr<'b>) -> Expr<'b> {
    let builder = block.builder;
    let goes_on =
        |[node]: [Expr<'b>; 1]| builder.branch(node.ne(0), || [!is_wanted(node)], || [builder.bool(false)])[0];
    builder.repeat_while([read(head_for(block))], goes_on, |[node]| [read(field(node, NEXT))])[0]
}

fn head_for(block: Expr) -> Expr {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let module = block.builder.module();
    let table = module.variable(TABLE).unwrap_or_else(|| {
        let table = module.add_constant(TABLE, module.int(64).array(1 << HASH_BITS).zero(), GLOBAL);
        table.set_mutable();
        // All the units of a program share one.
        table.set_linkage(Linkage::WeakODR);
        table
    });
    block.builder.expr(table).offset((address(block) * GOLDEN_RATIO as i64).lshr(64 - HASH_BITS) * 8)
}

fn field(node: Expr, offset: i64) -> Expr {
    let module = node.builder.module();
    node.convert(module.pointer(GENERIC)).convert(module.pointer(GLOBAL)).offset(node.builder.i64(offset))
}

fn read(place: Expr) -> Expr {
    place.load(place.builder.module().int(64)).ordered(Ordering::Acquire, "device")
}

/// Gives the old value.
fn exchange<'b>(place: Expr<'b>, expected: Expr, new: Expr) -> Expr<'b> {
    place.builder.insert_fence(Ordering::Release, "device");
    let old = place.relaxed_compare_exchange(expected, new, "device");
    place.builder.insert_fence(Ordering::Acquire, "device");
    old
}

//! OpenCL's work-item functions, barriers and atomics, for a kernel launched as CUDA launches one: with no offset.

use super::Table;
use super::memory::update;
use super::warp::sync_threads;
use crate::emit::fallbacks::Portable;
use crate::emit::toolkit::Call;
use crate::llvm::Expr;
use crate::tables::ptx_words::Atomic::{Add, And, CompareExchange, Exchange, Max, Min, Or, Sub, Xor};

const AXES: [&str; 3] = ["x", "y", "z"];
const LOCAL_MEMORY_ONLY: i64 = 1;
const WORK_GROUP_SCOPE: i64 = 1;

type Quantity = for<'b> fn(&Call<'b>, &str) -> Expr<'b>;

fn register<'b>(c: &Call<'b>, name: &str, axis: &str) -> Expr<'b> {
    c.instruction(format!("read.ptx.sreg.{name}.{axis}"), &[]).convert_unsigned(c.result)
}

const LOCAL_ID: Quantity = |c, axis| register(c, "tid", axis);
const LOCAL_SIZE: Quantity = |c, axis| register(c, "ntid", axis);
const GROUP_ID: Quantity = |c, axis| register(c, "ctaid", axis);
const GROUPS: Quantity = |c, axis| register(c, "nctaid", axis);
const GLOBAL_ID: Quantity = |c, axis| GROUP_ID(c, axis) * LOCAL_SIZE(c, axis) + LOCAL_ID(c, axis);
const GLOBAL_SIZE: Quantity = |c, axis| GROUPS(c, axis) * LOCAL_SIZE(c, axis);

/// The quantity on the axis that the argument names, or `beyond` past the third.
fn on_axis<'b>(c: &Call<'b>, quantity: Quantity, beyond: i64) -> Expr<'b> {
    let beyond = c.builder.expr(c.result.int(beyond));
    match c[0].value.as_int() {
        Some(index) => AXES.get(index as usize).map_or(beyond, |axis| quantity(c, axis)),
        None => AXES.iter().zip(0..).fold(beyond, |rest, (axis, index)| c[0].eq(index).select(quantity(c, axis), rest)),
    }
}

pub fn work_items(t: &mut Table) {
    for (name, quantity, beyond) in [
        ("local_id", LOCAL_ID, 0),
        ("group_id", GROUP_ID, 0),
        ("global_id", GLOBAL_ID, 0),
        ("local_size", LOCAL_SIZE, 1),
        ("enqueued_local_size", LOCAL_SIZE, 1),
        ("num_groups", GROUPS, 1),
        ("global_size", GLOBAL_SIZE, 1),
    ] {
        t.add(format!("unsigned long get_{name}(unsigned)"), move |c| on_axis(c, quantity, beyond));
    }
    for (name, id, size) in [("local", LOCAL_ID, LOCAL_SIZE), ("global", GLOBAL_ID, GLOBAL_SIZE)] {
        t.add(format!("unsigned long get_{name}_linear_id()"), move |c| {
            (id(c, "z") * size(c, "y") + id(c, "y")) * size(c, "x") + id(c, "x")
        });
    }
    t.add("unsigned long get_global_offset(unsigned)", |c| c.i32(0));
    // A launch does not record its dimensions, so this counts up to the last axis that has more than one item.
    t.add("unsigned get_work_dim()", |c| {
        let is_used = |axis| (GROUPS(c, axis) | LOCAL_SIZE(c, axis)).ne(1);
        is_used("z").select(c.i32(3), is_used("y").select(c.i32(2), 1))
    });
}

pub fn barriers(t: &mut Table) {
    t.add("void barrier(unsigned); void work_group_barrier(unsigned)", sync_threads);
    t.add("void work_group_barrier(unsigned, memory_scope)", |c| {
        if c[1].value.as_int() != Some(WORK_GROUP_SCOPE) {
            c.instruction("membar.sys", &[]);
        }
        sync_threads(c)
    });
    t.add("void mem_fence(unsigned); void read_mem_fence(unsigned); void write_mem_fence(unsigned)", |c| {
        c.instruction(if c[0].value.as_int() == Some(LOCAL_MEMORY_ONLY) { "membar.cta" } else { "membar.gl" }, &[])
    });
}

pub fn atomics(t: &mut Table) {
    let integers = &["int", "unsigned", "long", "unsigned long"];
    let both = |rest: &str| format!("T atomic_{rest}; T atom_{rest}");
    for operation in [Add, Sub, Min, Max, And, Or, Xor] {
        let forms = both(&format!("{}(T*, T)", operation.to_string().to_lowercase()));
        t.add_for(integers, forms, move |c| update(c, operation, c[1], "device"));
    }
    t.add_for(&[integers.as_slice(), &["float"]].concat(), both("xchg(T*, T)"), |c| {
        update(c, Exchange, c[1], "device")
    });
    t.add_for(integers, both("cmpxchg(T*, T, T)"), |c| update(c, CompareExchange, c[1], "device"));
    for (name, step) in [("inc", 1), ("dec", -1)] {
        let forms = both(&format!("{name}(T*)"));
        t.add_for(integers, forms, move |c| update(c, Add, c.builder.expr(c.result.int(step)), "device"));
    }
}

//! Atomics, cached loads and address spaces.

use super::Table;
use crate::emit::fallbacks::Portable;
use crate::emit::toolkit::narrow::suffix;
use crate::emit::toolkit::{Call, as_integer};
use crate::llvm::Signedness::{Signed, Unsigned};
use crate::llvm::{Expr, UPDATES_VECTORS, Update};
use crate::tables::address_spaces::{CONSTANT, GENERIC, GLOBAL, LOCAL, SHARED};
use crate::tables::builtins::type_lists::{ATOMIC_INTEGERS, PAIRS, SINGLES};
use crate::tables::ptx_words::Atomic::{self, *};
use crate::target::denormals;

/// The end of an atomic's name, and its scope.
const SCOPES: [(&str, &str); 3] = [("", "device"), ("_block", "block"), ("_system", "")];

/// A relaxed update that returns the old value.
pub(super) fn update<'b>(c: &Call<'b>, operation: Atomic, value: Expr<'b>, scope: &str) -> Expr<'b> {
    let update = match (operation, c.signs[0]) {
        (CompareExchange, _) => return c[0].relaxed_compare_exchange(value, c[2], scope),
        (Exchange, _) => return c[0].relaxed_update(Update::Xchg, as_integer(value), scope),
        (Add, _) if value.ty().scalar().is_real() => Update::FAdd,
        (Add, _) => Update::Add,
        (Sub, _) => Update::Sub,
        (Min, Signed) => Update::Min,
        (Min, Unsigned) => Update::UMin,
        (Max, Signed) => Update::Max,
        (Max, Unsigned) => Update::UMax,
        (Increment, _) => Update::UIncWrap,
        (Decrement, _) => Update::UDecWrap,
        (And, _) => Update::And,
        (Or, _) => Update::Or,
        (Xor, _) => Update::Xor,
    };
    let old = c[0].relaxed_update(update, value, scope);
    old.value.as_inst().into_iter().for_each(denormals::let_atomic_flush);
    old
}

/// LLVM makes a loop of an addition to a pair, even where a card has the instruction.
fn add_to_pair<'b>(c: &Call<'b>) -> Expr<'b> {
    let instruction = format!("atom.add.noftz.{}", suffix(c.result));
    if !c.has_instruction(&instruction) {
        return if UPDATES_VECTORS { update(c, Add, c[1], "device") } else { add_by_exchange(c) };
    }
    let (address, value) = (c[0].convert(c.module().pointer(GENERIC)), as_integer(c[1]));
    let pointer = if c.module().size_of(address.ty()) == Some(8) { 'l' } else { 'r' };
    let (text, constraints) = (format!("{instruction} $0, [$1], $2;"), format!("=r,{pointer},r,~{{memory}}"));
    c.builder.asm(value.ty(), &text, &constraints, true, &[address, value])
}

fn add_by_exchange<'b>(c: &Call<'b>) -> Expr<'b> {
    let attempt = |[guess, _]: [Expr<'b>; 2]| {
        let old = c[0].relaxed_compare_exchange(guess, as_integer(guess.bitcast(c[1].ty()) + c[1]), "device");
        [old, old.ne(guess)]
    };
    c.builder.repeat_while([c.i32(0), c.bool(true)], |[_, has_failed]| has_failed, attempt)[0]
}

pub fn atomics(t: &mut Table) {
    for (ending, scope) in SCOPES {
        let mut add = |operation: Atomic, types: &[&str]| {
            let operands = if operation == CompareExchange { "T, T" } else { "T" };
            t.add_for(types, format!("T atomic{operation}{ending}(T*, {operands})"), move |c| {
                update(c, operation, c[1], scope)
            });
        };
        for operation in [Add, Sub, Exchange, Min, Max, And, Or, Xor, CompareExchange] {
            add(operation, ATOMIC_INTEGERS);
        }
        add(Add, &["float", "double"]);
        add(Exchange, &["float"]);
        add(Increment, &["unsigned"]);
        add(Decrement, &["unsigned"]);
        if ending.is_empty() {
            add(CompareExchange, &["unsigned short"]);
            add(Add, SINGLES);
        }
    }
    t.add_for(PAIRS, "T atomicAdd(T*, T)", add_to_pair);
    // NVIDIA's C names for the operations in which signedness matters.
    for (prefix, ty) in ["i", "u", "ill", "ull"].into_iter().zip(ATOMIC_INTEGERS) {
        for (operation, (ending, scope)) in [Min, Max].into_iter().flat_map(|it| SCOPES.map(|scope| (it, scope))) {
            t.add_for(&[ty], format!("T __{prefix}Atomic{operation}{ending}(T*, T)"), move |c| {
                update(c, operation, c[1], scope)
            });
        }
    }
}

/// A generic pointer is taken to point into global memory, as the instruction demands.
fn load_read_only<'b>(c: &Call<'b>) -> Expr<'b> {
    let is_generic = c[0].ty().address_space() == Some(GENERIC);
    let address = if is_generic { c[0].convert(c.module().pointer(GLOBAL)) } else { c[0] };
    address.load_invariant(c.result)
}

pub fn accesses(t: &mut Table) {
    let scalars =
        ["char", "signed char", "unsigned char", "short", "unsigned short", "long", "unsigned long", "float", "double"];
    let vectors = "char2 char4 uchar2 uchar4 short2 short4 ushort2 ushort4 int2 int4 uint2 uint4 longlong2 ulonglong2 \
                   float2 float4 double2";
    let loaded = [ATOMIC_INTEGERS, &scalars, SINGLES, PAIRS, &vectors.split(' ').collect::<Vec<_>>()].concat();
    t.add_for(&loaded, "T __ldg(const T*)", load_read_only);
    for (name, space, number) in [
        ("Global", "global", GLOBAL),
        ("Shared", "shared", SHARED),
        ("Constant", "const", CONSTANT),
        ("Local", "local", LOCAL),
    ] {
        t.add(format!("unsigned __is{name}(const void*)"), move |c| {
            c.instruction(format!("isspacep.{space}"), &[c[0].convert(c.module().pointer(GENERIC))])
        });
        t.add(format!("unsigned long __cvta_generic_to_{}(const void*)", name.to_lowercase()), move |c| {
            c[0].convert(c.module().pointer(number)).convert(c.result)
        });
    }
}

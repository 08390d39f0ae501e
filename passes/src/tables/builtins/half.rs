//! `__half`, `__nv_bfloat16` and their pairs.

use super::call::{each_lane, packed, vector};
use super::float::{INTEGERS, ROUNDINGS};
use super::small_float::{self, Bits, is_half, narrow, narrow_exactly, suffix, widen};
use super::{Call, Table};
use crate::llvm::{Binary, Expr, FastMath, FloatPredicate::*};
use std::f64::consts::{LOG2_10, LOG2_E};

pub(super) const SINGLES: &[&str] = &["__half", "__nv_bfloat16"];
pub(super) const PAIRS: &[&str] = &["__half2", "__nv_bfloat162"];

/// `a + b`, `a - b` or `a * b` as the operands of an fma.
fn as_fma<'b>(opcode: Binary, a: Expr<'b>, b: Expr<'b>) -> [Expr<'b>; 3] {
    match opcode {
        Binary::FAdd => [a, a.like(1.0), b],
        Binary::FSub => [b, a.like(-1.0), a],
        _ => [a, b, a.like(-0.0)],
    }
}

fn operate<'b>(c: &Call<'b>, opcode: Binary) -> Expr<'b> {
    if c.flushes() { small_float::pinned_fma(c, as_fma(opcode, c[0], c[1])) } else { c[0].binary(opcode, c[1]) }
}

fn change_sign<'b>(c: &Call<'b>, value: Expr<'b>, negates: bool) -> Expr<'b> {
    let has_instruction = c.supports(if is_half(value.ty()) { "fabs.f16" } else { "fabs.bf16" });
    if !has_instruction || c.flushes() {
        return each_lane([value], |[x]| small_float::change_sign(Bits::of(x), negates));
    }
    // A flag says that this is arithmetic, and not logic on a sign bit.
    value.builder.set_fast_math(FastMath::CONTRACT);
    let changed = if negates { -value } else { value.abs() };
    value.builder.set_fast_math(FastMath::empty());
    changed
}

/// A function of one float, applied to each lane and rounded to nearest.
fn through_float<'b>(c: &Call<'b>, function: impl Fn(Expr<'b>) -> Expr<'b>) -> Expr<'b> {
    each_lane([c[0]], |[x]| narrow(c, function(widen(c, x)), x.ty(), "rn"))
}

/// A subnormal bfloat is a subnormal float, so it must not meet the float functions of a caller that flushes. With its
/// eight bits it needs no more than the approximate instructions.
fn math<'b>(c: &Call<'b>, name: &str, x: Expr<'b>) -> Expr<'b> {
    let standard = || match name {
        // LLVM 18 has no intrinsic for it.
        "tanh" => crate::emit::math::call(name, &[x]),
        _ => x.apply(&format!("llvm.{name}"), &[]),
    };
    let to_base_two = if name.ends_with("10") {
        LOG2_10
    } else if name.ends_with('2') {
        1.0
    } else {
        LOG2_E
    };
    match name {
        _ if is_half(c.result) => standard(),
        "exp" | "exp2" | "exp10" => c.nvvm("ex2.approx", &[x * to_base_two]),
        "log" | "log2" | "log10" => c.nvvm("lg2.approx.f", &[x]) * to_base_two.recip(),
        "ceil" | "floor" if c.flushes() => c.nvvm(format!("{name}.f"), &[x]),
        "sin" | "tanh" if c.flushes() => Bits::of(x).is_tiny().select(x, standard()),
        _ => standard(),
    }
}

pub fn arithmetic(t: &mut Table) {
    for (types, two) in [(SINGLES, ""), (PAIRS, "2")] {
        for (name, opcode) in [("add", Binary::FAdd), ("sub", Binary::FSub), ("mul", Binary::FMul)] {
            t.add_for(types, format!("T __h{name}{two}(T, T)"), move |c| operate(c, opcode));
            t.add_for(types, format!("T __h{name}{two}_rn(T, T)"), move |c| {
                small_float::pinned_fma(c, as_fma(opcode, c[0], c[1]))
            });
            t.add_for(types, format!("T __h{name}{two}_sat(T, T)"), move |c| {
                c.nvvm(format!("fma.rn.sat.{}", suffix(c.result)), &as_fma(opcode, c[0], c[1]))
            });
        }
        t.add_for(types, format!("T __hfma{two}(T, T, T)"), |c| small_float::fma(c, [c[0], c[1], c[2]]));
        for clamp in ["sat", "relu"] {
            t.add_for(types, format!("T __hfma{two}_{clamp}(T, T, T)"), move |c| {
                c.forward(format!("fma.rn.{clamp}.{}", suffix(c.result)))
            });
        }
        t.add_for(types, format!("T __h{two}div(T, T)"), |c| {
            each_lane([c[0], c[1]], |[a, b]| narrow(c, c.nvvm("div.rn.f", &[widen(c, a), widen(c, b)]), a.ty(), "rn"))
        });
        t.add_for(types, format!("T __hneg{two}(T)"), |c| change_sign(c, c[0], true));
        t.add_for(types, format!("T __habs{two}(T)"), |c| change_sign(c, c[0], false));
        for which in ["min", "max"] {
            for (ending, modifier) in [("", ""), ("_nan", ".nan")] {
                t.add_for(types, format!("T __h{which}{two}{ending}(T, T)"), move |c| match c.flushes() {
                    false => c.forward(format!("f{which}{modifier}.{}", suffix(c.result))),
                    true => each_lane([c[0], c[1]], |[a, b]| {
                        small_float::extreme_of_bits(which == "max", !ending.is_empty(), Bits::of(a), Bits::of(b))
                            .number()
                    }),
                });
            }
        }
        for (name, instruction) in [("sqrt", "sqrt.rn.f"), ("rcp", "rcp.rn.f"), ("rsqrt", "rsqrt.approx.f")] {
            t.add_for(types, format!("T h{two}{name}(T)"), move |c| through_float(c, |x| c.nvvm(instruction, &[x])));
        }
        for name in "trunc ceil floor rint exp exp2 exp10 log log2 log10 sin cos tanh".split(' ') {
            t.add_for(types, format!("T h{two}{name}(T)"), move |c| through_float(c, |x| math(c, name, x)));
        }
    }
    // Without these, C++ would convert the operands and call the integer `__hadd`.
    t.add_for(&["_Float16", "__bf16"], "T __hadd(T, T)", |c| operate(c, Binary::FAdd));
    t.add_for(PAIRS, "T __hcmadd(T, T, T)", |c| {
        let [[a, ai], [b, bi], [sum, sum_i]] = [c[0], c[1], c[2]].map(|pair| [pair.part(0), pair.part(1)]);
        let fma = |x, y, z| small_float::fma(c, [x, y, z]);
        vector(&[fma(change_sign(c, ai, true), bi, fma(a, b, sum)), fma(ai, b, fma(a, bi, sum_i))])
    });
}

fn comparable<'b>(c: &Call<'b>, index: usize) -> Expr<'b> {
    if !c.flushes() {
        return c[index];
    }
    // Floats in the same order, of which none is subnormal.
    each_lane([c[index]], |[x]| {
        let bits = Bits::of(x);
        let rank = bits.raw.lt(0).select(-bits.magnitude(), bits.magnitude()).convert(c.module().float());
        bits.is_nan().select(rank.like(f64::NAN), rank)
    })
}

fn one_or_zero<'b>(c: &Call<'b>, test: Expr<'b>) -> Expr<'b> {
    test.select(c[0].like(1.0), 0.0)
}

pub fn comparisons(t: &mut Table) {
    let relations =
        [("eq", OEQ, UEQ), ("ne", ONE, UNE), ("lt", OLT, ULT), ("le", OLE, ULE), ("gt", OGT, UGT), ("ge", OGE, UGE)];
    for (name, ordered, unordered) in relations {
        for (u, predicate) in [("", ordered), ("u", unordered)] {
            let mut add = |types, text: String, finish: for<'b> fn(&Call<'b>, Expr<'b>) -> Expr<'b>| {
                t.add_for(types, text, move |c| finish(c, comparable(c, 0).fcmp(predicate, comparable(c, 1))));
            };
            add(SINGLES, format!("bool __h{name}{u}(T, T)"), |_, test| test);
            add(PAIRS, format!("T __h{name}{u}2(T, T)"), one_or_zero);
            add(PAIRS, format!("bool __hb{name}{u}2(T, T)"), |_, test| test.part(0) & test.part(1));
            add(PAIRS, format!("unsigned __h{name}{u}2_mask(T, T)"), |c, test| {
                // Lane by lane: LLVM 19 and older cannot select the extension of a pair's comparison.
                test.part(0).select(c.i32(0xffff), 0) | test.part(1).select(c.i32(-0x10000), 0)
            });
        }
    }
    t.add_for(SINGLES, "bool __hisnan(T)", |c| Bits::of(c[0]).is_nan());
    t.add_for(PAIRS, "T __hisnan2(T)", |c| one_or_zero(c, each_lane([c[0]], |[x]| Bits::of(x).is_nan())));
    t.add_for(SINGLES, "int __hisinf(T)", |c| {
        let bits = Bits::of(c[0]);
        bits.magnitude().eq(bits.infinity).select(bits.raw.lt(0).select(c.i32(-1), 1), 0)
    });
}

/// Rounds the argument once. `source` is its word in the names of LLVM's conversions.
fn from_number<'b>(c: &Call<'b>, source: &str, mode: &str) -> Expr<'b> {
    let convert = |ty| if source.starts_with('u') { c[0].convert_unsigned(ty) } else { c[0].convert(ty) };
    if mode == "rn" && is_half(c.result) {
        return convert(c.result);
    }
    let value = if c[0].ty().int_width() == Some(16) { convert(c.module().int(32)) } else { c[0] };
    narrow_exactly(c, c.result, mode, |mode| c.nvvm(format!("{source}2f.{mode}"), &[value]))
}

/// Saturates, as the instruction does. `target` is the word in LLVM's names for an integer at least as wide.
fn to_integer<'b>(c: &Call<'b>, target: &str, mode: &str) -> Expr<'b> {
    let whole = c.nvvm(format!("f2{target}.{mode}"), &[widen(c, c[0])]);
    match c.result.int_width() {
        Some(bits @ ..32) if target == "ui" => whole.apply("llvm.umin", &[whole.like((1 << bits) - 1)]),
        Some(bits @ ..32) => whole.max(-1 << (bits - 1)).min((1 << (bits - 1)) - 1),
        _ => whole,
    }
}

fn pair_from_floats<'b>(c: &Call<'b>, low: Expr<'b>, high: Expr<'b>) -> Expr<'b> {
    if is_half(c.result) { vector(&[low, high]).convert(c.result) } else { c.nvvm("ff2bf16x2.rn", &[high, low]) }
}

pub fn conversions(t: &mut Table) {
    const SHORTS: [(&str, &str, &str); 2] = [("short", "short", "i"), ("unsigned short", "ushort", "ui")];
    for (one, h) in [("__half", "half"), ("__nv_bfloat16", "bfloat16")] {
        let pair = &format!("{one}2");
        t.add(format!("float __{h}2float({one})"), |c| widen(c, c[0]));
        t.add(format!("{one} __float2{h}(float)"), |c| narrow(c, c[0], c.result, "rn"));
        t.add(format!("{one} __double2{h}(double)"), |c| from_number(c, "d", "rn"));
        t.add(format!("signed char __{h}2char_rz({one})"), |c| to_integer(c, "i", "rz"));
        t.add(format!("unsigned char __{h}2uchar_rz({one})"), |c| to_integer(c, "ui", "rz"));
        for (rounding, mode) in ROUNDINGS {
            t.add(format!("{one} __float2{h}_{rounding}(float)"), move |c| narrow(c, c[0], c.result, mode));
            for (ty, word, short) in SHORTS.into_iter().chain(INTEGERS) {
                t.add(format!("{ty} __{h}2{word}_{rounding}({one})"), move |c| to_integer(c, short, mode));
                t.add(format!("{one} __{word}2{h}_{rounding}({ty})"), move |c| from_number(c, short, mode));
            }
        }
        for (ty, word, _) in SHORTS {
            t.add(format!("{ty} __{h}_as_{word}({one})"), |c| packed(c[0]));
            t.add(format!("{one} __{word}_as_{h}({ty})"), |c| c[0]);
        }

        t.add(format!("float2 __{h}22float2({pair})"), |c| widen(c, c[0]));
        t.add(format!("{pair} __float2{h}2_rn(float)"), |c| pair_from_floats(c, c[0], c[0]));
        t.add(format!("{pair} __floats2{h}2_rn(float, float)"), |c| pair_from_floats(c, c[0], c[1]));
        t.add(format!("{pair} __float22{h}2_rn(float2)"), |c| pair_from_floats(c, c[0].part(0), c[0].part(1)));
        t.add(format!("{pair} __{h}2{h}2({one})"), |c| vector(&[c[0], c[0]]));
        t.add_for(&[one], format!("{pair} __halves2{h}2(T, T); {pair} make_{h}2(T, T)"), |c| vector(&c.arguments));
        t.add(format!("{pair} __lowhigh2highlow({pair})"), |c| vector(&[c[0].part(1), c[0].part(0)]));
        for (side, lane) in [("low", 0), ("high", 1)] {
            t.add(format!("float __{side}2float({pair})"), move |c| widen(c, c[0].part(lane)));
            t.add(format!("{one} __{side}2{h}({pair})"), move |c| c[0].part(lane));
            t.add(format!("{pair} __{side}2{h}2({pair})"), move |c| vector(&[c[0].part(lane); 2]));
            t.add_for(&[pair], format!("T __{side}s2{h}2(T, T)"), move |c| vector(&[c[0].part(lane), c[1].part(lane)]));
        }
    }
}

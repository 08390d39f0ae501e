//! `__half`, `__nv_bfloat16` and their pairs.

use super::Table;
use crate::emit::fallbacks::Portable;
use crate::emit::math;
use crate::emit::toolkit::narrow::{self, is_half, suffix, widen};
use crate::emit::toolkit::{Bits, Call, as_integer, each_lane, vector};
use crate::llvm::{Expr, Extreme, FastMath, FloatPredicate::*, Signedness};
use crate::tables::builtins::ROUNDINGS;
use crate::tables::builtins::type_lists::{CHARS, INTS, Integer, LONG_LONGS, PAIRS, SHORTS, SINGLES};
use crate::tables::math::Math;
use crate::tables::ptx_words::Modifier;
use crate::tables::ptx_words::Rounding::{self, Nearest, TowardZero};
use std::f64::consts::{LOG2_10, LOG2_E};

#[derive(Clone, Copy)]
enum Operator {
    Add,
    Sub,
    Mul,
}

/// The operator as the operands of an fma.
fn as_fma<'b>(operator: Operator, a: Expr<'b>, b: Expr<'b>) -> [Expr<'b>; 3] {
    match operator {
        Operator::Add => [a, a.like(1.0), b],
        Operator::Sub => [b, a.like(-1.0), a],
        Operator::Mul => [a, b, a.like(-0.0)],
    }
}

fn operate<'b>(c: &Call<'b>, operator: Operator) -> Expr<'b> {
    match operator {
        _ if c.flushes() => narrow::pinned_fma(c, as_fma(operator, c[0], c[1])),
        Operator::Add => c[0] + c[1],
        Operator::Sub => c[0] - c[1],
        Operator::Mul => c[0] * c[1],
    }
}

fn negated<'b>(c: &Call<'b>, value: Expr<'b>) -> Expr<'b> {
    change_sign(c, value, |x| -x, Bits::negated)
}

fn change_sign<'b>(
    c: &Call<'b>,
    value: Expr<'b>,
    of_number: fn(Expr<'b>) -> Expr<'b>,
    of_bits: fn(Bits<'b>) -> Bits<'b>,
) -> Expr<'b> {
    let has_instruction = c.supports(if is_half(value.ty()) { "fabs.f16" } else { "fabs.bf16" });
    if !has_instruction || c.flushes() {
        return each_lane([value], |[x]| of_bits(Bits::of(x)).number());
    }
    // A flag says that this is arithmetic, and not logic on a sign bit.
    value.builder.set_fast_math(FastMath::CONTRACT);
    let changed = of_number(value);
    value.builder.set_fast_math(FastMath::empty());
    changed
}

/// A function of one float, applied to each lane and rounded to nearest.
fn through_float<'b>(c: &Call<'b>, function: impl Fn(Expr<'b>) -> Expr<'b>) -> Expr<'b> {
    each_lane([c[0]], |[x]| narrow::round(c, function(widen(c, x)), x.ty(), Nearest))
}

/// A subnormal bfloat is a subnormal float, so it must not meet the float functions of a caller that flushes. With its
/// eight bits it needs no more than the approximate instructions.
fn in_float<'b>(c: &Call<'b>, function: Math, x: Expr<'b>) -> Expr<'b> {
    let standard = || match function {
        // LLVM 18 has no intrinsic for it.
        Math::Tanh => math::call(function, &[x]),
        _ => x.apply(function.row().intrinsic.expect("the row names one"), &[]),
    };
    let power = |log2_of_base: f64| c.instruction("ex2.approx", &[x * log2_of_base]);
    let logarithm = |log2_of_base: f64| c.instruction("lg2.approx.f", &[x]) * log2_of_base.recip();
    match function {
        _ if is_half(c.result) => standard(),
        Math::Exp => power(LOG2_E),
        Math::Exp2 => power(1.0),
        Math::Exp10 => power(LOG2_10),
        Math::Log => logarithm(LOG2_E),
        Math::Log2 => logarithm(1.0),
        Math::Log10 => logarithm(LOG2_10),
        Math::Ceil | Math::Floor if c.flushes() => c.instruction(format!("{}.f", function.row().name), &[x]),
        Math::Sin | Math::Tanh if c.flushes() => Bits::of(x).is_tiny().select(x, standard()),
        _ => standard(),
    }
}

/// Those that have a half and a bfloat form, such as `hsin`.
const FUNCTIONS: [Math; 13] = {
    use Math::*;
    [Trunc, Ceil, Floor, Rint, Exp, Exp2, Exp10, Log, Log2, Log10, Sin, Cos, Tanh]
};

pub fn arithmetic(t: &mut Table) {
    for (types, two) in [(SINGLES, ""), (PAIRS, "2")] {
        for (name, operator) in [("add", Operator::Add), ("sub", Operator::Sub), ("mul", Operator::Mul)] {
            t.add_for(types, format!("T __h{name}{two}(T, T)"), move |c| operate(c, operator));
            t.add_for(types, format!("T __h{name}{two}_rn(T, T)"), move |c| {
                narrow::pinned_fma(c, as_fma(operator, c[0], c[1]))
            });
            t.add_for(types, format!("T __h{name}{two}_sat(T, T)"), move |c| {
                c.instruction(format!("fma.rn.sat.{}", suffix(c.result)), &as_fma(operator, c[0], c[1]))
            });
        }
        t.add_for(types, format!("T __hfma{two}(T, T, T)"), |c| narrow::fma(c, [c[0], c[1], c[2]]));
        for clamp in [Modifier::Sat, Modifier::Relu] {
            t.add_for(types, format!("T __hfma{two}_{clamp}(T, T, T)"), move |c| {
                c.forward(format!("fma.rn.{clamp}.{}", suffix(c.result)))
            });
        }
        t.add_for(types, format!("T __h{two}div(T, T)"), |c| {
            each_lane([c[0], c[1]], |[a, b]| {
                narrow::round(c, c.instruction("div.rn.f", &[widen(c, a), widen(c, b)]), a.ty(), Nearest)
            })
        });
        t.add_for(types, format!("T __hneg{two}(T)"), |c| negated(c, c[0]));
        t.add_for(types, format!("T __habs{two}(T)"), |c| change_sign(c, c[0], Expr::abs, Bits::abs));
        for which in Extreme::BOTH {
            for (ending, modifier, keeps_nan) in [("", "", false), ("_nan", ".nan", true)] {
                t.add_for(types, format!("T __h{which}{two}{ending}(T, T)"), move |c| match c.flushes() {
                    false => c.forward(format!("f{which}{modifier}.{}", suffix(c.result))),
                    true => {
                        each_lane([c[0], c[1]], |[a, b]| Bits::of(a).extreme(which, keeps_nan, Bits::of(b)).number())
                    }
                });
            }
        }
        for (name, instruction) in [("sqrt", "sqrt.rn.f"), ("rcp", "rcp.rn.f"), ("rsqrt", "rsqrt.approx.f")] {
            t.add_for(types, format!("T h{two}{name}(T)"), move |c| {
                through_float(c, |x| c.instruction(instruction, &[x]))
            });
        }
        for function in FUNCTIONS {
            let name = function.row().name;
            t.add_for(types, format!("T h{two}{name}(T)"), move |c| through_float(c, |x| in_float(c, function, x)));
        }
    }
    // Without these, C++ would convert the operands and call the integer `__hadd`.
    t.add_for(&["_Float16", "__bf16"], "T __hadd(T, T)", |c| operate(c, Operator::Add));
    t.add_for(PAIRS, "T __hcmadd(T, T, T)", |c| {
        let [[a, ai], [b, bi], [sum, sum_i]] = [c[0], c[1], c[2]].map(|pair| [pair.part(0), pair.part(1)]);
        let fma = |x, y, z| narrow::fma(c, [x, y, z]);
        vector(&[fma(negated(c, ai), bi, fma(a, b, sum)), fma(ai, b, fma(a, bi, sum_i))])
    });
}

fn comparable<'b>(c: &Call<'b>, index: usize) -> Expr<'b> {
    if !c.flushes() {
        return c[index];
    }
    // Floats in the same order, of which none is subnormal.
    each_lane([c[index]], |[x]| {
        let bits = Bits::of(x);
        let rank = bits.raw.slt(0).select(-bits.magnitude(), bits.magnitude()).convert_signed(c.module().float());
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
        bits.magnitude().eq(bits.infinity).select(bits.raw.slt(0).select(c.i32(-1), 1), 0)
    });
}

/// Rounds the argument once.
fn from_double<'b>(c: &Call<'b>) -> Expr<'b> {
    if is_half(c.result) {
        return c[0].convert(c.result);
    }
    narrow::round_once(c, c.result, Nearest, |mode| c.instruction(format!("d2f.{mode}"), &[c[0]]))
}

fn from_integer<'b>(c: &Call<'b>, source: Integer, mode: Rounding) -> Expr<'b> {
    if mode == Nearest && is_half(c.result) {
        return c[0].convert_as(source.sign, c.result);
    }
    let value = c[0].convert_as(source.sign, c.module().int(source.bits.max(32)));
    narrow::round_once(c, c.result, mode, |mode| c.instruction(format!("{}2f.{mode}", source.llvm_word()), &[value]))
}

/// Saturates, as the instruction does.
fn to_integer<'b>(c: &Call<'b>, target: Integer, mode: Rounding) -> Expr<'b> {
    let whole = c.instruction(format!("f2{}.{mode}", target.llvm_word()), &[widen(c, c[0])]);
    match (target.sign, target.bits) {
        (_, 32..) => whole,
        (Signedness::Unsigned, bits) => whole.umin((1 << bits) - 1),
        (Signedness::Signed, bits) => whole.smax(-1 << (bits - 1)).smin((1 << (bits - 1)) - 1),
    }
}

fn pair_from_floats<'b>(c: &Call<'b>, low: Expr<'b>, high: Expr<'b>) -> Expr<'b> {
    if is_half(c.result) { vector(&[low, high]).convert(c.result) } else { c.instruction("ff2bf16x2.rn", &[high, low]) }
}

pub fn conversions(t: &mut Table) {
    for (one, h) in [("__half", "half"), ("__nv_bfloat16", "bfloat16")] {
        let pair = &format!("{one}2");
        t.add(format!("float __{h}2float({one})"), |c| widen(c, c[0]));
        t.add(format!("{one} __float2{h}(float)"), |c| narrow::round(c, c[0], c.result, Nearest));
        t.add(format!("{one} __double2{h}(double)"), from_double);
        for integer @ Integer { name: ty, word, .. } in CHARS {
            t.add(format!("{ty} __{h}2{word}_rz({one})"), move |c| to_integer(c, integer, TowardZero));
        }
        for (rounding, mode) in ROUNDINGS {
            t.add(format!("{one} __float2{h}_{rounding}(float)"), move |c| narrow::round(c, c[0], c.result, mode));
            for integer @ Integer { name: ty, word, .. } in [SHORTS, INTS, LONG_LONGS].concat() {
                t.add(format!("{ty} __{h}2{word}_{rounding}({one})"), move |c| to_integer(c, integer, mode));
                t.add(format!("{one} __{word}2{h}_{rounding}({ty})"), move |c| from_integer(c, integer, mode));
            }
        }
        for Integer { name: ty, word, .. } in SHORTS {
            t.add(format!("{ty} __{h}_as_{word}({one})"), |c| as_integer(c[0]));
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

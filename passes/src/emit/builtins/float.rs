//! Float and double with a stated rounding, and the fast approximations.

use super::Table;
use crate::emit::fallbacks::Portable;
use crate::emit::math;
use crate::emit::toolkit::{Bits, Call};
use crate::llvm::Expr;
use crate::tables::builtins::ROUNDINGS;
use crate::tables::builtins::type_lists::{INTS, LONG_LONGS};
use crate::tables::math::Math;
use crate::tables::ptx_words::Approximation::{self, Cos, Div, Ex2, Lg2, Sin};
use crate::tables::ptx_words::{Arithmetic, Rounding};
use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

fn operate<'b>(c: &Call<'b>, operation: Arithmetic, mode: Rounding, arguments: &[Expr<'b>]) -> Expr<'b> {
    let ty = if c.result == c.module().float() { format!("{}.f", c.ftz()) } else { ".d".to_owned() };
    c.instruction(format!("{operation}.{mode}{ty}"), arguments)
}

pub fn rounded(t: &mut Table) {
    for (rounding, mode) in ROUNDINGS {
        for (ty, letter, fma) in [("float", "f", "fmaf"), ("double", "d", "fma")] {
            for (operation, parameters) in [
                (Arithmetic::Add, "T, T"),
                (Arithmetic::Mul, "T, T"),
                (Arithmetic::Div, "T, T"),
                (Arithmetic::Rcp, "T"),
                (Arithmetic::Sqrt, "T"),
            ] {
                t.add_for(&[ty], format!("T __{letter}{operation}_{rounding}({parameters})"), move |c| {
                    operate(c, operation, mode, &c.arguments)
                });
            }
            t.add_for(&[ty], format!("T __{letter}sub_{rounding}(T, T)"), move |c| {
                operate(c, Arithmetic::Add, mode, &[c[0], -c[1]])
            });
            t.add_for(&[ty], format!("T __{fma}_{rounding}(T, T, T)"), move |c| {
                operate(c, Arithmetic::Fma, mode, &c.arguments)
            });
        }
        t.add(format!("float __fmaf_ieee_{rounding}(float, float, float)"), move |c| {
            c.forward(format!("fma.{mode}.f"))
        });
    }
    // No float's root lies close enough to a tie for the two roundings in double to matter.
    t.add("float __frsqrt_rn(float)", |c| {
        let root = c.instruction("sqrt.rn.d", &[c[0].convert(c.module().double())]);
        let result = Bits::of(c.instruction("rcp.rn.d", &[root]).convert(c.result));
        result.nan_if(result.is_nan()).number()
    });
}

pub fn conversions(t: &mut Table) {
    for (rounding, mode) in ROUNDINGS {
        for integer in INTS.into_iter().chain(LONG_LONGS) {
            let (ty, word) = (integer.name, integer.word);
            t.add(format!("{ty} __float2{word}_{rounding}(float)"), move |c| {
                c.forward(format!("f2{}.{mode}{}", integer.llvm_word(), c.ftz()))
            });
            t.add(format!("{ty} __double2{word}_{rounding}(double)"), move |c| {
                c.forward(format!("d2{}.{mode}", integer.llvm_word()))
            });
            t.add(format!("float __{word}2float_{rounding}({ty})"), move |c| {
                c.forward(format!("{}2f.{mode}", integer.llvm_word()))
            });
            if mode == Rounding::Nearest || integer.bits == 64 {
                t.add(format!("double __{word}2double_{rounding}({ty})"), move |c| {
                    c.forward(format!("{}2d.{mode}", integer.llvm_word()))
                });
            }
        }
        t.add(format!("float __double2float_{rounding}(double)"), move |c| c.forward(format!("d2f.{mode}{}", c.ftz())));
    }
    t.add("int __float_as_int(float); unsigned __float_as_uint(float); long long __double_as_longlong(double)", |c| {
        c[0]
    });
    t.add("float __int_as_float(int); float __uint_as_float(unsigned); double __longlong_as_double(long long)", |c| {
        c[0]
    });
    t.add("int __double2hiint(double)", |c| c.forward("d2i.hi"));
    t.add("int __double2loint(double)", |c| c.forward("d2i.lo"));
    t.add("double __hiloint2double(int, int)", |c| c.instruction("lohi.i2d", &[c[1], c[0]]));
    t.add("float __saturatef(float)", |c| c.forward(format!("saturate{}.f", c.ftz())));
}

fn approximate<'b>(c: &Call<'b>, operation: Approximation, arguments: &[Expr<'b>]) -> Expr<'b> {
    c.instruction(format!("{operation}.approx{}{}", c.ftz(), if operation == Ex2 { "" } else { ".f" }), arguments)
}

pub fn approximations(t: &mut Table) {
    t.add("float __fdividef(float, float)", |c| approximate(c, Div, &c.arguments));
    t.add("float __expf(float)", |c| approximate(c, Ex2, &[c[0] * LOG2_E]));
    t.add("float __exp10f(float)", |c| approximate(c, Ex2, &[c[0] * LOG2_10]));
    t.add("float __log2f(float)", |c| approximate(c, Lg2, &[c[0]]));
    t.add("float __logf(float)", |c| approximate(c, Lg2, &[c[0]]) * LN_2);
    t.add("float __log10f(float)", |c| approximate(c, Lg2, &[c[0]]) * LOG10_2);
    t.add("float __powf(float, float)", |c| approximate(c, Ex2, &[c[1] * approximate(c, Lg2, &[c[0]])]));
    t.add("float __sinf(float)", |c| approximate(c, Sin, &[c[0]]));
    t.add("float __cosf(float)", |c| approximate(c, Cos, &[c[0]]));
    t.add("float __tanf(float)", |c| approximate(c, Div, &[Sin, Cos].map(|part| approximate(c, part, &[c[0]]))));
    t.add("void __sincosf(float, float*, float*)", |c| {
        c[1].store(approximate(c, Sin, &[c[0]]));
        c[2].store(approximate(c, Cos, &[c[0]]))
    });
    t.add("float __tanhf(float)", |c| match c.has_instruction("tanh.approx.f32") {
        true => c.builder.asm(c.result, "tanh.approx.f32 $0, $1;", "=f,f", false, &[c[0]]),
        false => math::call(Math::Tanh, &[c[0]]),
    });
}

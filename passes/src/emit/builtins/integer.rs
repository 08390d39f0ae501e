//! Bit counts, permutations, products and dot products.

use super::Table;
use crate::emit::fallbacks::Portable;
use crate::emit::toolkit::{as_integer, leading_zeros, trailing_zeros};
use crate::llvm::Extreme;
use crate::llvm::Signedness::{self, Signed, Unsigned};

pub fn bits_and_products(t: &mut Table) {
    t.add("int __popc(unsigned); int __popcll(unsigned long long)", |c| c[0].apply("llvm.ctpop", &[]));
    t.add("int __clz(int); int __clzll(long long)", |c| leading_zeros(c[0]));
    t.add("int __ffs(int); int __ffsll(long long)", |c| c[0].ne(0).select(trailing_zeros(c[0]) + 1, 0));
    t.add("unsigned __brev(unsigned); unsigned long long __brevll(unsigned long long)", |c| {
        c[0].apply("llvm.bitreverse", &[])
    });
    t.add("unsigned __fns(unsigned, unsigned, int)", |c| c.forward("fns"));
    // The instruction would take a selector's fourth bit as a request for the byte's sign.
    t.add("unsigned __byte_perm(unsigned, unsigned, unsigned)", |c| {
        c.instruction("prmt", &[c[0], c[1], c[2] & 0x7777])
    });
    for side in ["l", "r"] {
        t.add(format!("unsigned __funnelshift_{side}(unsigned, unsigned, unsigned)"), move |c| {
            c[1].apply(&format!("llvm.fsh{side}"), &[c[0], c[2]])
        });
        t.add(format!("unsigned __funnelshift_{side}c(unsigned, unsigned, unsigned)"), move |c| {
            c.instruction(format!("fsh{side}.clamp"), &[c[1], c[0], c[2]])
        });
    }
    for (u, word, wide) in [("", "int", "long long"), ("u", "unsigned", "unsigned long long")] {
        t.add_for(&[word], format!("T __{u}mul24(T, T)"), move |c| c.forward(format!("mul24.{u}i")));
        t.add_for(&[word], format!("T __{u}mulhi(T, T)"), move |c| c.forward(format!("mulhi.{u}i")));
        t.add_for(&[wide], format!("T __{u}mul64hi(T, T)"), move |c| c.forward(format!("mulhi.{u}ll")));
        t.add_for(&[word], format!("unsigned __{u}sad(T, T, unsigned)"), move |c| c.forward(format!("sad.{u}i")));
    }
    t.add("int __hadd(int, int)", |c| (c[0] & c[1]) + (c[0] ^ c[1]).ashr(1));
    t.add("int __rhadd(int, int)", |c| (c[0] | c[1]) - (c[0] ^ c[1]).ashr(1));
    t.add("unsigned __uhadd(unsigned, unsigned)", |c| (c[0] & c[1]) + (c[0] ^ c[1]).lshr(1));
    t.add("unsigned __urhadd(unsigned, unsigned)", |c| (c[0] | c[1]) - (c[0] ^ c[1]).lshr(1));
}

/// A C name cannot tell signedness, so each form also has a name of its own, such as `__dp4a_us`.
pub fn dot_products(t: &mut Table) {
    const SIGNS: [(Signedness, &str); 2] = [(Signed, "int"), (Unsigned, "unsigned")];
    for (name, first, high) in
        [("__dp4a", "char4", None), ("__dp2a_lo", "short2", Some(false)), ("__dp2a_hi", "short2", Some(true))]
    {
        for ((a, a_word), (b, b_word)) in SIGNS.into_iter().flat_map(|a| SIGNS.map(|b| (a, b))) {
            let sum = if (a, b) == (Unsigned, Unsigned) { "unsigned" } else { "int" };
            let [(a, a_prefix), (b, b_prefix)] = [a, b].map(|sign| (sign.letter(), sign.prefix()));
            let words = format!("({a_word}, {b_word}, T)");
            let forms =
                format!("T {name}{words}; T {name}({a_prefix}{first}, {b_prefix}char4, T); T {name}_{a}{b}{words}");
            t.add_for(&[sum], forms, move |c| match high {
                None => c.instruction(format!("idp4a.{a}.{b}"), &[as_integer(c[0]), as_integer(c[1]), c[2]]),
                Some(high) => {
                    c.instruction(format!("idp2a.{a}.{b}"), &[as_integer(c[0]), as_integer(c[1]), c.bool(high), c[2]])
                }
            });
        }
    }
}

pub fn extremes(t: &mut Table) {
    for which in Extreme::BOTH {
        for (signed, unsigned) in [("int", "unsigned"), ("long", "unsigned long"), ("long long", "unsigned long long")]
        {
            t.add_for(&[signed], format!("T {which}(T, T)"), move |c| c[0].extreme_as(which, Signed, c[1]));
            let forms = format!("T {which}(T, T); T {which}(T, {signed}); T {which}({signed}, T)");
            t.add_for(&[unsigned], forms, move |c| c[0].extreme_as(which, Unsigned, c[1]));
        }
        let forms = format!(
            "float {which}(float, float); double {which}(double, double); \
             double {which}(float, double); double {which}(double, float)"
        );
        t.add(forms, move |c| c[0].convert(c.result).extreme(which, c[1].convert(c.result)));
    }
}

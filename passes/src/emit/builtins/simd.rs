//! Two halfwords or four bytes in one word. Cards have few of these as instructions, and LLVM would take the word
//! apart, so most work on all lanes at once with the lanes' top bits kept out of the carries.

use super::Table;
use crate::emit::toolkit::as_integer;
use crate::llvm::Expr;
use crate::llvm::Extreme::{self, Max, Min};
use crate::llvm::Signedness::{self, Signed, Unsigned};

#[derive(Clone, Copy)]
struct Lanes {
    count: u32,
    width: i64,
    /// The lowest bit of each lane.
    low: i64,
    /// The highest bit of each lane. Tests give their answers in it.
    top: i64,
}

const HALFWORDS: Lanes = Lanes { count: 2, width: 16, low: 0x0001_0001, top: 0x8000_8000 };
const BYTES: Lanes = Lanes { count: 4, width: 8, low: 0x0101_0101, top: 0x8080_8080 };

#[derive(Clone, Copy)]
enum Relation {
    Equal,
    Unequal,
    Greater(Signedness),
    Less(Signedness),
    AtMost(Signedness),
    AtLeast(Signedness),
}

const RELATIONS: [(&str, Relation); 10] = [
    ("eq", Relation::Equal),
    ("ne", Relation::Unequal),
    ("ges", Relation::AtLeast(Signed)),
    ("geu", Relation::AtLeast(Unsigned)),
    ("gts", Relation::Greater(Signed)),
    ("gtu", Relation::Greater(Unsigned)),
    ("les", Relation::AtMost(Signed)),
    ("leu", Relation::AtMost(Unsigned)),
    ("lts", Relation::Less(Signed)),
    ("ltu", Relation::Less(Unsigned)),
];

impl Lanes {
    fn split(self, word: Expr) -> Expr {
        word.bitcast(word.builder.module().int(self.width as u32).vector(self.count))
    }

    fn add<'b>(self, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        ((a & !self.top) + (b & !self.top)) ^ ((a ^ b) & self.top)
    }

    fn sub<'b>(self, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        ((a | self.top) - (b & !self.top)) ^ ((a ^ !b) & self.top)
    }

    fn halved(self, word: Expr) -> Expr {
        (word & !self.low).lshr(1)
    }

    /// The unsigned mean, rounded down. Its top bit is the carry of the sum.
    fn mean<'b>(self, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        (a & b) + self.halved(a ^ b)
    }

    /// Maps signed lanes to unsigned ones in the same order.
    fn ordered(self, word: Expr, sign: Signedness) -> Expr {
        if sign.is_signed() { word ^ self.top } else { word }
    }

    fn greater<'b>(self, sign: Signedness, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        self.mean(self.ordered(a, sign), !self.ordered(b, sign))
    }

    fn compare<'b>(self, relation: Relation, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        let differ = || (((a ^ b) & !self.top) + !self.top) | (a ^ b);
        match relation {
            Relation::Equal => !differ(),
            Relation::Unequal => differ(),
            Relation::Greater(sign) => self.greater(sign, a, b),
            Relation::Less(sign) => self.greater(sign, b, a),
            Relation::AtMost(sign) => !self.greater(sign, a, b),
            Relation::AtLeast(sign) => !self.greater(sign, b, a),
        }
    }

    fn one_where(self, test: Expr) -> Expr {
        (test & self.top).lshr(self.width - 1)
    }

    fn all_ones_where(self, test: Expr) -> Expr {
        self.one_where(test) * ((1 << self.width) - 1)
    }

    fn choose<'b>(self, test: Expr<'b>, then: Expr<'b>, otherwise: Expr<'b>) -> Expr<'b> {
        otherwise ^ ((then ^ otherwise) & self.all_ones_where(test))
    }

    fn extreme<'b>(self, which: Extreme, sign: Signedness, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        if self.count == 2 {
            return as_integer(self.split(a).extreme_as(which, sign, self.split(b)));
        }
        let a_is_greater = self.greater(sign, a, b);
        self.choose(a_is_greater, which.choose(b, a), which.choose(a, b))
    }

    /// `wrapped`, or the signed limit on the side of `a` where it overflowed.
    fn saturate<'b>(self, a: Expr<'b>, wrapped: Expr<'b>, may_overflow: Expr<'b>) -> Expr<'b> {
        self.choose(may_overflow & (a ^ wrapped), self.one_where(a) + !self.top, wrapped)
    }

    fn sub_saturated<'b>(self, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        self.saturate(a, self.sub(a, b), a ^ b)
    }

    fn abs(self, a: Expr) -> Expr {
        (a ^ self.all_ones_where(a)) + self.one_where(a)
    }

    /// The absolute difference in each lane, or their sum. Every card has the instruction for bytes.
    fn distance<'b>(self, sign: Signedness, summed: bool, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        let (a, b) = (self.ordered(a, sign), self.ordered(b, sign));
        if self.count == 2 {
            let each = self.extreme(Max, Unsigned, a, b) - self.extreme(Min, Unsigned, a, b);
            return if summed { (each & 0xFFFF) + each.lshr(16) } else { each };
        }
        let text = format!("vabsdiff4.u32.u32.u32{} $0, $1, $2, $3;", if summed { ".add" } else { "" });
        a.builder.asm(a.ty(), &text, "=r,r,r,r", false, &[a, b, a.like(0)])
    }
}

pub fn lanes(t: &mut Table) {
    for l in [HALFWORDS, BYTES] {
        let unary = |name: &str| format!("unsigned __v{name}{}(unsigned)", l.count);
        let binary = |name: &str| format!("unsigned __v{name}{}(unsigned, unsigned)", l.count);
        t.add(unary("abs"), move |c| l.abs(c[0]));
        t.add(unary("absss"), move |c| {
            let wrapped = l.abs(c[0]);
            wrapped - l.one_where(wrapped)
        });
        t.add(unary("neg"), move |c| l.sub(c.i32(0), c[0]));
        t.add(unary("negss"), move |c| l.sub_saturated(c.i32(0), c[0]));
        t.add(binary("add"), move |c| l.add(c[0], c[1]));
        t.add(binary("addss"), move |c| l.saturate(c[0], l.add(c[0], c[1]), c[0] ^ !c[1]));
        t.add(binary("addus"), move |c| l.add(c[0], c[1]) | l.all_ones_where(l.mean(c[0], c[1])));
        t.add(binary("sub"), move |c| l.sub(c[0], c[1]));
        t.add(binary("subss"), move |c| l.sub_saturated(c[0], c[1]));
        t.add(binary("subus"), move |c| l.sub(c[0], c[1]) & l.all_ones_where(l.greater(Unsigned, c[0], c[1])));
        t.add(binary("haddu"), move |c| l.mean(c[0], c[1]));
        t.add(binary("avgu"), move |c| (c[0] | c[1]) - l.halved(c[0] ^ c[1]));
        // Halves round away from zero.
        t.add(binary("avgs"), move |c| {
            let biased = l.mean(c[0] ^ l.top, c[1] ^ l.top);
            (biased ^ l.top) + (l.one_where(biased) & (c[0] ^ c[1]))
        });
        for sign in [Signed, Unsigned] {
            let letter = sign.letter();
            t.add(binary(&format!("absdiff{letter}")), move |c| l.distance(sign, false, c[0], c[1]));
            t.add(binary(&format!("sad{letter}")), move |c| l.distance(sign, true, c[0], c[1]));
            for which in Extreme::BOTH {
                t.add(binary(&format!("{which}{letter}")), move |c| l.extreme(which, sign, c[0], c[1]));
            }
        }
        for (name, relation) in RELATIONS {
            t.add(binary(&format!("cmp{name}")), move |c| l.all_ones_where(l.compare(relation, c[0], c[1])));
            t.add(binary(&format!("set{name}")), move |c| l.one_where(l.compare(relation, c[0], c[1])));
        }
    }
}

/// NVIDIA's DPX functions. ptxas fuses these sequences on the cards that can.
pub fn fused_extremes(t: &mut Table) {
    for (sign, is_pair, ty) in [
        (Signed, false, "int"),
        (Unsigned, false, "unsigned"),
        (Signed, true, "unsigned"),
        (Unsigned, true, "unsigned"),
    ] {
        let kind = format!("{}{}", sign.letter(), if is_pair { "16x2" } else { "32" });
        for which in Extreme::BOTH {
            let mut add = |name: String, parameters: &str, relu: bool, adds: bool| {
                t.add_for(&[ty], format!("T {name}({parameters})"), move |c| {
                    let lanes = |word| if is_pair { HALFWORDS.split(word) } else { word };
                    let first = if adds { lanes(c[0]) + lanes(c[1]) } else { lanes(c[0]) };
                    let rest = c.arguments.iter().skip(1 + usize::from(adds));
                    let best = rest.fold(first, |best, &next| best.extreme_as(which, sign, lanes(next)));
                    if relu { best.smax(0) } else { best }
                });
            };
            add(format!("__vi{which}3_{kind}"), "T, T, T", false, false);
            add(format!("__viadd{which}_{kind}"), "T, T, T", false, true);
            if sign.is_signed() {
                add(format!("__vi{which}_{kind}_relu"), "T, T", true, false);
                add(format!("__vi{which}3_{kind}_relu"), "T, T, T", true, false);
                add(format!("__viadd{which}_{kind}_relu"), "T, T, T", true, true);
            }
            let flags = if is_pair { "bool*, bool*" } else { "bool*" };
            t.add_for(&[ty], format!("T __vib{which}_{kind}(T, T, {flags})"), move |c| {
                let [a, b] = [c[0], c[1]].map(|word| if is_pair { HALFWORDS.split(word) } else { word });
                let best = a.extreme_as(which, sign, b);
                let first_won = best.eq(a);
                let flags = if is_pair { vec![first_won.part(1), first_won.part(0)] } else { vec![first_won] };
                for (flag, place) in flags.into_iter().zip(&c.arguments[2..]) {
                    place.store(flag.convert_unsigned(c.module().int(8)));
                }
                best
            });
        }
    }
}

//! The rules. The first that fits an operation is used.

use super::operation::Operation::{self, Call, Division, ProductOfCalls};
use super::relaxed::REARRANGED;
use super::site::Site;
use super::{approximate, division, exp_log, general_power, open_coded, relaxed, root_power, trig, whole_power};
use crate::llvm::{Expr, FastMath};
use crate::tables::math::Math;
use Bound::{Exact, Needs, Ulp};
use std::fmt;

pub struct Rule {
    pub name: &'static str,
    pub operations: &'static [Operation],
    pub applies: fn(&Site) -> bool,
    pub build: for<'b> fn(&Site, &[Expr<'b>]) -> Expr<'b>,
    pub bound: Bound,
}

/// How far a rule's result may be from the true one.
pub enum Bound {
    /// The correctly rounded result.
    Exact,
    /// Units in the last place, for float and for double.
    Ulp(u8, u8),
    /// Further, so that it needs fast-math flags.
    Needs {
        flags: FastMath,
        /// The operands whose instructions the rule replaces too. They need the same flags.
        absorbed: &'static [u32],
        /// The option that sets the flags.
        option: &'static str,
        gain: &'static str,
    },
}

impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Exact => write!(out, "exact"),
            Ulp(float, double) => write!(out, "within {float} ULP in float, {double} in double"),
            Needs { option, .. } => write!(out, "allowed by {option}"),
        }
    }
}

const POW: Bound = Ulp(4, 2);
const APPROXIMATE: FastMath = FastMath::AFN;

pub const CALLS: &[Rule] = &[
    Rule {
        name: "pow as products",
        operations: &[Call(Math::Pow), Call(Math::Powi)],
        applies: whole_power::plain_applies,
        build: whole_power::plain,
        bound: POW,
    },
    Rule {
        name: "pow from the GPU's approximate log2 and exp2",
        operations: &[Call(Math::Pow)],
        applies: approximate::pow_applies,
        build: approximate::pow,
        bound: Needs {
            flags: APPROXIMATE,
            absorbed: &[],
            option: "-fapprox-func",
            gain: "which takes three instructions",
        },
    },
    Rule {
        name: "pow as compensated products",
        operations: &[Call(Math::Pow)],
        applies: whole_power::compensated_applies,
        build: whole_power::compensated,
        bound: Ulp(2, 2),
    },
    Rule {
        name: "pow as a product with a square root",
        operations: &[Call(Math::Pow)],
        applies: root_power::with_square_root_applies,
        build: root_power::with_square_root,
        bound: POW,
    },
    Rule {
        name: "pow from a refined root or reciprocal",
        operations: &[Call(Math::Pow)],
        applies: root_power::applies,
        build: root_power::build,
        bound: POW,
    },
    Rule {
        name: "pow specialised to its exponent",
        operations: &[Call(Math::Pow)],
        applies: general_power::constant_exponent_applies,
        build: general_power::constant_exponent,
        bound: POW,
    },
    Rule {
        name: "pow of two as exp2",
        operations: &[Call(Math::Pow)],
        applies: general_power::binary_base_applies,
        build: general_power::binary_base,
        bound: POW,
    },
    Rule {
        name: "pow with a logarithm that can be shared and hoisted",
        operations: &[Call(Math::Pow)],
        applies: general_power::applies,
        build: general_power::build,
        bound: POW,
    },
    Rule {
        name: "a multiple of pi as sinpi or cospi",
        operations: &[Call(Math::Sin), Call(Math::Cos)],
        applies: relaxed::turns_applies,
        build: relaxed::turns,
        bound: Needs {
            flags: REARRANGED,
            absorbed: &[0],
            option: "-ffast-math",
            gain: "which needs no slow path for large arguments",
        },
    },
    Rule {
        name: "sin and cos from one range reduction",
        operations: &[Call(Math::Sin), Call(Math::Cos)],
        applies: |site| site.is_precise(),
        build: trig::build,
        bound: Ulp(2, 2),
    },
    Rule {
        name: "exp with no branch for underflow",
        operations: &[Call(Math::Exp)],
        applies: exp_log::exp_applies,
        build: exp_log::exp,
        bound: Ulp(2, 1),
    },
    Rule {
        name: "log with its special cases out of the way",
        operations: &[Call(Math::Log)],
        applies: exp_log::log_applies,
        build: exp_log::log,
        bound: Ulp(1, 1),
    },
    Rule {
        name: "fmod by a power of two from trunc",
        operations: &[Call(Math::Fmod)],
        applies: division::binary_fmod_applies,
        build: division::binary_fmod,
        bound: Exact,
    },
    Rule {
        name: "fmod from one quotient",
        operations: &[Call(Math::Fmod)],
        applies: |_| true,
        build: division::fmod,
        bound: Exact,
    },
    Rule {
        name: "division by a square root as rsqrt",
        operations: &[Division],
        applies: relaxed::rsqrt_applies,
        build: relaxed::rsqrt,
        bound: Needs {
            flags: APPROXIMATE.union(FastMath::ARCP),
            absorbed: &[1],
            option: "-ffast-math",
            gain: "which saves the division",
        },
    },
    Rule {
        name: "a negative half power as products of rsqrt",
        operations: &[ProductOfCalls, Division],
        applies: relaxed::rsqrt_power_applies,
        build: relaxed::rsqrt_power,
        bound: Needs { flags: REARRANGED, absorbed: &[1], option: "-ffast-math", gain: "which saves the division" },
    },
    Rule {
        name: "a product of exponentials as one",
        operations: &[ProductOfCalls],
        applies: relaxed::exp_product_applies,
        build: relaxed::exp_product,
        bound: Needs { flags: FastMath::REASSOC, absorbed: &[0, 1], option: "-ffast-math", gain: "which saves a call" },
    },
];

/// For what `CALLS` leaves, and for the calls that it makes.
pub const APPROXIMATIONS: &[Rule] = &[
    Rule {
        name: "exp from the GPU's approximate exp2",
        operations: &[Call(Math::Exp), Call(Math::Exp2), Call(Math::Exp10)],
        applies: approximate::exp_applies,
        build: approximate::exp,
        bound: Needs {
            flags: APPROXIMATE,
            absorbed: &[],
            option: "-fapprox-func",
            gain: "which takes three instructions",
        },
    },
    Rule {
        name: "an approximate instruction with no scaling for subnormals",
        operations: &[
            Division,
            Call(Math::Exp2),
            Call(Math::Log),
            Call(Math::Log2),
            Call(Math::Log10),
            Call(Math::Rsqrt),
            Call(Math::Sqrt),
        ],
        applies: approximate::unscaled_applies,
        build: approximate::unscaled,
        bound: Needs {
            flags: APPROXIMATE,
            absorbed: &[],
            option: "-fapprox-func",
            gain: "which takes one instruction",
        },
    },
];

pub const DIVISIONS: &[Rule] = &[
    Rule {
        name: "division as a refined rough reciprocal",
        operations: &[Division],
        applies: approximate::double_division_applies,
        build: approximate::double_division,
        bound: Needs {
            flags: APPROXIMATE.union(FastMath::ARCP).union(FastMath::NINF).union(FastMath::NSZ),
            absorbed: &[],
            option: "-ffast-math",
            gain: "which needs no slow path",
        },
    },
    Rule {
        name: "division by a constant as two products",
        operations: &[Division],
        applies: division::by_constant_applies,
        build: division::by_constant,
        bound: Exact,
    },
    Rule {
        name: "division through a shared reciprocal",
        operations: &[Division],
        applies: division::by_reciprocal_applies,
        build: division::by_reciprocal,
        bound: Exact,
    },
    Rule {
        name: "division written out to share a branch",
        operations: &[Division],
        applies: open_coded::division_applies,
        build: open_coded::division,
        bound: Exact,
    },
    Rule {
        name: "sqrt written out to share a branch",
        operations: &[Call(Math::Sqrt)],
        applies: open_coded::square_root_applies,
        build: open_coded::square_root,
        bound: Exact,
    },
];

//! Code with the same result as an intrinsic, for targets that lack its instruction.

mod float;
mod integer;
mod warp;

pub use warp::{combine, shuffle};

use super::toolkit::{Bits, Call, Device};
use crate::llvm::Signedness::{Signed, Unsigned};
use crate::llvm::{Expr, Extreme, Function, StandIn, Type, TypeKind};
use crate::tables::float_formats::{E4M3, E5M2};
use crate::tables::ptx_words::{Modifier, Word};
use crate::target::Target;

/// A call to an intrinsic, whose name says which of its family it is.
struct Intrinsic<'b> {
    call: Call<'b>,
    name: String,
}

impl<'b> std::ops::Deref for Intrinsic<'b> {
    type Target = Call<'b>;
    fn deref(&self) -> &Call<'b> {
        &self.call
    }
}

impl Intrinsic<'_> {
    fn has(&self, modifier: Modifier) -> bool {
        self.name.split('.').any(|part| Modifier::parse(part) == Some(modifier))
    }

    /// Its word from a set of which each member of the family has one.
    fn word<Set: Word>(&self) -> Set {
        self.name.split('.').find_map(Set::parse).expect("the family's names have one")
    }
}

type Expansion = for<'b> fn(&Intrinsic<'b>) -> Expr<'b>;

/// An intrinsic that the target lacks, and the code for it.
pub struct Replacement {
    name: String,
    expand: Expansion,
}

impl Replacement {
    /// `None` too for a type that no card has a register for, which `nvptx-verify-sm` refuses.
    pub fn of(intrinsic: Function, target: Target) -> Option<Replacement> {
        let is_held = |ty: Type| !ty.is_scalable() && ty.scalar().kind() != TypeKind::LongDouble;
        let fits = || !intrinsic.is_mistyped_intrinsic() && intrinsic.value_type().subtypes().into_iter().all(is_held);
        Replacement::named(intrinsic.name(), target).filter(|_| fits())
    }

    fn named(name: String, target: Target) -> Option<Replacement> {
        find(&name, target).map(|expand| Replacement { name, expand })
    }

    pub fn build<'b>(&self, device: Device<'b>, arguments: Vec<Expr<'b>>, result: Type<'b>) -> Expr<'b> {
        let intrinsic =
            Intrinsic { call: Call { device, arguments, signs: Vec::new(), result }, name: self.name.clone() };
        intrinsic.as_result((self.expand)(&intrinsic))
    }
}

/// Instructions on any card. A fallback may itself ask for one that needs a fallback.
pub trait Portable<'b> {
    /// `llvm.nvvm.NAME`, or its fallback.
    fn instruction(&self, name: impl AsRef<str>, arguments: &[Expr<'b>]) -> Expr<'b>;
    /// The same on this call's own arguments.
    fn forward(&self, name: impl AsRef<str>) -> Expr<'b>;
}

impl<'b> Portable<'b> for Call<'b> {
    fn instruction(&self, name: impl AsRef<str>, arguments: &[Expr<'b>]) -> Expr<'b> {
        let (module, base) = (self.module(), format!("llvm.nvvm.{}", name.as_ref()));
        let (full_name, result) = match module.intrinsic(&base, arguments.first().map(|it| it.ty()).as_slice()) {
            Some(intrinsic) => (intrinsic.name(), intrinsic.value_type().result()),
            None if StandIn::of(&base).is_some_and(|it| it.returns_nothing) => (base, module.void()),
            // Those that have both a stand-in and a fallback work on words.
            None => (format!("{base}.i32"), module.int(32)),
        };
        match self.target.and_then(|target| Replacement::named(full_name, target)) {
            Some(replacement) => replacement.build(self.device, arguments.to_vec(), result),
            None => self.builder.nvvm(name.as_ref(), arguments),
        }
    }

    fn forward(&self, name: impl AsRef<str>) -> Expr<'b> {
        self.instruction(name, &self.arguments)
    }
}

struct Fallback {
    /// How the intrinsics' names start, after `llvm.nvvm.`.
    families: &'static [&'static str],
    /// The target must have one of these, if any are listed.
    builds_on: &'static [&'static str],
    expand: Expansion,
}

const fn row(families: &'static [&'static str], builds_on: &'static [&'static str], expand: Expansion) -> Fallback {
    Fallback { families, builds_on, expand }
}

const SHUFFLE: &str = "shfl.idx.i32";
const SYNC_SHUFFLE: &str = "shfl.sync.idx.i32";
const FLOAT_FMA: &[&str] = &["fma.rm.f"];

/// The first row whose family matches decides.
const FALLBACKS: &[Fallback] = &[
    row(&["idp4a.s.s"], &[], |c| integer::dot_of_bytes(c, Signed, Signed)),
    row(&["idp4a.s.u"], &[], |c| integer::dot_of_bytes(c, Signed, Unsigned)),
    row(&["idp4a.u.s"], &[], |c| integer::dot_of_bytes(c, Unsigned, Signed)),
    row(&["idp4a.u.u"], &[], |c| integer::dot_of_bytes(c, Unsigned, Unsigned)),
    row(&["idp2a.s.s"], &[], |c| integer::dot_of_halfwords(c, Signed, Signed)),
    row(&["idp2a.s.u"], &[], |c| integer::dot_of_halfwords(c, Signed, Unsigned)),
    row(&["idp2a.u.s"], &[], |c| integer::dot_of_halfwords(c, Unsigned, Signed)),
    row(&["idp2a.u.u"], &[], |c| integer::dot_of_halfwords(c, Unsigned, Unsigned)),
    row(&["fshl.clamp.i32"], &[], |c| integer::clamped_funnel_shift(c, "llvm.fshl", c[1])),
    row(&["fshr.clamp.i32"], &[], |c| integer::clamped_funnel_shift(c, "llvm.fshr", c[0])),
    row(&["bmsk"], &[], integer::bit_mask),
    row(&["sext"], &[], |c| integer::extend(c, Signed)),
    row(&["zext"], &[], |c| integer::extend(c, Unsigned)),
    row(&["fns"], &[], integer::nth_set_bit),
    row(&["fma.rn"], FLOAT_FMA, float::fma),
    row(&["fmin"], &[], |c| float::extreme(c, Extreme::Min)),
    row(&["fmax"], &[], |c| float::extreme(c, Extreme::Max)),
    row(&["fabs"], &[], |c| float::change_sign(c, Bits::abs)),
    row(&["neg"], &[], |c| float::change_sign(c, Bits::negated)),
    row(&["f2f16", "f2bf16", "ff2f16x2.rn", "ff2f16x2.rz", "ff2bf16x2.rn", "ff2bf16x2.rz"], &[], float::round),
    row(
        &["ex2.approx.f16", "ex2.approx.v2f16", "ex2.approx.f16x2", "ex2.approx.ftz.bf16", "ex2.approx.ftz.v2bf16"],
        &[],
        float::power_of_two,
    ),
    row(&["f2tf32"], &[], float::to_tensor_float),
    row(&["ff.to.e4m3x2", "f16x2.to.e4m3x2"], &[], |c| float::to_bytes(c, E4M3)),
    row(&["ff.to.e5m2x2", "f16x2.to.e5m2x2"], &[], |c| float::to_bytes(c, E5M2)),
    row(&["e4m3x2.to.f16x2"], &[], |c| float::from_bytes(c, E4M3)),
    row(&["e5m2x2.to.f16x2"], &[], |c| float::from_bytes(c, E5M2)),
    row(&["shfl.sync"], &[SHUFFLE], warp::shuffle_in_lockstep),
    row(&["shfl"], &[SYNC_SHUFFLE], warp::shuffle_active_lanes),
    row(&["vote"], &[SHUFFLE, SYNC_SHUFFLE], warp::vote),
    row(&["activemask"], &[SHUFFLE], warp::active_mask),
    row(&["match.any"], &[SHUFFLE], warp::match_any),
    row(&["match.all"], &[SHUFFLE], warp::match_all),
    row(
        &["redux.sync.add", "redux.sync.and", "redux.sync.or", "redux.sync.xor"],
        &[SHUFFLE, SYNC_SHUFFLE],
        warp::reduce,
    ),
    row(
        &["redux.sync.min", "redux.sync.max", "redux.sync.umin", "redux.sync.umax"],
        &[SHUFFLE, SYNC_SHUFFLE],
        warp::reduce,
    ),
    // Targets without these run a warp in lockstep.
    row(&["bar.warp.sync"], &[], |c| c.instruction("membar.cta", &[])),
    row(&["barrier.cta.sync.count", "barrier.sync.cnt"], &[], |c| c.forward("barrier.cta.sync.aligned.count")),
    row(&["barrier.cta.sync.all", "barrier.sync"], &[], |c| c.forward("barrier.cta.sync.aligned.all")),
    // Until LLVM 21 this one compiles only with a constant.
    row(&["bar.sync"], &[], |c| c.forward("barrier.cta.sync.aligned.all")),
    // A sleep may be as short as nothing.
    row(&["nanosleep"], &[], |c| c[0]),
];

/// The fallback for an intrinsic, by its full name, if the target needs one and can run it.
fn find(name: &str, target: Target) -> Option<Expansion> {
    let supports = |short: &&str| target.supports_intrinsic(&format!("llvm.nvvm.{short}"));
    // LLVM compiles this one everywhere, but rounds twice where there is no instruction.
    if name.starts_with("llvm.fma.") && name.ends_with("bf16") {
        return (!supports(&"fma.rn.bf16") && FLOAT_FMA.iter().any(supports)).then_some(float::plain_fma);
    }
    let short = name.strip_prefix("llvm.nvvm.")?;
    let is_of = |family: &&str| short.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let fallback = FALLBACKS.iter().find(|fallback| fallback.families.iter().any(is_of))?;
    let can_run = || fallback.builds_on.is_empty() || fallback.builds_on.iter().any(supports);
    (!supports(&short) && float::covers(short) && can_run()).then_some(fallback.expand)
}

//! Code with the same result as an intrinsic, for targets that lack its instruction.

mod float;
mod integer;
mod warp;

use super::Call;
use crate::llvm::Expr;
use crate::target::Target;

pub type Expansion = for<'b> fn(&Call<'b>) -> Expr<'b>;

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
    row(&["idp4a", "idp2a"], &[], integer::dot_product),
    row(&["fshl.clamp.i32", "fshr.clamp.i32"], &[], integer::clamped_funnel_shift),
    row(&["bmsk"], &[], integer::bit_mask),
    row(&["sext", "zext"], &[], integer::extend),
    row(&["fns"], &[], integer::nth_set_bit),
    row(&["fma.rn"], FLOAT_FMA, float::fma),
    row(&["fmin", "fmax"], &[], float::extreme),
    row(&["fabs", "neg"], &[], float::change_sign),
    row(&["f2f16", "f2bf16", "ff2f16x2.rn", "ff2f16x2.rz", "ff2bf16x2.rn", "ff2bf16x2.rz"], &[], float::narrow),
    row(
        &["ex2.approx.f16", "ex2.approx.v2f16", "ex2.approx.f16x2", "ex2.approx.ftz.bf16", "ex2.approx.ftz.v2bf16"],
        &[],
        float::power_of_two,
    ),
    row(&["f2tf32"], &[], float::to_tensor_float),
    row(&["ff.to.e4m3x2", "ff.to.e5m2x2", "f16x2.to.e4m3x2", "f16x2.to.e5m2x2"], &[], float::to_bytes),
    row(&["e4m3x2.to.f16x2", "e5m2x2.to.f16x2"], &[], float::from_bytes),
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
    row(&["bar.warp.sync"], &[], |c| c.nvvm("membar.cta", &[])),
    row(&["barrier.cta.sync.count", "barrier.sync.cnt"], &[], |c| c.forward("barrier.cta.sync.aligned.count")),
    row(&["barrier.cta.sync.all", "barrier.sync"], &[], |c| c.forward("barrier.cta.sync.aligned.all")),
    // Until LLVM 21 this one compiles only with a constant.
    row(&["bar.sync"], &[], |c| c.forward("barrier.cta.sync.aligned.all")),
    // A sleep may be as short as nothing.
    row(&["nanosleep"], &[], |c| c[0]),
];

/// The fallback for an intrinsic, by its full name, if the target needs one and can run it.
pub fn find(name: &str, target: Target) -> Option<Expansion> {
    let supports = |short: &&str| target.supports_intrinsic(&format!("llvm.nvvm.{short}"));
    // LLVM compiles this one everywhere, but rounds twice where there is no instruction.
    if name.starts_with("llvm.fma.") && name.ends_with("bf16") && !name.contains("nxv") {
        return (!supports(&"fma.rn.bf16") && FLOAT_FMA.iter().any(supports)).then_some(float::plain_fma);
    }
    let short = name.strip_prefix("llvm.nvvm.")?;
    let is_of = |family: &&str| short.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let fallback = FALLBACKS.iter().find(|fallback| fallback.families.iter().any(is_of))?;
    let can_run = || fallback.builds_on.is_empty() || fallback.builds_on.iter().any(supports);
    (!supports(&short) && float::covers(short) && can_run()).then_some(fallback.expand)
}

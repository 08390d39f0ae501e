//! NVVM intrinsics that the passes use and older LLVMs lack or spell differently, and what stands in for each.

use super::{Builder, Expr, Inst, LLVM_VERSION};

/// Before LLVM 22, `cmpxchg` is printed with no scope, which means the device's.
pub const EXCHANGES_KEEP_SCOPE: bool = LLVM_VERSION >= 22;

/// Takes the words of the name after `llvm.nvvm.`, and the arguments.
type Build = for<'b> fn(&'b Builder, &[&str], &[Expr<'b>]) -> Expr<'b>;

pub struct StandIn {
    /// The first LLVM that has the intrinsics.
    since: u32,
    /// How their names start, after `llvm.nvvm.`.
    family: &'static str,
    pub returns_nothing: bool,
    build: Build,
}

const fn value(since: u32, family: &'static str, build: Build) -> StandIn {
    StandIn { since, family, returns_nothing: false, build }
}

const fn effect(since: u32, family: &'static str, build: Build) -> StandIn {
    StandIn { since, family, returns_nothing: true, build }
}

const STAND_INS: &[StandIn] = &[
    value(19, "activemask", |b, _, _| {
        let mask = b.asm(b.module().int(32), "activemask.b32 $0;", "=r", true, &[]);
        Inst(mask.value).add_call_attribute("convergent");
        b.function().add_attribute("convergent");
        mask
    }),
    effect(19, "nanosleep", |b, _, a| b.asm(b.module().void(), "nanosleep.u32 $0;", "r", true, a)),
    value(20, "idp4a", |b, w, a| on_words(b, &format!("dp4a.{}32.{}32", w[1], w[2]), a)),
    value(20, "idp2a", |b, w, a| {
        let half = if a[2].value.as_int() == Some(0) { "lo" } else { "hi" };
        on_words(b, &format!("dp2a.{half}.{}32.{}32", w[1], w[2]), &[a[0], a[1], a[3]])
    }),
    value(20, "fshl.clamp", |b, _, a| on_words(b, "shf.l.clamp.b32", &[a[1], a[0], a[2]])),
    value(20, "fshr.clamp", |b, _, a| on_words(b, "shf.r.clamp.b32", &[a[1], a[0], a[2]])),
    value(21, "fabs.f16", |_, _, a| a[0].abs()),
    value(21, "fabs.bf16", |_, _, a| a[0].abs()),
    effect(21, "barrier.cta.sync.aligned.all", |b, _, a| nvvm(b, "bar.sync", a)),
    effect(21, "barrier.cta.sync.aligned.count", |b, _, a| nvvm(b, "barrier", a)),
    effect(21, "barrier.cta.sync.all", |b, _, a| nvvm(b, "barrier.sync", a)),
    effect(21, "barrier.cta.sync.count", |b, _, a| nvvm(b, "barrier.sync.cnt", a)),
    value(22, "barrier.cta.red", |b, w, a| {
        assert!(w[4..] == ["aligned", "all"] && a[0].value.as_int() == Some(0));
        let result = nvvm(b, &format!("barrier0.{}", w[3]), &[a[1].convert_unsigned(b.module().int(32))]);
        if w[3] == "popc" { result } else { result.ne(0) }
    }),
];

fn nvvm<'b>(builder: &'b Builder, name: &str, arguments: &[Expr<'b>]) -> Expr<'b> {
    builder.intrinsic(&format!("llvm.nvvm.{name}"), &[], arguments)
}

fn on_words<'b>(builder: &'b Builder, mnemonic: &str, operands: &[Expr<'b>]) -> Expr<'b> {
    builder.asm(builder.module().int(32), &format!("{mnemonic} $0, $1, $2, $3;"), "=r,r,r,r", false, operands)
}

impl StandIn {
    /// What stands in for an intrinsic, if this LLVM lacks it.
    pub fn of(intrinsic: &str) -> Option<&'static StandIn> {
        let name = intrinsic.strip_prefix("llvm.nvvm.")?;
        let is_of = |family| name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        STAND_INS.iter().find(|row| LLVM_VERSION < row.since && is_of(row.family))
    }

    pub(super) fn build<'b>(&self, builder: &'b Builder, intrinsic: &str, arguments: &[Expr]) -> Expr<'b> {
        let arguments: Vec<_> = arguments.iter().map(|argument| builder.expr(argument.value)).collect();
        (self.build)(builder, &intrinsic.split('.').skip(2).collect::<Vec<_>>(), &arguments)
    }
}

/// This LLVM's name for an intrinsic on floats that later became overloaded.
pub(super) fn spelling(intrinsic: &str) -> &str {
    match intrinsic {
        "llvm.nvvm.ex2.approx" if LLVM_VERSION < 22 => "llvm.nvvm.ex2.approx.f",
        "llvm.nvvm.ex2.approx.ftz" if LLVM_VERSION < 22 => "llvm.nvvm.ex2.approx.ftz.f",
        _ => intrinsic,
    }
}

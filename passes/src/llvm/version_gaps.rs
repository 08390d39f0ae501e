//! What older LLVMs lack, spell differently or get wrong, and what stands in for each such NVVM intrinsic.

use super::{Builder, Expr, Function, Inst, LLVM_VERSION, Module, Type};

/// Before LLVM 22, `cmpxchg` is printed with no scope, which means the device's.
pub const EXCHANGES_KEEP_SCOPE: bool = LLVM_VERSION >= 22;

/// Before LLVM 21 the back end remembers a kernel's annotations from the optimiser's first question. One that is added
/// later counts only if code is generated in another process.
pub const READS_LATE_LAUNCH_PROPERTIES: bool = LLVM_VERSION >= 21;

/// Before LLVM 20 a plugin is not told that a link follows.
pub const NAMES_LTO_PHASES: bool = LLVM_VERSION >= 20;

/// LLVM 18 prints `sub.s16x2`, which PTX does not have.
pub const SUBTRACTS_SHORT_PAIRS: bool = LLVM_VERSION >= 19;
/// LLVM 21 stores a pair of floats as they are, where it was to narrow them to 16 bits first.
pub const NARROWS_PAIRS: bool = LLVM_VERSION != 21;
/// LLVM 18 passes variable arguments as parameters, which its own `va_arg` reads rightly.
pub const PASSES_VARIADICS_IN_A_BUFFER: bool = LLVM_VERSION >= 19;
/// Before LLVM 22 the back end crashes on a call that takes or returns a `<2 x i8>`.
pub const PASSES_BYTE_PAIRS: bool = LLVM_VERSION >= 22;
/// Before LLVM 20 it crashes on a parameter or result such as `<6 x half>` or `<12 x i8>`.
pub const PASSES_UNEVEN_VECTORS: bool = LLVM_VERSION >= 20;
/// LLVM 20 and 21 print `brx.idx` even in a version of PTX that does not have it.
pub const JUMP_TABLES_HEED_PTX: bool = !matches!(LLVM_VERSION, 20 | 21);
/// Whether `atomicrmw` takes a vector.
pub const UPDATES_VECTORS: bool = LLVM_VERSION >= 19;

/// Takes the words of the name after `llvm.nvvm.`, and the arguments.
type Build = for<'b> fn(&'b Builder, &[&str], &[Expr<'b>]) -> Expr<'b>;

pub struct StandIn {
    /// The first LLVM that has the intrinsics, and has them right.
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
    value(19, "rsqrt.approx.ftz.d", |b, _, a| b.asm(a[0].ty(), "rsqrt.approx.ftz.f64 $0, $1;", "=d,d", false, a)),
    value(20, "div.full", |b, w, a| b.asm(a[0].ty(), &format!("{}.f32 $0, $1, $2;", w.join(".")), "=f,f,f", false, a)),
    value(20, "idp4a", |b, w, a| on_words(b, &format!("dp4a.{}32.{}32", w[1], w[2]), a)),
    value(20, "idp2a", |b, w, a| {
        let half = if a[2].value.as_int() == Some(0) { "lo" } else { "hi" };
        on_words(b, &format!("dp2a.{half}.{}32.{}32", w[1], w[2]), &[a[0], a[1], a[3]])
    }),
    value(20, "fshl.clamp", |b, _, a| on_words(b, "shf.l.clamp.b32", &[a[1], a[0], a[2]])),
    value(20, "fshr.clamp", |b, _, a| on_words(b, "shf.r.clamp.b32", &[a[1], a[0], a[2]])),
    value(21, "fabs.f16", |_, _, a| a[0].abs()),
    value(21, "fabs.bf16", |_, _, a| a[0].abs()),
    effect(21, "barrier.cta.sync.aligned.all", |b, _, a| match a[0].value.as_int() {
        Some(0) => b.nvvm("barrier0", &[]),
        _ => b.nvvm("barrier.n", a),
    }),
    effect(21, "barrier.cta.sync.aligned.count", |b, _, a| b.nvvm("barrier", a)),
    effect(21, "barrier.cta.sync.all", |b, _, a| b.nvvm("barrier.sync", a)),
    effect(21, "barrier.cta.sync.count", |b, _, a| b.nvvm("barrier.sync.cnt", a)),
    value(22, "barrier.cta.red.popc.aligned.all", reduce_at_barrier),
    value(22, "barrier.cta.red.and.aligned.all", |b, w, a| reduce_at_barrier(b, w, a).ne(0)),
    value(22, "barrier.cta.red.or.aligned.all", |b, w, a| reduce_at_barrier(b, w, a).ne(0)),
    // libdevice calls this one by a name that only LLVM 22's reader knows.
    value(22, "tanh.approx.f32", |b, _, a| b.asm(a[0].ty(), "tanh.approx.f32 $0, $1;", "=f,f", false, a)),
    // InstCombine turns these into casts that round to nearest.
    value(20, "i2f.rz", |b, w, a| convert(b, w, a, S32, F32)),
    value(20, "ui2f.rz", |b, w, a| convert(b, w, a, U32, F32)),
    value(20, "ll2f.rz", |b, w, a| convert(b, w, a, S64, F32)),
    value(20, "ull2f.rz", |b, w, a| convert(b, w, a, U64, F32)),
    value(20, "ll2d.rz", |b, w, a| convert(b, w, a, S64, F64)),
    value(20, "ull2d.rz", |b, w, a| convert(b, w, a, U64, F64)),
    // It turns these into casts whose result is poison where the instruction saturates.
    value(22, "f2i.rz", |b, w, a| convert(b, w, a, F32, S32)),
    value(22, "f2ui.rz", |b, w, a| convert(b, w, a, F32, U32)),
    value(22, "f2ll.rz", |b, w, a| convert(b, w, a, F32, S64)),
    value(22, "f2ull.rz", |b, w, a| convert(b, w, a, F32, U64)),
    value(22, "d2i.rz", |b, w, a| convert(b, w, a, F64, S32)),
    value(22, "d2ui.rz", |b, w, a| convert(b, w, a, F64, U32)),
    value(22, "d2ll.rz", |b, w, a| convert(b, w, a, F64, S64)),
    value(22, "d2ull.rz", |b, w, a| convert(b, w, a, F64, U64)),
];

fn reduce_at_barrier<'b>(builder: &'b Builder, words: &[&str], arguments: &[Expr<'b>]) -> Expr<'b> {
    assert!(arguments[0].value.as_int() == Some(0));
    builder.nvvm(&format!("barrier0.{}", words[3]), &[arguments[1].convert_unsigned(builder.module().int(32))])
}

/// A type in IR, in PTX and in the constraints of inline assembly.
type Register = (fn(Module) -> Type, &'static str, char);

const F32: Register = (|module| module.float(), "f32", 'f');
const F64: Register = (|module| module.double(), "f64", 'd');
const S32: Register = (|module| module.int(32), "s32", 'r');
const U32: Register = (|module| module.int(32), "u32", 'r');
const S64: Register = (|module| module.int(64), "s64", 'l');
const U64: Register = (|module| module.int(64), "u64", 'l');

/// A conversion towards zero, such as `f2ui.rz` or `f2ui.rz.ftz`.
fn convert<'b>(builder: &'b Builder, words: &[&str], arguments: &[Expr<'b>], from: Register, to: Register) -> Expr<'b> {
    let ((_, from, input), (result, to, output)) = (from, to);
    let result = result(builder.module());
    let (whole, flush) = (if result.is_real() { "" } else { "i" }, if words.contains(&"ftz") { ".ftz" } else { "" });
    let text = format!("cvt.rz{whole}{flush}.{to}.{from} $0, $1;");
    builder.asm(result, &text, &format!("={output},{input}"), false, arguments)
}

fn on_words<'b>(builder: &'b Builder, mnemonic: &str, operands: &[Expr<'b>]) -> Expr<'b> {
    builder.asm(builder.module().int(32), &format!("{mnemonic} $0, $1, $2, $3;"), "=r,r,r,r", false, operands)
}

impl StandIn {
    /// What stands in for an intrinsic, if this LLVM needs something to.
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

impl Function<'_> {
    /// Whether this is an intrinsic with a stand-in that fits its type.
    pub fn needs_stand_in(self) -> bool {
        let float = self.module().float();
        let is_libdevices =
            || self.name() == "llvm.nvvm.tanh.approx.f32" && self.value_type() == float.function(&[float]);
        let fits = || if self.is_intrinsic() { !self.is_mistyped_intrinsic() } else { is_libdevices() };
        self.is_declaration() && StandIn::of(&self.name()).is_some() && fits()
    }
}

/// This LLVM's name for an intrinsic on floats that later became overloaded, or one that is the same instruction.
pub(super) fn spelling(intrinsic: &str) -> &str {
    match intrinsic {
        "llvm.nvvm.ex2.approx" if LLVM_VERSION < 22 => "llvm.nvvm.ex2.approx.f",
        "llvm.nvvm.ex2.approx.ftz" if LLVM_VERSION < 22 => "llvm.nvvm.ex2.approx.ftz.f",
        "llvm.maximumnum" if LLVM_VERSION < 20 => "llvm.maxnum",
        "llvm.minimumnum" if LLVM_VERSION < 20 => "llvm.minnum",
        _ => intrinsic,
    }
}

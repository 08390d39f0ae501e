//! Arithmetic that reads like arithmetic: `(x * x + 1.0).sqrt()` inserts three instructions.
//!
//! Operators take their meaning from the type. `/`, `lt` and its kin, `min` and `max` are for floating point alone; on
//! integers the name says how the top bit is read, as in `sdiv`, `ult` and `smax`. Floating-point comparisons are false
//! for NaN, except `ne`.

use super::sys::{core::*, prelude::*};
use super::{Binary, Builder, Cast, Extreme, FloatPredicate, IntPredicate, Signedness, Type, TypeKind, UNNAMED, Value};

// SAFETY: each wrapper asserts the types that its instruction takes, so LLVM neither folds nor builds an invalid one.
unsafe extern "C" {
    fn np_is_valid_cast(cast: Cast, from: LLVMTypeRef, to: LLVMTypeRef) -> bool;
}

#[derive(Clone, Copy)]
pub struct Expr<'b> {
    pub builder: &'b Builder,
    pub value: Value<'b>,
}

/// An expression, or a Rust number that takes the type of the other operand.
pub trait Operand: Copy {
    fn with_type(self, ty: Type) -> Value;
}

/// An operand that is no Rust integer, so that `n.lt(0)` does not compile.
pub trait RealOperand: Operand {}

impl RealOperand for Expr<'_> {}

impl RealOperand for f64 {}

impl Operand for Expr<'_> {
    fn with_type(self, ty: Type) -> Value {
        assert!(self.ty() == ty, "expected a {ty}, found a {}", self.ty());
        Value::wrap(self.value.raw())
    }
}

impl Operand for f64 {
    fn with_type(self, ty: Type) -> Value {
        ty.real(self)
    }
}

impl Operand for i64 {
    fn with_type(self, ty: Type) -> Value {
        ty.int(self)
    }
}

impl<'b> From<Expr<'b>> for Value<'b> {
    fn from(expr: Expr<'b>) -> Value<'b> {
        expr.value
    }
}

impl<'b> Expr<'b> {
    pub fn ty(self) -> Type<'b> {
        self.value.ty()
    }

    fn is_real(self) -> bool {
        self.ty().scalar().is_real()
    }

    fn is_integer(self) -> bool {
        self.ty().scalar().int_width().is_some()
    }

    fn is_pointer(self) -> bool {
        self.ty().scalar().address_space().is_some()
    }

    /// An operand as an expression of this one's type.
    pub fn like(self, operand: impl Operand) -> Expr<'b> {
        self.builder.expr(operand.with_type(self.ty()))
    }

    pub fn binary(self, opcode: Binary, other: impl Operand) -> Expr<'b> {
        assert!(
            if opcode.is_for_reals() { self.is_real() } else { self.is_integer() },
            "{opcode:?} on a {}",
            self.ty()
        );
        let other = other.with_type(self.ty());
        self.builder.built(unsafe { LLVMBuildBinOp(self.builder.raw(), opcode.raw(), self.value.0, other.0, UNNAMED) })
    }

    pub fn icmp(self, predicate: IntPredicate, other: impl Operand) -> Expr<'b> {
        assert!(self.is_integer() || self.is_pointer());
        let other = other.with_type(self.ty());
        self.builder
            .built(unsafe { LLVMBuildICmp(self.builder.raw(), predicate.into(), self.value.0, other.0, UNNAMED) })
    }

    pub fn fcmp(self, predicate: FloatPredicate, other: impl Operand) -> Expr<'b> {
        assert!(self.is_real());
        let other = other.with_type(self.ty());
        self.builder
            .built(unsafe { LLVMBuildFCmp(self.builder.raw(), predicate.into(), self.value.0, other.0, UNNAMED) })
    }

    pub fn eq(self, other: impl Operand) -> Expr<'b> {
        if self.is_real() { self.fcmp(FloatPredicate::OEQ, other) } else { self.icmp(IntPredicate::EQ, other) }
    }

    pub fn ne(self, other: impl Operand) -> Expr<'b> {
        if self.is_real() { self.fcmp(FloatPredicate::UNE, other) } else { self.icmp(IntPredicate::NE, other) }
    }

    pub fn shift_right(self, sign: Signedness, count: impl Operand) -> Expr<'b> {
        if sign.is_signed() { self.ashr(count) } else { self.lshr(count) }
    }

    pub fn is_nan(self) -> Expr<'b> {
        self.fcmp(FloatPredicate::UNO, 0.0)
    }

    /// `if self { then } else { otherwise }` with no branch.
    pub fn select(self, then: Expr, otherwise: impl Operand) -> Expr<'b> {
        assert!(
            self.ty().scalar().int_width() == Some(1)
                && self.ty().lanes().is_none_or(|it| Some(it) == then.ty().lanes())
        );
        let (raw, otherwise) = (self.builder.raw(), otherwise.with_type(then.ty()));
        self.builder.built(unsafe { LLVMBuildSelect(raw, self.value.0, then.value.0, otherwise.0, UNNAMED) })
    }

    pub fn cast(self, opcode: Cast, to: Type) -> Expr<'b> {
        if self.ty() == to {
            return self;
        }
        assert!(unsafe { np_is_valid_cast(opcode, self.ty().0, to.0) }, "no {opcode:?} from {} to {to}", self.ty());
        self.builder.built(unsafe { LLVMBuildCast(self.builder.raw(), opcode.raw(), self.value.0, to.0, UNNAMED) })
    }

    /// The same bits as another type.
    pub fn bitcast(self, to: Type) -> Expr<'b> {
        self.cast(Cast::BitCast, to)
    }

    /// A conversion in which no sign matters: between floating-point types, to or from a pointer, or to an integer that
    /// is no wider.
    pub fn convert(self, to: Type) -> Expr<'b> {
        let needs_sign = match (self.ty().scalar().int_width(), to.scalar().int_width()) {
            (Some(from), Some(to)) => from < to,
            (Some(_), None) => to.scalar().is_real(),
            (None, Some(_)) => self.is_real(),
            (None, None) => false,
        };
        assert!(!needs_sign, "the conversion from {} to {to} needs a signedness", self.ty());
        self.convert_unsigned(to)
    }

    pub fn convert_signed(self, to: Type) -> Expr<'b> {
        self.convert_as(Signedness::Signed, to)
    }

    pub fn convert_unsigned(self, to: Type) -> Expr<'b> {
        self.convert_as(Signedness::Unsigned, to)
    }

    /// C's conversion between numbers or between pointers. `sign` is that of any integer on either side.
    pub fn convert_as(self, sign: Signedness, to: Type) -> Expr<'b> {
        let signed = sign.is_signed();
        assert!(converts(self.ty(), to), "a {} does not convert to a {to}", self.ty());
        let opcode = unsafe { LLVMGetCastOpcode(self.value.0, signed.into(), to.0, signed.into()) };
        self.cast(Cast::of(opcode.into()).expect("it is a cast"), to)
    }

    /// Calls an intrinsic that is overloaded on this type, with this as its first argument.
    pub fn apply(self, intrinsic: &str, rest: &[Expr<'b>]) -> Expr<'b> {
        let call = self.builder.intrinsic(intrinsic, &[self.ty()], &[&[self], rest].concat());
        // LLVM's builder folds instructions on constants, but not calls.
        let operands: Vec<_> = call.value.operands().collect();
        let on_constants = call.value.as_inst().filter(|_| operands.iter().all(|operand| operand.is_constant()));
        let Some((inst, folded)) = on_constants.and_then(|inst| Some((inst, inst.fold_with(&operands)?))) else {
            return call;
        };
        inst.erase();
        self.builder.expr(folded)
    }

    /// The floating-point absolute value.
    pub fn abs(self) -> Expr<'b> {
        self.apply("llvm.fabs", &[])
    }

    pub fn sqrt(self) -> Expr<'b> {
        self.apply("llvm.sqrt", &[])
    }

    pub fn copysign(self, sign: impl Operand) -> Expr<'b> {
        self.apply("llvm.copysign", &[self.like(sign)])
    }

    /// `self * factor + addend`, rounded once.
    pub fn fma(self, factor: impl Operand, addend: impl Operand) -> Expr<'b> {
        self.apply("llvm.fma", &[self.like(factor), self.like(addend)])
    }

    /// The smaller or the larger number; a NaN loses to a number.
    pub fn extreme(self, which: Extreme, other: impl RealOperand) -> Expr<'b> {
        assert!(self.is_real(), "the {which} of {} needs a signedness", self.ty());
        self.apply(which.choose("llvm.minnum", "llvm.maxnum"), &[self.like(other)])
    }

    pub fn min(self, other: impl RealOperand) -> Expr<'b> {
        self.extreme(Extreme::Min, other)
    }

    pub fn max(self, other: impl RealOperand) -> Expr<'b> {
        self.extreme(Extreme::Max, other)
    }

    /// The smaller or the larger integer.
    pub fn extreme_as(self, which: Extreme, sign: Signedness, other: impl Operand) -> Expr<'b> {
        assert!(self.is_integer(), "a {} has no signedness", self.ty());
        self.apply(&format!("llvm.{}{which}", sign.letter()), &[self.like(other)])
    }

    /// A lane of a vector, or a member of a struct or an array.
    pub fn part(self, index: u32) -> Expr<'b> {
        assert!(self.ty().part(index).is_some(), "a {} has no part {index}", self.ty());
        let (builder, whole) = (self.builder, self.value.0);
        builder.built(match self.ty().kind() {
            TypeKind::Vector { .. } => unsafe {
                LLVMBuildExtractElement(builder.raw(), whole, builder.i32(index.into()).value.0, UNNAMED)
            },
            _ => unsafe { LLVMBuildExtractValue(builder.raw(), whole, index, UNNAMED) },
        })
    }

    pub fn with_part(self, index: u32, part: Expr) -> Expr<'b> {
        assert!(self.ty().part(index) == Some(part.ty()), "part {index} of a {} is no {}", self.ty(), part.ty());
        let (builder, whole) = (self.builder, self.value.0);
        builder.built(match self.ty().kind() {
            TypeKind::Vector { .. } => unsafe {
                LLVMBuildInsertElement(builder.raw(), whole, part.value.0, builder.i32(index.into()).value.0, UNNAMED)
            },
            _ => unsafe { LLVMBuildInsertValue(builder.raw(), whole, part.value.0, index, UNNAMED) },
        })
    }
}

/// Whether C has a conversion, lane by lane.
fn converts(from: Type, to: Type) -> bool {
    let kinds = [from, to].map(|ty| ty.scalar());
    let all_are = |kind: fn(Type) -> bool| kinds.into_iter().all(|ty| ty.int_width().is_some() || kind(ty));
    from == to
        || from.lanes() == to.lanes() && (all_are(|ty| ty.is_real()) || all_are(|ty| ty.address_space().is_some()))
}

/// Methods that fix all but the last argument of another.
macro_rules! shorthands {
    ($($name:ident($operand:ident) = $general:ident($($fixed:expr),*);)*) => {
        impl<'b> Expr<'b> {$(
            pub fn $name(self, other: impl $operand) -> Expr<'b> {
                self.$general($($fixed,)* other)
            }
        )*}
    };
}

shorthands! {
    lt(RealOperand) = fcmp(FloatPredicate::OLT);
    le(RealOperand) = fcmp(FloatPredicate::OLE);
    gt(RealOperand) = fcmp(FloatPredicate::OGT);
    ge(RealOperand) = fcmp(FloatPredicate::OGE);
    slt(Operand) = icmp(IntPredicate::SLT);
    sle(Operand) = icmp(IntPredicate::SLE);
    sgt(Operand) = icmp(IntPredicate::SGT);
    sge(Operand) = icmp(IntPredicate::SGE);
    ult(Operand) = icmp(IntPredicate::ULT);
    smin(Operand) = extreme_as(Extreme::Min, Signedness::Signed);
    smax(Operand) = extreme_as(Extreme::Max, Signedness::Signed);
    umin(Operand) = extreme_as(Extreme::Min, Signedness::Unsigned);
    umax(Operand) = extreme_as(Extreme::Max, Signedness::Unsigned);
    sdiv(Operand) = binary(Binary::SDiv);
    udiv(Operand) = binary(Binary::UDiv);
    srem(Operand) = binary(Binary::SRem);
    urem(Operand) = binary(Binary::URem);
    ashr(Operand) = binary(Binary::AShr);
    lshr(Operand) = binary(Binary::LShr);
}

/// An operator, what may stand on its right, its two opcodes, and the Rust numbers that may stand on its left.
macro_rules! operators {
    ($($operator:ident $method:ident($operand:ident): $real:ident, $int:ident, $($number:ty)*;)*) => {$(
        impl<'b, Other: $operand> std::ops::$operator<Other> for Expr<'b> {
            type Output = Expr<'b>;
            fn $method(self, other: Other) -> Expr<'b> {
                self.binary(if self.is_real() { Binary::$real } else { Binary::$int }, other)
            }
        }

        $(impl<'b> std::ops::$operator<Expr<'b>> for $number {
            type Output = Expr<'b>;
            fn $method(self, other: Expr<'b>) -> Expr<'b> {
                std::ops::$operator::$method(other.like(self), other)
            }
        })*
    )*};
}

operators! {
    Add add(Operand): FAdd, Add, f64 i64;
    Sub sub(Operand): FSub, Sub, f64 i64;
    Mul mul(Operand): FMul, Mul, f64 i64;
    Div div(RealOperand): FDiv, FDiv, f64;
    BitAnd bitand(Operand): And, And, i64;
    BitOr bitor(Operand): Or, Or, i64;
    BitXor bitxor(Operand): Xor, Xor, i64;
    Shl shl(Operand): Shl, Shl, i64;
}

impl<'b> std::ops::Neg for Expr<'b> {
    type Output = Expr<'b>;
    fn neg(self) -> Expr<'b> {
        if self.is_real() {
            self.builder.built(unsafe { LLVMBuildFNeg(self.builder.raw(), self.value.0, UNNAMED) })
        } else {
            0 - self
        }
    }
}

impl<'b> std::ops::Not for Expr<'b> {
    type Output = Expr<'b>;
    fn not(self) -> Expr<'b> {
        self ^ -1
    }
}

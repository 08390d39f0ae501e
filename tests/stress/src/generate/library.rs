//! Calls of libm, the C library, CUDA's device functions and LLVM's intrinsics.

use super::Writer;
use super::types::{Ty, scalar};

/// A result and parameters, and the names that have them. `T` is the call's own type, and `p` a pointer.
type Row = (&'static str, &'static str);

/// With `f` for a float, and sometimes `__nv_`.
const LIBM: &[Row] = &[
    ("T T", "sin|cos|exp|log|sqrt"),
    ("T T", "tan|exp2|exp10|log2|log10|cbrt|rsqrt|tanh|erf|fabs|floor|rint|round|asin|atan|expm1|log1p|sinpi|logb"),
    ("T T T", "pow"),
    ("T T T", "pow|fmod|fmod|hypot|atan2|fmin|fmax|copysign|fdim|remainder|nextafter"),
    ("T T T T", "fma"),
    ("T T i32", "ldexp|scalbn"),
    ("T T p", "frexp|modf"),
    ("i64 T", "llrint|llround|lrint|lround"),
    ("i32 T", "ilogb"),
    ("void T p p", "sincos"),
];

const OTHERS: &[Row] = &[
    ("i64 p", "strlen"),
    ("i32 p p", "strcmp"),
    ("i32 p p i64", "memcmp|strncmp|bcmp"),
    ("p p p i64", "memcpy|memmove|strncpy"),
    ("p p i32 i64", "memset|memchr"),
    ("p i64", "malloc"),
    ("i128 i128 i128", "__divti3|__udivti3|__modti3|__umodti3|__multi3"),
    ("i32 i32", "abs|__popc|__clz|__ffs|__brev"),
    ("i32 i32 i32", "__mul24|__umulhi|__vadd4|__vabsdiffs2|__hadd"),
    ("i32 i32 i32 i32", "__byte_perm|__funnelshift_l|_Z6__dp4aiii|__sad"),
    ("float float", "__expf|__sinf|__saturatef|__frcp_rn|_Z3sinf|_Z4sqrtf"),
    ("float float float", "__fdividef|__powf|__fadd_rz|_Z3powff"),
    ("void", "__syncthreads|__threadfence|abort"),
];

const REAL_INTRINSICS: &[Row] = &[
    ("T T", "sin|cos|exp|log|sqrt"),
    ("T T", "tan|exp2|exp10|log2|log10|tanh|asin|fabs|floor|rint|round|roundeven|trunc|canonicalize"),
    ("T T T", "pow|pow|pow|atan2|minnum|maximum|minimumnum|copysign"),
    ("T T T T", "fma|fmuladd"),
    ("T T i32", "powi"),
    ("T T I", "ldexp"),
    ("I T", "lround|lrint|fptosi.sat|fptoui.sat"),
];

const INTEGER_INTRINSICS: &[Row] =
    &[("T T", "ctpop|bitreverse"), ("T T T", "smin|umax|sadd.sat|usub.sat|sshl.sat"), ("T T T T", "fshl|fshr")];

impl Writer {
    fn library_call_of(&mut self, shape: &'static str, ty: Ty, name: &str) {
        let typed = |part| match part {
            "T" => ty,
            "I" => Ty { scalar: "i32", ..ty },
            _ => scalar(part),
        };
        if !name.starts_with("llvm.") && self.one_in(40) {
            // Where no load finds it: reading through it is undefined, and only llc's own optimiser would see that.
            let at = self.temporary("getelementptr i8, ptr %data, i64 -8");
            self.line(format!("store volatile ptr @{name}, ptr {at}"));
        }
        let (result, parameters) = shape.split_once(' ').unwrap_or((shape, ""));
        let argument = |(index, part)| match part {
            "p" => self.generic_pointer(),
            _ if index == 1 && self.rng.bool() => self.constant(typed(part)).to_string(),
            _ => self.value(typed(part)).to_string(),
        };
        let arguments: Vec<_> = parameters.split_whitespace().enumerate().map(argument).collect();
        let text = match result {
            "void" => self.call("void", name, &arguments, ""),
            "p" => self.call("ptr", name, &arguments, ""),
            _ => {
                let flags = if typed(result).is_real() { self.fast_math() } else { "" };
                let call = self.call(typed(result), name, &arguments, flags);
                return self.result(typed(result), call);
            }
        };
        self.line(text);
    }

    pub(super) fn library_call(&mut self) {
        // Now and then with another function's type.
        let (table, ty) = (if self.one_in(4) { OTHERS } else { LIBM }, scalar(self.word("float|double")));
        let (shape, names) = self.pick(table);
        let shape = if self.one_in(60) { self.pick(table).0 } else { shape };
        let mut name = self.word(names).to_owned();
        if table == LIBM {
            name = format!("{}{name}{}", self.word("|||__nv_"), if ty.scalar == "float" { "f" } else { "" });
        }
        self.library_call_of(shape, ty, &name);
    }

    pub(super) fn intrinsic_call(&mut self) {
        let ty = if self.one_in(4) { self.integer_type() } else { self.real_type() };
        let (shape, names) = self.pick(if ty.is_real() { REAL_INTRINSICS } else { INTEGER_INTRINSICS });
        let (own, integer) = (ty.suffix(), Ty { scalar: "i32", ..ty }.suffix());
        let overload = match shape {
            "I T" => format!("{integer}.{own}"),
            "T T I" => format!("{own}.{integer}"),
            "T T i32" => format!("{own}.i32"),
            _ => own,
        };
        let name = format!("llvm.{}.{overload}", self.word(names));
        self.library_call_of(shape, ty, &name);
    }
}

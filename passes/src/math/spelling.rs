//! Tells which row of the math table a function stands for.

use super::{Call, function_type};
use crate::llvm::{Function, Inst};
use crate::tables::math::{FUNCTIONS, MathFunction, Precision};
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    C,
    Intrinsic,
    Libdevice,
}

/// A function in the module that stands for a row of the table.
#[derive(Clone, Copy)]
pub struct Callee {
    pub symbol: Function,
    pub function: &'static MathFunction,
    pub precision: Precision,
    pub spelling: Spelling,
}

type Meaning = (&'static MathFunction, Precision, Spelling);

static NAMES: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
    let mut names = HashMap::new();
    for function in FUNCTIONS {
        for precision in Precision::BOTH {
            names.insert(function.c_name(precision), (function, precision, Spelling::C));
            names.entry(function.libdevice_name(precision)).or_insert((function, precision, Spelling::Libdevice));
        }
    }
    names
});

impl Callee {
    /// A function that the module defines is the user's, unless clang's CUDA mode linked it from libdevice.
    pub fn of(symbol: Function) -> Option<Callee> {
        let (function, precision, spelling) = match symbol.intrinsic_name() {
            Some(name) => {
                let function = FUNCTIONS.iter().find(|function| function.intrinsic == Some(&name))?;
                (function, Precision::of(*symbol.value_type().parameters().first()?)?, Spelling::Intrinsic)
            }
            None => *NAMES.get(&symbol.name())?,
        };
        let prelinked = || spelling == Spelling::Libdevice && symbol.is_local() && symbol.has_attribute("alwaysinline");
        (symbol.is_declaration() || prelinked()).then_some(Callee { symbol, function, precision, spelling })
    }

    /// The row of a C name that the module defines for itself, with C's type.
    pub fn redefined_by(symbol: Function) -> Option<(&'static MathFunction, Precision)> {
        let &(function, precision, spelling) = NAMES.get(&symbol.name())?;
        let same_type = symbol.value_type() == function_type(symbol.module(), function, precision);
        (spelling == Spelling::C && !symbol.is_declaration() && same_type).then_some((function, precision))
    }

    /// `None` if the call's types are not the function's. A declaration with no prototype is judged by its calls.
    pub fn call(self, inst: Inst) -> Option<Call> {
        let Callee { symbol, function, precision, spelling } = self;
        let passed: Vec<_> = inst.arguments().iter().map(|argument| argument.ty()).collect();
        let well_typed = inst.ty().function(&passed) == function_type(symbol.module(), function, precision);
        well_typed.then_some(Call { inst, function, precision, spelling })
    }

    pub fn calls(self) -> Vec<Call> {
        self.symbol.calls().into_iter().filter_map(|inst| self.call(inst)).collect()
    }
}

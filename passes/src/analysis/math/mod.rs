//! Math calls in the IR, whatever their spelling.

mod spelling;

pub use spelling::{Spelling, Symbol, is_prelinked};

use crate::emit::math::{function_type, mark_pure};
use crate::llvm::{FastMath, Function, Inst, Module, TypeKind, Value};
use crate::tables::math::{MathFunction, Precision, Supplier};

/// A function in the module that stands for a row of the table on scalar floats or doubles.
#[derive(Clone, Copy)]
pub struct Callee<'m> {
    pub symbol: Function<'m>,
    pub function: &'static MathFunction,
    pub precision: Precision,
    pub spelling: Spelling,
}

/// A well-typed call to a [`Callee`].
#[derive(Clone, Copy)]
pub struct Call<'m> {
    pub inst: Inst<'m>,
    pub function: &'static MathFunction,
    pub precision: Precision,
    pub spelling: Spelling,
}

impl<'m> Symbol<'m> {
    pub fn as_callee(self) -> Option<Callee<'m>> {
        let Symbol { symbol, function, spelling, real } = self;
        let precision = match spelling {
            Spelling::Intrinsic => Precision::of(*symbol.value_type().parameters().first()?)?,
            _ => Precision::BOTH.into_iter().find(|precision| Some(precision.kind()) == real)?,
        };
        function.stays_a_call().then_some(Callee { symbol, function, precision, spelling })
    }
}

impl<'m> Callee<'m> {
    /// Whether it is a declaration that only computes a value, in more than an instruction or two.
    pub fn is_costly_and_pure(self) -> bool {
        let takes_pointer = self.symbol.value_type().parameters().iter().any(|ty| ty.address_space().is_some());
        self.symbol.is_declaration() && self.function.supplier != Supplier::Native && !takes_pointer
    }

    /// Tells LLVM that it may merge and delete calls, and run them ahead of their conditions unless they are slow.
    pub fn mark_pure(self) {
        mark_pure(self.symbol, self.function);
    }

    pub fn of(symbol: Function) -> Option<Callee> {
        Symbol::of(symbol)?.as_callee()
    }

    /// `None` if the call's types are not the function's. A declaration with no prototype is judged by its calls.
    pub fn call(self, inst: Inst) -> Option<Call> {
        let Callee { symbol, function, precision, spelling } = self;
        let passed: Vec<_> = inst.arguments().iter().map(|argument| argument.ty()).collect();
        let well_typed = inst.ty().function(&passed) == function_type(symbol.module(), function, precision);
        well_typed.then_some(Call { inst, function, precision, spelling })
    }

    pub fn calls(self) -> Vec<Call<'m>> {
        self.symbol.calls().into_iter().filter_map(|inst| self.call(inst)).collect()
    }
}

impl<'m> Call<'m> {
    /// The math call that a value is the result of.
    pub fn of(value: Value) -> Option<Call> {
        let inst = value.as_inst()?;
        Callee::of(inst.callee()?)?.call(inst)
    }

    pub fn is_opaque(self) -> bool {
        is_opaque(self.inst)
    }
}

/// Whether the front end asked for an operation to be taken as written.
pub fn is_opaque(inst: Inst) -> bool {
    inst.has_call_attribute("nobuiltin")
        || crate::job::opt_out::covers(inst)
        || ["optnone", "strictfp"].iter().any(|attribute| inst.function().has_attribute(attribute))
}

/// The math functions that a module declares, in its order.
pub fn symbols(module: Module) -> Vec<Symbol> {
    module.functions().filter_map(Symbol::of).collect()
}

/// Those of them that are on scalar floats or doubles.
pub fn callees(module: Module) -> Vec<Callee> {
    module.functions().filter_map(Callee::of).collect()
}

/// Whether a call may use the GPU's approximate instructions, which are for floats.
pub fn may_approximate(call: Inst) -> bool {
    call.ty().kind() == TypeKind::Float && call.fast_math().contains(FastMath::AFN) && !is_opaque(call)
}

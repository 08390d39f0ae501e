//! Calls: to intrinsics, to kernels, through pointers and around in circles.

use super::operations::{NEEDS_LEGALIZE, READ_ONLY, TENSOR_MEMORY, TOO_MANY_PARTS};
use super::{Advice, Survey, UNSUPPORTED};
use crate::analysis::back_end_limits::{self, HiddenDivision};
use crate::analysis::pointers::{self, Space};
use crate::analysis::reflect;
use crate::llvm::{Function, Inst, Module, TypeKind};
use crate::tables::capabilities::{self, Immediate, Requirement, documented};
use crate::tables::symbols::{DRIVER_FUNCTIONS, OTHER_TARGETS};

pub const NO_SUCH_FORM: Advice = Advice {
    problem: "is not supported on any target: llc or ptxas refuses this form",
    help: "use a form that the target has, such as the .sync form of a shuffle or a vote",
};
const FOREIGN: Advice =
    Advice { problem: "is an intrinsic of another processor", help: "keep this code out of what the GPU runs" };
const UNKNOWN: Advice = Advice {
    problem: "is not an intrinsic that this LLVM knows",
    help: "check its name, or use the LLVM that made the module",
};
const BAD_BARRIER: Advice =
    Advice { problem: "is refused by ptxas", help: "use the barriers 0 to 15, each for a multiple of 32 threads" };
const COROUTINE: Advice = Advice {
    problem: "is not supported by the back end: the coroutine has not been lowered",
    help: "run the whole job, `nvptx-passes`, or one of LLVM's default pipelines first",
};
const COLLECTOR: Advice = Advice {
    problem: "is not supported: the back end cannot describe a stack to a garbage collector",
    help: "keep collected objects out of the code that runs on the GPU",
};
const NOT_CALLABLE: Advice = Advice {
    problem: "is not possible: a kernel can only be launched",
    help: "run nvptx-legalize, or move the kernel's body to a device function and call that",
};

/// What is the same for all calls to one function.
#[derive(Clone)]
pub enum Callee {
    Ordinary,
    Kernel,
    Reflect,
    /// The driver supplies it.
    Driver,
    Refused(Advice),
    Nvvm {
        requirement: Requirement,
        immediates: Vec<Immediate>,
        is_barrier: bool,
    },
    Coroutine,
    Division(String, HiddenDivision, u32),
    /// One of LLVM's own intrinsics, by its name without types.
    Generic(String),
}

impl Callee {
    fn of(function: Function) -> Callee {
        if !function.is_declaration() || function.is_kernel() {
            return if function.is_kernel() { Callee::Kernel } else { Callee::Ordinary };
        }
        let name = function.name();
        match (name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next()), function.intrinsic_name()) {
            _ if reflect::FUNCTIONS.contains(&name.as_str()) => Callee::Reflect,
            (None, _) if DRIVER_FUNCTIONS.contains(&name.as_str()) => Callee::Driver,
            (None, _) => Callee::Ordinary,
            (Some(target), _) if OTHER_TARGETS.contains(&target) => Callee::Refused(FOREIGN),
            (_, None) => Callee::Refused(UNKNOWN),
            _ if name == "llvm.gcroot" || name.starts_with("llvm.experimental.gc.") => Callee::Refused(COLLECTOR),
            (Some("nvvm"), _) => Callee::Nvvm {
                requirement: capabilities::intrinsic(&as_measured(&name, function.module())),
                immediates: capabilities::immediates(&name),
                is_barrier: name.starts_with("llvm.nvvm.barrier.cta."),
            },
            (Some("coro"), _) => Callee::Coroutine,
            (_, Some(base)) => match HiddenDivision::of(function) {
                Some((division, width)) => Callee::Division(base, division, width),
                None => Callee::Generic(base),
            },
        }
    }
}

/// The tables are for CUDA's triple, which has no separate samplers. Under OpenCL's, a texture read with one needs what
/// the same read without one needs there.
fn as_measured(intrinsic: &str, module: Module) -> String {
    let unified = |family: &str| {
        let rest = intrinsic.strip_prefix(family).filter(|rest| !rest.starts_with("unified."))?;
        module.is_for_opencl_driver().then(|| format!("{family}unified.{rest}"))
    };
    ["llvm.nvvm.tex.", "llvm.nvvm.tld4."].into_iter().find_map(unified).unwrap_or_else(|| intrinsic.to_owned())
}

impl<'m> Survey<'m> {
    pub(super) fn call(&mut self, call: Inst<'m>) {
        let Some(called) = call.called_value() else { return };
        let signature = call.call_type();
        if !self.types(call, &signature.subtypes()) {
            return;
        }
        let by_value = (0..call.arguments().len() as u32).filter_map(|index| call.indirect_argument(index));
        for large in by_value.filter(|it| !it.is_result && back_end_limits::has_too_many_parts(it.ty)) {
            self.refuse(call, TOO_MANY_PARTS, format!("an argument of type {}", large.ty));
        }
        let Some(function) = called.as_function() else {
            if !self.inline_assembly(call, called) && called.as_global().is_none() {
                self.need(call, documented::FERMI, UNSUPPORTED, || "a call through a function pointer".into());
            }
            return;
        };
        match self.callees.entry(function).or_insert_with(|| Callee::of(function)).clone() {
            Callee::Ordinary if signature.is_variadic() => {
                self.need(call, capabilities::construct("call.variadic"), UNSUPPORTED, || {
                    "a call with variable arguments".into()
                });
            }
            Callee::Ordinary => {}
            Callee::Kernel => {
                self.refuse(call, NOT_CALLABLE, format!("a call to kernel {}", function.demangled_name()))
            }
            Callee::Reflect if call.arguments().first().and_then(|name| name.as_c_string()).is_none() => {
                self.refuse(call, Advice { problem: "", help: reflect::NAME_HELP }, reflect::NAME_IS_NOT_CONSTANT);
            }
            Callee::Reflect => {}
            Callee::Driver => _ = self.need(call, documented::FERMI, UNSUPPORTED, || function.name()),
            Callee::Refused(advice) => self.refuse(call, advice, function.name()),
            Callee::Nvvm { requirement, immediates, is_barrier } => {
                self.need(call, requirement, NO_SUCH_FORM, || function.name());
                self.immediates(call, &immediates, requirement);
                if is_barrier {
                    self.barrier(call, &function.name());
                }
            }
            Callee::Coroutine if call.is_used() || call.ty().kind() == TypeKind::Void => {
                self.refuse(call, COROUTINE, function.name())
            }
            Callee::Division(_, division, width) if division.is_sure_to_stop(call, width) => {
                self.refuse(call, NEEDS_LEGALIZE, function.name())
            }
            Callee::Coroutine => {}
            Callee::Generic(name) | Callee::Division(name, ..) => self.generic_intrinsic(call, &name),
        }
    }

    fn immediates(&mut self, call: Inst<'m>, immediates: &[Immediate], of_any_value: Requirement) {
        for same_argument in immediates.chunk_by(|a, b| a.argument == b.argument) {
            let argument = same_argument[0].argument;
            let Some(operand) = call.operands().nth(argument) else { continue };
            let value =
                operand.as_int().map(|value| if operand.ty().int_width() == Some(1) { value & 1 } else { value });
            let row = [value, None].into_iter().find_map(|value| same_argument.iter().find(|row| row.value == value));
            if let Some(row) = row.filter(|row| row.requirement != of_any_value) {
                let name = call.callee().map(|callee| callee.name()).unwrap_or_default();
                self.need(call, row.requirement, NO_SUCH_FORM, || {
                    format!("{name} with {operand} as argument {}", argument + 1)
                });
            }
        }
    }

    fn generic_intrinsic(&mut self, call: Inst<'m>, name: &str) {
        // A constant power is multiplied out.
        if name == "llvm.powi"
            && call.operand(1).as_int().is_some()
            && call.ty().scalar().kind() != TypeKind::LongDouble
        {
            return;
        }
        if name.starts_with("llvm.mem") && pointers::space_of(call.operand(0)) == Space::Constant {
            return self.refuse(call, READ_ONLY, format!("{name} into constant memory"));
        }
        if name.starts_with("llvm.mem") && call.arguments().into_iter().any(|it| self.is_tensor_address(it)) {
            return self.refuse(call, TENSOR_MEMORY, format!("{name} on tensor memory (address space 6)"));
        }
        let types = || call.arguments().into_iter().map(|argument| argument.ty()).chain([call.ty()]);
        let real = types().find(|ty| ty.scalar().is_real());
        let wide = types().find(|ty| ty.scalar().int_width().is_some_and(|width| width > 64));
        if let Some(wide) = wide {
            self.computation(call, name, &[wide]);
        }
        self.computation(call, name, real.as_slice());
    }

    /// ptxas checks a barrier's number and its count of threads when they are constants.
    fn barrier(&mut self, call: Inst<'m>, name: &str) {
        let constant = |index| call.operands().nth(index)?.as_int();
        if let Some(number) = constant(0).filter(|number| !(0..documented::BARRIERS).contains(number)) {
            self.refuse(call, BAD_BARRIER, format!("barrier number {number}"));
        } else if let Some(threads) =
            constant(1).filter(|threads| name.ends_with(".count") && threads % documented::WARP_THREADS != 0)
        {
            self.refuse(call, BAD_BARRIER, format!("a barrier for {threads} threads"));
        }
    }

    pub(super) fn recursion(&mut self) {
        if self.minds_first_generation {
            let is_call = |reference: &crate::analysis::references::Reference| {
                reference.at.and_then(Inst::callee).is_some_and(|callee| *callee == reference.to)
            };
            for call in
                self.references().closing_cycles(self.module, is_call).into_iter().filter_map(|reference| reference.at)
            {
                self.need(call, documented::FERMI, UNSUPPORTED, || "recursion".into());
            }
        }
    }
}

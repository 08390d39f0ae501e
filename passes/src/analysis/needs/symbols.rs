//! Variables, their initialisers, aliases, constructors and the names of all symbols.

use super::operations::{NO_EXTENDED_PRECISION, is_extended, type_key};
use super::{Advice, Survey, UNSUPPORTED};
use crate::analysis::pointers::Space;
use crate::analysis::references::Reference;
use crate::llvm::{Global, Linkage, Opcode, Type, TypeKind, Value};
use crate::tables::capabilities::{Requirement, construct, documented};
use crate::tables::symbols::{BUILT_IN_VARIABLES, is_reserved};
use std::collections::HashSet;

const BAD_NAME: Advice = Advice {
    problem: "is not valid in PTX",
    help: "run nvptx-legalize, or rename it with letters, digits, '_' and '$', starting with a letter",
};
const NO_THREAD_LOCAL: Advice = Advice {
    problem: "is not supported: PTX has no thread-local storage",
    help: "make it a local variable and pass its address, or index an array by thread",
};
const NO_WEAK_REFERENCE: Advice = Advice {
    problem: "is not supported: PTX has no references that may stay undefined",
    help: "define it, or drop the weak attribute",
};
const SHARED_INITIALISER: Advice = Advice {
    problem: "has an initial value, which shared memory cannot have",
    help: "write undef in place of the value; store the value at the start of the kernel, and then wait at a barrier",
};
const SHARED_ZEROS: Advice = Advice {
    problem: "is initialised to zero, which the back end drops",
    help: "write undef in place of the zero if nothing relies on it; otherwise run nvptx-legalize, which stores the zeros \
           if the variable is internal and kernels reach it only by direct calls to internal functions",
};
const BAD_SPACE: Advice = Advice {
    problem: "is in an address space that cannot hold variables",
    help: "use global (1), shared (3) or constant (4) memory",
};
const BAD_TYPE: Advice =
    Advice { problem: "is not supported by the back end", help: "run nvptx-legalize, or store it as bytes" };
const BAD_INITIALISER: Advice = Advice { problem: "cannot be written in PTX", help: "store the value at run time" };
const NEVER_RUN: Advice = Advice {
    problem: "is not run by the CUDA driver",
    help: "give the variables constant initial values, or call it from a kernel of its own",
};
const BAD_ALIAS: Advice = Advice {
    problem: "is not supported: PTX has only strong aliases of strong device functions",
    help: "run nvptx-legalize, or use the other symbol directly",
};
const NO_BODY: Advice = Advice {
    problem: "is neither compiled nor declared by the back end",
    help: "optimise the module, or make it linkonce_odr",
};

/// The key for a scalar type that PTX may have no name for.
pub fn unusual_type_key(ty: Type) -> Option<String> {
    match ty.kind() {
        TypeKind::Int(1 | 8 | 16 | 32 | 64) => None,
        TypeKind::Int(..8) => Some("i4".into()),
        TypeKind::Int(..64) => Some("i24".into()),
        TypeKind::Int(..128) => Some("i96".into()),
        TypeKind::Int(_) | TypeKind::BFloat | TypeKind::LongDouble => Some(type_key(ty)),
        _ => None,
    }
}

/// LLVM replaces odd characters in a local symbol's name, but nothing else.
fn is_valid_name(symbol: Global, name: &str) -> bool {
    let name = name.trim_start_matches('\u{1}');
    (symbol.is_local() || name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$'))
        && !name.starts_with(|c: char| c.is_ascii_digit())
        && !is_reserved(name, |function| symbol.module().function(function).is_some())
}

fn is_weak(symbol: Global) -> bool {
    !symbol.is_local() && symbol.linkage() != Linkage::External
}

impl<'m> Survey<'m> {
    pub(super) fn symbols(&mut self) {
        for symbol in self.module.symbols() {
            let name = symbol.name();
            if name.starts_with("llvm.") || name.starts_with("nvvm.") {
                self.constructors(symbol, &name);
                continue;
            }
            let is_function = symbol.as_function().is_some();
            if !is_valid_name(symbol, &name) && (!is_function || !symbol.is_declaration() || symbol.is_used()) {
                self.refuse(symbol, BAD_NAME, format!("the name '{name}'"));
            }
            match symbol.linkage() {
                Linkage::ExternalWeak if !BUILT_IN_VARIABLES.contains(&name.as_str()) => {
                    self.refuse_uses(symbol, NO_WEAK_REFERENCE, "the extern_weak symbol");
                }
                Linkage::AvailableExternally if is_function => {
                    self.refuse_uses(symbol, NO_BODY, "the available_externally function")
                }
                _ if symbol.is_per_thread() => self.refuse_uses(symbol, NO_THREAD_LOCAL, "the thread_local variable"),
                _ => {}
            }
        }
        let mut mention_variables = false;
        for variable in self.module.variables().filter(|variable| !variable.name().starts_with("llvm.")) {
            self.variable(variable);
            mention_variables |= self.initialiser(variable);
        }
        if mention_variables {
            let is_between_variables =
                |reference: &Reference| reference.at.is_none() && reference.to.initializer().is_some();
            for Reference { to, .. } in self.references().closing_cycles(self.module, is_between_variables) {
                self.refuse(
                    to,
                    BAD_INITIALISER,
                    format!("the initial value of {}, which leads back to its own address,", to.demangled_name()),
                );
            }
        }
        self.module.aliases().for_each(|alias| self.alias(alias));
        self.module.ifuncs().for_each(|ifunc| self.refuse_uses(ifunc, UNSUPPORTED, "the ifunc"));
    }

    fn refuse_uses(&mut self, symbol: Global<'m>, advice: Advice, title: &str) {
        for at in self.mentions(symbol) {
            self.refuse(at, advice, format!("{title} {}", symbol.demangled_name()));
        }
    }

    fn constructors(&mut self, list: Global<'m>, name: &str) {
        let role = match name {
            // OpenMP's runtime launches them.
            _ if !name.starts_with("llvm.global_") || self.module.flag("openmp").is_some() => return,
            "llvm.global_ctors" => "constructor",
            _ => "destructor",
        };
        let entries = list.initializer().into_iter().flat_map(Value::operands);
        for function in entries.filter_map(|entry| entry.operands().nth(1)?.as_function()) {
            self.refuse(function, NEVER_RUN, format!("the global {role} {}", function.demangled_name()));
        }
    }

    fn variable(&mut self, variable: Global<'m>) {
        let (ty, name) = (variable.value_type(), || variable.demangled_name());
        match Space::of(*variable) {
            Space::Shared
                if variable.initializer().is_some_and(|value| !value.is_undefined())
                    && self.module.size_of(ty) != Some(0) =>
            {
                let is_zero = variable.initializer().is_some_and(Value::is_all_zeros);
                self.refuse(
                    variable,
                    if is_zero { SHARED_ZEROS } else { SHARED_INITIALISER },
                    format!("the shared variable {}", name()),
                );
            }
            Space::Local | Space::Cluster | Space::Parameter | Space::Other => {
                self.refuse(variable, BAD_SPACE, format!("the variable {}", name()))
            }
            _ => {}
        }
        if (self.matters)(documented::MANAGED_MEMORY) && variable.annotation("managed").is_some() {
            self.need(variable, documented::MANAGED_MEMORY, UNSUPPORTED, || format!("the managed variable {}", name()));
        }
        if ty.int_width() == Some(1) && variable.is_declaration() {
            self.refuse(variable, BAD_TYPE, format!("the external i1 variable {}", name()));
        }
        if ty.is_real() && is_extended(ty) {
            self.refuse(variable, NO_EXTENDED_PRECISION, format!("the x86_fp80 variable {}", name()));
        } else if let Some(key) = unusual_type_key(ty) {
            self.need(variable, construct(&format!("variable.{key}")), BAD_TYPE, || {
                format!("the {ty} variable {}", name())
            });
        }
        let is_cast =
            |user: &Value| user.is_constant() && user.operator() == Some(Opcode::AddrSpaceCast) && user.is_used();
        for cast in variable.users().into_iter().filter(is_cast) {
            self.address_cast(*variable, cast);
        }
    }

    /// Returns whether the initialiser holds the address of a variable.
    fn initialiser(&mut self, variable: Global<'m>) -> bool {
        let Some(whole) = variable.initializer() else { return false };
        let module = self.module;
        let pointer_bytes = module.size_of(module.pointer(0)).unwrap_or(8);
        let is_ragged = module.size_of(whole.ty()).is_some_and(|bytes| bytes % pointer_bytes != 0)
            && !whole.ty().subtypes().is_empty();
        let (mut pending, mut seen, mut mentions_variables) = (vec![(whole, is_ragged)], HashSet::new(), false);
        while let Some((part, is_misaligned)) = pending.pop() {
            let ty = part.ty();
            let mut list = |requirement, advice, what: &str| {
                self.need(variable, requirement, advice, || {
                    format!("{what} in the initial value of {}", variable.demangled_name())
                });
            };
            if let Some(symbol) = part.as_global() {
                mentions_variables |= symbol.initializer().is_some();
                if matches!(Space::of(part), Space::Shared | Space::Local) {
                    list(Requirement::NEVER, BAD_INITIALISER, "an address in shared memory");
                } else if part.as_function().is_some_and(|function| function.is_kernel()) {
                    list(construct("initialiser.kernel-address"), BAD_INITIALISER, "the address of a kernel");
                }
                if is_misaligned {
                    list(construct("initialiser.packed-pointer"), BAD_INITIALISER, "an unaligned address");
                }
                continue;
            }
            match part.operator() {
                Some(Opcode::PtrToInt) if part == whole && module.size_of(ty) != Some(pointer_bytes) => {
                    list(Requirement::NEVER, BAD_INITIALISER, "a part of an address");
                }
                Some(Opcode::Sub | Opcode::Xor | Opcode::Mul) => {
                    list(Requirement::NEVER, BAD_INITIALISER, "arithmetic on addresses")
                }
                None if part != whole
                    && ty.kind() == TypeKind::LongDouble
                    && !part.is_all_zeros()
                    && !part.is_undefined() =>
                {
                    list(construct("initialiser.element.f128"), BAD_TYPE, &ty.to_string());
                }
                _ => {}
            }
            let is_structure = ty.kind() == TypeKind::Struct;
            for (operand, index) in part.operands().zip(0..) {
                let is_misaligned =
                    is_misaligned || (is_structure && !module.field_offset(ty, index).is_multiple_of(pointer_bytes));
                pending.extend(seen.insert((operand, is_misaligned)).then_some((operand, is_misaligned)));
            }
        }
        mentions_variables
    }

    fn alias(&mut self, alias: Global<'m>) {
        let next = |symbol: &Global<'m>| {
            symbol.as_function().map_or_else(|| symbol.operands().next()?.strip_pointer_casts().as_global(), |_| None)
        };
        let original = std::iter::successors(Some(alias), next).take(64).last().and_then(|symbol| symbol.as_function());
        let is_possible =
            original.is_some_and(|function| !function.is_kernel() && !is_weak(*function)) && !is_weak(alias);
        let requirement = if is_possible { construct("alias") } else { Requirement::NEVER };
        self.need(alias, requirement, BAD_ALIAS, || format!("the alias {}", alias.demangled_name()));
    }
}

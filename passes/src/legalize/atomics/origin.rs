//! Which memories a pointer can point into.

use crate::llvm::{Module, Opcode, Value};
use crate::tables::address_spaces::{GENERIC, GLOBAL, LOCAL, SHARED};

/// A pointer with more sources than this may point anywhere.
const SEARCH_LIMIT: usize = 64;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq)]
    pub struct Origin: u8 {
        const GLOBAL = 1;
        const SHARED = 2;
        const LOCAL = 4;
        /// It was loaded, passed in or returned.
        const UNKNOWN = 8;
    }
}

impl Origin {
    pub fn of(pointer: Value) -> Origin {
        let (mut origin, mut sources, mut done) = (Origin::empty(), vec![pointer], 0);
        while let Some(&source) = sources.get(done) {
            if sources.len() > SEARCH_LIMIT {
                return Origin::all();
            }
            done += 1;
            let (skipped, taken) = match source.operator().filter(|_| source.ty().address_space() == Some(GENERIC)) {
                Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::Freeze) => (0, 1),
                Some(Opcode::Select) => (1, 2),
                Some(Opcode::Phi) => (0, SEARCH_LIMIT + 1),
                _ => {
                    origin |= Origin::of_root(source);
                    continue;
                }
            };
            let inputs: Vec<_> = source.operands().skip(skipped).take(taken).collect();
            if inputs.len() > SEARCH_LIMIT {
                return Origin::all();
            }
            for input in inputs {
                if !sources.contains(&input) {
                    sources.push(input);
                }
            }
        }
        origin
    }

    fn of_root(root: Value) -> Origin {
        let is_kernel_parameter = root.parameter_of().is_some_and(|function| function.is_kernel());
        match root.ty().address_space() {
            Some(GENERIC) if is_on_stack(root) => Origin::LOCAL,
            Some(GENERIC) if is_kernel_parameter || root.as_global().is_some() => Origin::GLOBAL,
            Some(GLOBAL) => Origin::GLOBAL,
            Some(SHARED) => Origin::SHARED,
            Some(LOCAL) => Origin::LOCAL,
            _ => Origin::UNKNOWN,
        }
    }
}

fn is_on_stack(root: Value) -> bool {
    root.operator() == Some(Opcode::Alloca) || root.passed_by_value().is_some()
}

/// Whether a kernel could load a stack address, or get one back from a call.
pub fn stack_escapes(module: Module) -> bool {
    module.definitions().any(|function| {
        let mut values = function.parameters().into_iter().chain(function.instructions().map(Value::from));
        values.any(|value| is_on_stack(value) && value.may_escape())
    })
}

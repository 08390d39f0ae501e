//! Which memories a pointer can point into.

use crate::analysis::pointers::{self, Space};
use crate::analysis::suppliers::Supplier;
use crate::llvm::{Function, Module, Value};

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
        pointers::roots(pointer).map_or(Origin::all(), |roots| roots.into_iter().map(Origin::of_root).collect())
    }

    fn of_root(root: Value) -> Origin {
        match Space::of_root(root) {
            Space::Generic if is_on_stack(root) => Origin::LOCAL,
            Space::Global => Origin::GLOBAL,
            Space::Shared => Origin::SHARED,
            Space::Local => Origin::LOCAL,
            _ => Origin::UNKNOWN,
        }
    }
}

fn is_on_stack(root: Value) -> bool {
    root.is_stack_slot() || root.passed_by_value().is_some()
}

/// Whether a kernel could load a stack address, or get one back from a call.
pub fn stack_escapes(module: Module) -> bool {
    module.definitions().any(|function| {
        let mut values = function.parameters().into_iter().chain(function.instructions().map(Value::from));
        values.any(|value| is_on_stack(value) && value.may_escape())
    })
}

/// Whether other blocks may get at this one's shared memory, here or in a function that a link supplies.
pub fn may_use_clusters(module: Module) -> bool {
    let names_cluster = |text: &str| text.contains("mapa") || text.contains("cluster");
    module.definitions().flat_map(Function::instructions).any(|inst| match inst.called_value() {
        Some(called) => match (called.as_inline_assembly(), called.as_function()) {
            (Some(assembly), _) => names_cluster(&assembly.text),
            (_, Some(callee)) if callee.is_intrinsic() => names_cluster(&callee.name()),
            (_, Some(callee)) => {
                callee.is_declaration()
                    && !matches!(Supplier::of(callee), Supplier::Driver | Supplier::DeviceRuntime)
                    && !callee.name().starts_with("__kmpc_")
            }
            _ => true,
        },
        None => Space::of(*inst) == Space::Cluster,
    })
}

//! Which memory a generic pointer points into.

use crate::llvm::{Function, Opcode, Value};
use crate::tables::address_spaces::{CLUSTER, CONSTANT, GENERIC, GLOBAL, LOCAL, PARAMETER, SHARED};

/// The search for a pointer's origins gives up after this many values.
const LONGEST_SEARCH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    Generic,
    Global,
    Shared,
    Constant,
    Local,
    Cluster,
    Parameter,
    Other,
}

impl Space {
    pub fn of(pointer: Value) -> Space {
        match pointer.ty().scalar().address_space() {
            Some(GENERIC) => Space::Generic,
            Some(GLOBAL) => Space::Global,
            Some(SHARED) => Space::Shared,
            Some(CONSTANT) => Space::Constant,
            Some(LOCAL) => Space::Local,
            Some(CLUSTER) => Space::Cluster,
            Some(PARAMETER) => Space::Parameter,
            _ => Space::Other,
        }
    }

    /// The space of one of a pointer's [`roots`]. `Generic` stands for one that is not known.
    pub fn of_root(root: Value) -> Space {
        match Space::of(root) {
            Space::Generic if root.is_stack_slot() => Space::Local,
            Space::Generic if root.as_global().is_some() || is_kernel_parameter(root) => Space::Global,
            space => space,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Space::Constant => "constant",
            Space::Cluster => "cluster-shared",
            _ => self.key(),
        }
    }

    /// Its name in the tables' keys.
    pub fn key(self) -> &'static str {
        match self {
            Space::Generic | Space::Parameter | Space::Other => "generic",
            Space::Global => "global",
            Space::Shared => "shared",
            Space::Constant => "const",
            Space::Local => "local",
            Space::Cluster => "cluster",
        }
    }
}

/// The values that `pointer` is derived from within its function, unless there are too many to follow.
pub fn roots(pointer: Value) -> Option<Vec<Value>> {
    let (mut roots, mut sources, mut done) = (Vec::new(), vec![pointer], 0);
    while let Some(&source) = sources.get(done) {
        done += 1;
        let inputs = match source.operator().filter(|_| Space::of(source) == Space::Generic) {
            Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast | Opcode::Freeze) => 0..1,
            Some(Opcode::Select) => 1..3,
            Some(Opcode::Phi) if source.operands().nth(LONGEST_SEARCH).is_some() => return None,
            Some(Opcode::Phi) => 0..LONGEST_SEARCH,
            _ => {
                roots.push(source);
                continue;
            }
        };
        for input in source.operands().take(inputs.end).skip(inputs.start) {
            if !sources.contains(&input) {
                sources.push(input);
            }
        }
        if sources.len() > LONGEST_SEARCH {
            return None;
        }
    }
    Some(roots)
}

/// The spaces of a pointer's [`roots`], each once. `Generic` stands for an origin that is not known.
pub fn origins(pointer: Value) -> Vec<Space> {
    let Some(roots) = roots(pointer) else { return vec![Space::Generic] };
    let mut spaces: Vec<Space> = roots.into_iter().map(Space::of_root).collect();
    spaces.sort();
    spaces.dedup();
    spaces
}

fn is_kernel_parameter(value: Value) -> bool {
    value.parameter_of().is_some_and(Function::is_kernel) && value.passed_by_value().is_none()
}

/// The one space that `pointer` points into, or `Generic` if it takes a generic address to reach it. An unknown
/// origin is taken for global memory, as the compilers for sm_1x did.
pub fn space_of(pointer: Value) -> Space {
    let mut spaces =
        origins(pointer).into_iter().map(|space| if space == Space::Generic { Space::Global } else { space });
    let first = spaces.next().unwrap_or(Space::Global);
    if spaces.all(|space| space == first) { first } else { Space::Generic }
}

/// Whether it points into global memory, as far as can be told.
pub fn is_global(pointer: Value) -> bool {
    space_of(pointer) == Space::Global && pointer.pointed_object().passed_by_value().is_none()
}

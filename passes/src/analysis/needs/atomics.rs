//! Atomics and fences.

use super::operations::{TENSOR_MEMORY, type_key};
use super::{Advice, Survey, UNSUPPORTED};
use crate::analysis::pointers::{self, Space};
use crate::llvm::{Inst, Opcode, Ordering, Synchronisation, Type, Value};
use crate::tables::capabilities::{Requirement, construct};

const WIDEST_BYTES: u64 = 16;
const SCOPES: [&str; 4] = ["singlethread", "block", "cluster", "device"];

const RUN_LEGALIZE: &str = "run nvptx-legalize, which rewrites it";
const NO_SUCH_ATOMIC: Advice =
    Advice { problem: UNSUPPORTED.problem, help: "use an aligned 32-bit or 64-bit value in global or shared memory" };
const ORDERING_LOST: Advice = Advice {
    problem: "is not supported: the back end drops the ordering or cannot compile it",
    help: "run nvptx-legalize, or write it as a monotonic operation between fences",
};
const NO_SUCH_SCOPE: Advice =
    Advice { problem: UNSUPPORTED.problem, help: "use the scope block, cluster, device or the default" };
const ON_THE_STACK: Advice = Advice { problem: "is undefined in PTX", help: RUN_LEGALIZE };

/// The type of what an atomic accesses, and its address.
fn operands(inst: Inst) -> (Type, Value) {
    match inst.opcode() {
        Opcode::Load => (inst.ty(), inst.operand(0)),
        Opcode::Store => (inst.operand(0).ty(), inst.operand(1)),
        _ => (inst.operand(1).ty(), inst.operand(0)),
    }
}

impl<'m> Survey<'m> {
    pub(super) fn atomic(&mut self, inst: Inst<'m>) {
        let Some(Synchronisation { ordering, scope }) = inst.synchronisation() else { return };
        let ordering = if ordering == Ordering::Unordered { Ordering::Monotonic } else { ordering };
        let (scope_key, in_scope) = match scope.as_str() {
            "" => ("system", String::new()),
            name => (if SCOPES.contains(&name) { name } else { "unknown" }, format!(" in scope \"{name}\"")),
        };
        let scope_advice = if ["unknown", "singlethread"].contains(&scope_key) { NO_SUCH_SCOPE } else { ORDERING_LOST };
        if inst.opcode() == Opcode::Fence {
            let requirement = construct(&format!("fence.{ordering}.{scope_key}"));
            self.need(inst, requirement, scope_advice, || format!("a {ordering} fence{in_scope}"));
            return;
        }

        let (ty, pointer) = operands(inst);
        let (name, title) = match inst.atomic_operation_name() {
            Some(operation) => (format!("atomicrmw.{operation}"), format!("atomicrmw {operation} on {ty}")),
            None if inst.opcode() == Opcode::AtomicCmpXchg => ("cmpxchg".to_owned(), format!("atomic cmpxchg on {ty}")),
            None => (inst.opcode_name().to_owned(), format!("atomic {} of {ty}", inst.opcode_name())),
        };
        let bytes = self.module.size_of(ty).unwrap_or(0);
        if bytes > WIDEST_BYTES || u64::from(inst.stated_alignment()) < bytes {
            return self.refuse(inst, NO_SUCH_ATOMIC, format!("{title} with alignment {}", inst.stated_alignment()));
        }
        if self.is_tensor_address(pointer) {
            return self.refuse(inst, TENSOR_MEMORY, format!("{title} in tensor memory (address space 6)"));
        }
        let space = pointers::space_of(pointer);
        if !matches!(inst.opcode(), Opcode::Load | Opcode::Store) && self.may_be_on_the_stack_unseen(pointer) {
            return self.refuse(inst, ON_THE_STACK, format!("{title} at an address that may be on the stack"));
        }
        self.types(inst, &[ty]);

        let lanes = ty.lanes().map_or(String::new(), |lanes| format!("v{lanes}"));
        let row = |aspect: &str| construct(&format!("{name}.{lanes}{}.{aspect}", type_key(ty)));
        // The rows for spaces were measured in the system's scope, which alone raises the bar for 128-bit accesses.
        let is_narrowed =
            bytes == WIDEST_BYTES && scope_key != "system" && ![Space::Constant, Space::Local].contains(&space);
        let is_modify = inst.opcode() == Opcode::AtomicRMW;
        let (of_space, of_ordering, of_scope) = match space {
            Space::Local => (row("local"), Requirement::ANY, Requirement::ANY),
            _ if is_narrowed && is_modify && scope_key != "unknown" => {
                (row("monotonic.cluster"), Requirement::ANY, Requirement::ANY)
            }
            _ if is_narrowed && !is_modify => {
                (Requirement::ANY, row(&format!("{ordering}.{scope_key}")), Requirement::ANY)
            }
            _ if is_modify => {
                (row(space.key()), row(&format!("{ordering}.system")), row(&format!("monotonic.{scope_key}")))
            }
            _ => (row(space.key()), row(&format!("{ordering}.{scope_key}")), Requirement::ANY),
        };
        let advice =
            if space == Space::Local { Advice { help: RUN_LEGALIZE, ..NO_SUCH_ATOMIC } } else { NO_SUCH_ATOMIC };
        self.need(inst, of_space, advice, || format!("{title} in {} memory", space.name()));
        // Every row includes the plain operation's need, which is worth saying only once.
        let plain = row("global");
        for (requirement, advice) in
            [(of_ordering, if is_modify { ORDERING_LOST } else { scope_advice }), (of_scope, NO_SUCH_SCOPE)]
        {
            if requirement != plain || is_narrowed {
                self.need(inst, requirement, advice, || format!("{title} with {ordering} ordering{in_scope}"));
            }
        }
    }

    /// The back end repairs an atomic on a slot of the same function, when that is all the pointer can be.
    fn may_be_on_the_stack_unseen(&self, pointer: Value) -> bool {
        let origins = pointers::origins(pointer);
        origins != [Space::Local]
            && origins.iter().any(|space| [Space::Generic, Space::Local].contains(space))
            && self.stack_addresses.get_or_init(|| super::stack::stack_addresses(self.module)).contains(&pointer)
    }
}

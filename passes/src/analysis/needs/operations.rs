//! Instructions other than calls and atomics.

use super::{Advice, Survey, UNSUPPORTED};
use crate::analysis::back_end_limits;
use crate::analysis::pointers::{self, Space};
use crate::llvm::{Block, FastMath, Inst, Opcode, Type, TypeKind, Value};
use crate::tables::address_spaces::{GENERIC, TENSOR};
use crate::tables::capabilities::{self, Requirement, documented};

pub const NO_QUAD_PRECISION: Advice =
    Advice { problem: "is not supported: the GPU has no quad-precision arithmetic", help: "use double" };
pub const NO_EXTENDED_PRECISION: Advice =
    Advice { problem: "is not supported: the back end misreads x86's 80-bit long double", help: "use double" };
const NEEDS_LOWERING: Advice = Advice {
    problem: "is not supported by the back end",
    help: "run the whole job, `nvptx-passes`, which rewrites it where it can; otherwise compute it another way",
};
pub const NEEDS_LEGALIZE: Advice =
    Advice { problem: NEEDS_LOWERING.problem, help: "run nvptx-legalize, which rewrites it" };
pub const TENSOR_MEMORY: Advice = Advice {
    problem: "is not supported: only tcgen05 instructions reach that memory",
    help: "use llvm.nvvm.tcgen05.ld and .st, or global (1), shared (3), constant (4) or local (5) memory",
};
pub const INEXACT: Advice = Advice {
    problem: "is compiled to code that gives wrong results",
    help: "run the whole job, `nvptx-passes`, which replaces it with exact code",
};
pub const SPECIFIC_CAST: Advice = Advice {
    problem: "is not supported: no address is in both",
    help: "keep the pointer in its own address space, or make it generic",
};
const UNKNOWN_SPACE: Advice = Advice {
    problem: "is not supported: that address space has no generic addresses",
    help: "use NVPTX's address spaces: global (1), shared (3), constant (4) or local (5)",
};
pub const READ_ONLY: Advice =
    Advice { problem: "is not possible on the GPU", help: "move the variable to global memory" };
pub const TOO_MANY_PARTS: Advice = Advice {
    problem: "has over 65,535 elements, which the back end cannot hold",
    help: "keep it in memory, and loop over it",
};
const COMPUTED_GOTO: Advice =
    Advice { problem: UNSUPPORTED.problem, help: "use a switch in place of the computed goto" };

/// The keys of the operations that the back end compiles, but not to what they mean.
const MISCOMPILED: [&str; 4] = ["frem.", "llvm.ldexp.f16", "llvm.exp2.bf16", "sitofp.i1.bf16"];

/// A scalar type's name in the tables' keys. Integers are rounded up, and `i256` stands for all wider ones.
pub fn type_key(ty: Type) -> String {
    match ty.scalar().kind() {
        TypeKind::Int(1) => "i1".into(),
        TypeKind::Int(width) => format!("i{}", width.clamp(8, 256).next_power_of_two()),
        TypeKind::Half => "f16".into(),
        TypeKind::BFloat => "bf16".into(),
        TypeKind::Float => "f32".into(),
        TypeKind::Double => "f64".into(),
        TypeKind::Pointer { .. } => "p0".into(),
        _ => ty.scalar().to_string().replace("ppc_fp", "ppcf").replace("x86_", "").replace("fp", "f"),
    }
}

/// Whether plain arithmetic and conversions on this type work everywhere, so that no look-up is needed.
fn is_ordinary(ty: Type) -> bool {
    !matches!(ty.scalar().kind(), TypeKind::Int(1 | 65..) | TypeKind::Half | TypeKind::BFloat | TypeKind::LongDouble)
}

/// Whether this is, or holds, an `x86_fp80`.
pub fn is_extended(ty: Type) -> bool {
    ty.holds(|part| part.scalar().kind() == TypeKind::LongDouble && type_key(part) == "f80")
}

fn is_only_read(pointer: Value) -> bool {
    let mut pending = pointer.users();
    while let Some(user) = pending.pop() {
        match user.operator() {
            Some(Opcode::GetElementPtr) => pending.extend(user.users()),
            Some(Opcode::Load) => {}
            _ => return false,
        }
    }
    true
}

impl<'m> Survey<'m> {
    pub(super) fn operation(&mut self, inst: Inst<'m>, opcode: Opcode) {
        use Opcode::*;
        match opcode {
            Load | Store => self.access(inst, opcode),
            FAdd | FSub | FMul | FDiv | FNeg | FCmp | Mul | SDiv | UDiv | SRem | URem | Shl | LShr | AShr => {
                let ty = inst.operand(0).ty();
                if self.types(inst, &[ty]) && !is_ordinary(ty) {
                    self.computation(inst, inst.opcode_name(), &[ty]);
                }
            }
            FRem if self.types(inst, &[inst.ty()]) => self.computation(inst, "frem", &[inst.ty()]),
            FPToSI | FPToUI | SIToFP | UIToFP | FPExt | FPTrunc => {
                let types = [inst.operand(0).ty(), inst.ty()];
                if self.types(inst, &types) && !types.into_iter().all(is_ordinary) {
                    self.computation(inst, inst.opcode_name(), &types);
                }
            }
            AddrSpaceCast => self.address_cast(*inst, *inst),
            Alloca if inst.operand(0).as_int().is_none() => {
                self.need(inst, capabilities::construct("alloca.dynamic"), UNSUPPORTED, || {
                    "an alloca of run-time size".into()
                });
            }
            IndirectBr => {
                _ = self.need(inst, capabilities::construct("indirectbr"), COMPUTED_GOTO, || "indirectbr".into())
            }
            Resume => self.refuse(inst, UNSUPPORTED, "resuming an exception"),
            VAArg => _ = self.need(inst, capabilities::construct("va_arg"), UNSUPPORTED, || "va_arg".into()),
            _ => {}
        }
    }

    pub(super) fn access_to_code(&mut self, inst: Inst<'m>) {
        let pointer = inst.accessed_pointer().filter(|pointer| pointer.is_constant());
        if let Some(function) = pointer.and_then(|it| self.module.symbol_and_offset(it)?.0.as_function()) {
            self.refuse(inst, UNSUPPORTED, format!("an access to the code of {}", function.demangled_name()));
        }
    }

    /// The back end makes a loop of an aggregate that is only copied.
    pub(super) fn size_of_result(&mut self, inst: Inst<'m>) {
        let is_copied = || {
            let is_stored = inst.only_user().and_then(Value::as_inst).is_some_and(|it| it.opcode() == Opcode::Store);
            inst.opcode() == Opcode::Load && inst.ty().lanes().is_none() && is_stored
        };
        if back_end_limits::has_too_many_parts(inst.ty()) && !is_copied() {
            self.refuse(inst, TOO_MANY_PARTS, format!("a value of type {}", inst.ty()));
        }
    }

    pub(super) fn label(&mut self, block: Block<'m>) {
        for at in block.address().map_or(Vec::new(), |address| self.mentions(address)) {
            self.refuse(at, COMPUTED_GOTO, "the address of a label");
        }
    }

    /// Lists what it takes to use values of these types at all. Returns false if no target can.
    pub(super) fn types(&mut self, at: impl Into<Value<'m>> + Copy, types: &[Type<'m>]) -> bool {
        if self.minds_first_generation && types.iter().any(|ty| ty.scalar().kind() == TypeKind::Double) {
            self.need(at, documented::DOUBLE, UNSUPPORTED, || "double precision".into());
        }
        let has_extended = types.iter().any(|&ty| is_extended(ty));
        if has_extended {
            self.refuse(at, NO_EXTENDED_PRECISION, "x86_fp80");
        }
        let scalable = types.iter().find(|ty| ty.is_scalable());
        if let Some(ty) = scalable {
            self.refuse(at, UNSUPPORTED, format!("the scalable type {ty}"));
        }
        !has_extended && scalable.is_none()
    }

    /// An instruction or one of LLVM's own intrinsics, looked up as `NAME.TYPE...`.
    pub(super) fn computation(&mut self, inst: Inst<'m>, name: &str, types: &[Type<'m>]) {
        let key = types.iter().fold(name.to_owned(), |key, &ty| format!("{key}.{}", type_key(ty)));
        let look_up = if inst.fast_math().contains(FastMath::AFN) {
            capabilities::approximate_construct
        } else {
            capabilities::construct
        };
        let mut requirement = look_up(&key);
        // Pairs of 16-bit floats have instructions, and gaps, of their own.
        if let [ty] = types
            && ty.lanes().is_some_and(|lanes| lanes > 1)
        {
            let pairs = look_up(&format!("{name}.v2{}", type_key(*ty)));
            requirement = if pairs == Requirement::ANY { requirement } else { pairs };
        }
        let advice = if types.iter().any(|ty| ty.scalar().kind() == TypeKind::LongDouble) {
            NO_QUAD_PRECISION
        } else if MISCOMPILED.iter().any(|start| key.starts_with(start)) {
            INEXACT
        } else {
            NEEDS_LOWERING
        };
        self.need(inst, requirement, advice, || match types {
            [from, to] => format!("{name} from {from} to {to}"),
            [ty] => format!("{name} on {ty}"),
            _ => name.to_owned(),
        });
    }

    fn access(&mut self, inst: Inst<'m>, opcode: Opcode) {
        let (value, pointer) =
            if opcode == Opcode::Load { (*inst, inst.operand(0)) } else { (inst.operand(0), inst.operand(1)) };
        self.types(inst, &[value.ty()]);
        if self.is_tensor_address(pointer) {
            let what = format!("a {} in tensor memory (address space 6)", inst.opcode_name());
            return self.refuse(inst, TENSOR_MEMORY, what);
        }
        if let Some(count) = back_end_limits::crashing_store(self.module, inst) {
            self.refuse(inst, NEEDS_LEGALIZE, format!("a store of a constant with {count} elements"));
        }
        let needs_origin = opcode == Opcode::Store || self.minds_first_generation;
        match if needs_origin { pointers::space_of(pointer) } else { Space::of(pointer) } {
            Space::Generic if self.minds_first_generation => {
                self.need(inst, documented::FERMI, UNSUPPORTED, || {
                    "generic addressing, for a pointer into one of several memories,".into()
                });
            }
            space @ (Space::Constant | Space::Cluster) => {
                let requirement = capabilities::construct(&format!("{}.{}", inst.opcode_name(), space.key()));
                self.need(inst, requirement, READ_ONLY, || {
                    format!("a {} in {} memory", inst.opcode_name(), space.name())
                });
            }
            _ => {}
        }
    }

    /// An LLVM that knows no tensor memory gives that space full-size pointers, and takes them for generic ones.
    pub(super) fn is_tensor_address(&self, value: Value) -> bool {
        value.ty().address_space() == Some(TENSOR)
            && self.module.size_of(value.ty()) < self.module.size_of(self.module.pointer(GENERIC))
    }

    pub(super) fn address_cast(&mut self, at: Value<'m>, cast: Value<'m>) {
        let Some(source) = cast.operands().next() else { return };
        let what = || format!("an addrspacecast from {} to {}", source.ty(), cast.ty());
        let requirement = match (Space::of(source), Space::of(cast)) {
            (Space::Generic | Space::Shared, Space::Cluster) | (Space::Cluster, Space::Generic | Space::Shared) => {
                capabilities::construct("addrspacecast.cluster")
            }
            // The back end reads through the parameter's own address instead.
            (Space::Parameter, Space::Generic) if is_only_read(cast) => Requirement::ANY,
            (Space::Generic, Space::Parameter) | (Space::Parameter, Space::Generic) => {
                capabilities::construct("addrspacecast.parameter")
            }
            (Space::Other, _) | (_, Space::Other) => return self.refuse(at, UNKNOWN_SPACE, what()),
            (Space::Generic, _) | (_, Space::Generic) => Requirement::ANY,
            _ => Requirement::NEVER,
        };
        self.need(at, requirement, SPECIFIC_CAST, what);
    }
}

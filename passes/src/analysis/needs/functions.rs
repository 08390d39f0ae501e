//! Functions' signatures and attributes.

use super::symbols::unusual_type_key;
use super::{Advice, Survey, UNSUPPORTED, memory};
use crate::llvm::{Function, Inst, Type, TypeKind};
use crate::tables::capabilities::{Requirement, construct, documented};

const KERNEL_RESULT: Advice =
    Advice { problem: "is not possible: a kernel returns nothing", help: "store the result through a pointer" };
const ODD_PARAMETER: Advice = Advice { problem: UNSUPPORTED.problem, help: "use an integer of 8, 16, 32 or 64 bits" };
const EMPTY_PARAMETER: Advice =
    Advice { problem: UNSUPPORTED.problem, help: "remove the parameter, or give its type a field" };
const BAD_ATTRIBUTE: Advice =
    Advice { problem: "is not valid", help: "write one to three positive numbers, separated by commas" };
const CONFLICT: Advice = Advice { problem: "is refused by ptxas", help: "keep one of the two" };
const INCOMPLETE: Advice = Advice { problem: "is refused by the back end", help: "add both attributes" };
const NO_STACK_PROTECTOR: Advice = Advice { problem: UNSUPPORTED.problem, help: "build with -fno-stack-protector" };
const NO_ROOM_IN_CODE: Advice =
    Advice { problem: "is not supported: PTX has no data among its code", help: "keep the data in a variable" };

type Asks = fn(&str) -> bool;

/// String attributes that ask for code to be patched later: a name, the values that do, and the way out.
const PATCHING: [(&str, Asks, &str); 4] = [
    ("patchable-function-entry", |count| count != "0", "build without -fpatchable-function-entry"),
    ("patchable-function-prefix", |count| count != "0", "build without -fpatchable-function-entry"),
    ("fentry-call", |value| value == "true", "build without -mfentry"),
    ("function-instrument", |value| value == "xray-always", "build without -fxray-instrument"),
];

const THREAD_COUNTS: [&str; 2] = ["maxntid", "reqntid"];
/// Attributes whose numbers must not be zero.
const POSITIVE: [&str; 4] = ["maxntid", "reqntid", "maxnreg", "minctasm"];
const CLUSTER_ATTRIBUTES: [&str; 3] = ["cluster_dim", "maxclusterrank", "blocksareclusters"];
const CONFLICTING: [[&str; 2]; 2] = [THREAD_COUNTS, ["cluster_dim", "maxclusterrank"]];

impl<'m> Survey<'m> {
    pub(super) fn function(&mut self, function: Function<'m>) {
        let signature = function.value_type().subtypes();
        self.types(function, &signature);
        let role = if function.is_kernel() { "kernel" } else { "function" };
        for (ty, key) in signature.iter().filter_map(|&ty| Some((ty, unusual_type_key(ty)?))) {
            self.need(function, construct(&format!("parameter.{role}.{key}")), ODD_PARAMETER, || {
                format!("a {role} parameter of type {ty}")
            });
        }
        for parameter in function.parameters() {
            let ty = parameter.passed_by_value().map_or(parameter.ty(), |(ty, _)| ty);
            if self.module.size_of(ty) == Some(0)
                && (function.is_kernel() || function.is_used() || ty == parameter.ty())
            {
                self.refuse(function, EMPTY_PARAMETER, format!("a parameter of the empty type {ty}"));
            }
        }
        if self.gets_stack_protector(function) {
            self.refuse(function, NO_STACK_PROTECTOR, "a stack protector");
        }
        for (title, data) in [("prefix", function.prefix_data()), ("prologue", function.prologue_data())] {
            if data.is_some_and(|data| self.module.size_of(data.ty()) != Some(0)) {
                self.refuse(function, NO_ROOM_IN_CODE, format!("{title} data"));
            }
        }
        for (name, asks, help) in PATCHING {
            if let Some(value) = function.attribute(name).filter(|value| asks(value)) {
                self.refuse(function, Advice { help, ..UNSUPPORTED }, format!("the attribute \"{name}\"=\"{value}\""));
            }
        }
        if self.minds_first_generation {
            let bytes = memory::frame_bytes(function);
            if bytes > documented::FIRST_GENERATION_LOCAL_BYTES {
                self.need(function, documented::FERMI, UNSUPPORTED, || {
                    format!("a stack frame of {bytes} bytes of local memory")
                });
            }
        }
        if function.is_kernel() {
            if signature[0].kind() != TypeKind::Void {
                self.refuse(function, KERNEL_RESULT, format!("a result of type {}", signature[0]));
            }
            self.launch_attributes(function);
        }
    }

    fn gets_stack_protector(&self, function: Function) -> bool {
        let has_slot = |test: &dyn Fn(Inst, Type) -> bool| {
            function.instructions().any(|slot| slot.slot_type().is_some_and(|ty| test(slot, ty)))
        };
        let is_array = |ty: Type| matches!(ty.kind(), TypeKind::Array { .. });
        let is_buffer =
            |ty: Type| matches!(ty.kind(), TypeKind::Array { length: 8.. }) && ty.subtypes() == [self.module.int(8)];
        function.has_attribute("sspreq")
            || (function.has_attribute("sspstrong") && has_slot(&|slot, ty| is_array(ty) || slot.may_escape()))
            || (function.has_attribute("ssp") && has_slot(&|_, ty| is_buffer(ty)))
    }

    fn launch_attributes(&mut self, kernel: Function<'m>) {
        let attribute = |name: &str| kernel.launch_property(name);
        for (name, text) in POSITIVE.into_iter().filter_map(|name| Some((name, attribute(name)?))) {
            let numbers: Option<Vec<u32>> =
                text.split(',').map(|number| number.trim().parse().ok().filter(|&it| it > 0)).collect();
            let count = numbers.map(|numbers| {
                numbers.into_iter().fold(1, |product: u64, number| product.saturating_mul(number.into()))
            });
            let requirement = match count {
                None => Requirement::NEVER,
                Some(count) if THREAD_COUNTS.contains(&name) && count > documented::FIRST_GENERATION_THREADS => {
                    documented::FERMI
                }
                Some(_) => Requirement::ANY,
            };
            self.need(kernel, requirement, BAD_ATTRIBUTE, || match count {
                Some(threads) => format!(
                    "nvvm.{name} of {threads} threads, which is more than {},",
                    documented::FIRST_GENERATION_THREADS
                ),
                None => format!("nvvm.{name}=\"{text}\""),
            });
        }
        for name in CLUSTER_ATTRIBUTES.into_iter().filter(|name| attribute(name).is_some()) {
            self.need(kernel, construct(&format!("attribute.{name}")), UNSUPPORTED, || {
                format!("the cluster attribute nvvm.{name}")
            });
        }
        for [first, second] in CONFLICTING.into_iter().filter(|pair| pair.iter().all(|name| attribute(name).is_some()))
        {
            self.refuse(kernel, CONFLICT, format!("nvvm.{first} together with nvvm.{second}"));
        }
        if attribute("blocksareclusters").is_some()
            && ["reqntid", "cluster_dim"].iter().any(|name| attribute(name).is_none())
        {
            self.refuse(kernel, INCOMPLETE, "nvvm.blocksareclusters without nvvm.reqntid and nvvm.cluster_dim");
        }
    }
}

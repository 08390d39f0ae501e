//! Pointers into each address space, plain accesses and atomics.

use super::Writer;
use super::types::{Ty, scalar, type_of};

impl Writer {
    /// With its type.
    pub(super) fn pointer(&mut self) -> String {
        match self.rng.u32(..8) {
            0 => "ptr %stack".into(),
            1 => format!("ptr {}", self.temporary("load ptr, ptr %data")),
            2 => {
                let space = self.word("1|1|3|5");
                // A kernel's parameter can point only to global memory.
                let generic = if space == "1" { "%data".into() } else { self.temporary("load ptr, ptr %data") };
                let cast = self.temporary(format!("addrspacecast ptr {generic} to ptr addrspace({space})"));
                format!("ptr addrspace({space}) {cast}")
            }
            3 | 4 => self.rng.choice(&self.variables).cloned().unwrap_or("ptr %data".into()),
            5 => {
                let (left, right) = (self.generic_pointer(), self.word("ptr %data|ptr %stack"));
                let condition = self.value(scalar("i1"));
                format!("ptr {}", self.temporary(format!("select {condition}, {left}, {right}")))
            }
            _ => "ptr %data".into(),
        }
    }

    pub(super) fn generic_pointer(&mut self) -> String {
        let pointer = self.pointer();
        if type_of(&pointer) == "ptr" {
            return pointer;
        }
        format!("ptr {}", self.temporary(format!("addrspacecast {pointer} to ptr")))
    }

    pub(super) fn access(&mut self) {
        let (ty, at, volatile, alignment) =
            (self.any_type(), self.pointer(), self.word("||volatile"), self.word("||, align 1|, align 2"));
        if self.rng.bool() {
            self.result(ty, format!("load {volatile} {ty}, {at}{alignment}"));
        } else {
            let value = self.value(ty);
            self.line(format!("store {volatile} {value}, {at}{alignment}"));
        }
    }

    pub(super) fn atomic(&mut self) {
        let mut ty =
            scalar(if self.one_in(30) { "i128" } else { self.word("i8|i16|i32|i32|i64|float|double|half|bfloat") });
        let scope = match self.word("|||device|block|cluster|singlethread|agent|workgroup") {
            "" => String::new(),
            name => format!("syncscope(\"{name}\")"),
        };
        let form = self.rng.u32(..8);
        if form > 3 && ty.is_real() && ty.bits() < 64 && self.one_in(6) {
            ty = Ty { lanes: 2, ..ty };
        }
        let (at, value, alignment) = (self.pointer(), self.value(ty), ty.bits() / 8);
        let order = self.word("monotonic|monotonic|acquire|release|acq_rel|seq_cst");
        let reading = self.word("unordered|monotonic|acquire|seq_cst");
        match form {
            0 => self.result(ty, format!("load atomic {ty}, {at} {scope} {reading}, align {alignment}")),
            1 => self.line(format!(
                "store atomic {value}, {at} {scope} {}, align {alignment}",
                reading.replace("acquire", "release")
            )),
            2 => self.line(format!("fence {scope} {}", order.replace("monotonic", "seq_cst"))),
            3 if !ty.is_real() => {
                let (new, failure) = (self.value(ty), reading.replace("unordered", "monotonic"));
                let pair = self.temporary(format!("cmpxchg {at}, {value}, {new} {scope} {order} {failure}"));
                self.result(ty, format!("extractvalue {{ {ty}, i1 }} {pair}, 0"));
            }
            _ => {
                let operation = self.word(match ty.is_real() {
                    true => "fadd|fadd|fsub|fmax|fmin|fmaximum",
                    false => "add|sub|xchg|and|or|xor|nand|min|umax|uinc_wrap|udec_wrap|usub_sat",
                });
                self.result(ty, format!("atomicrmw {operation} {at}, {value} {scope} {order}"));
            }
        }
    }
}

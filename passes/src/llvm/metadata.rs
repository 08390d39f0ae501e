//! Metadata of modules, functions and instructions.

use super::sys::{core::*, prelude::*};
use super::{Function, Inst, Module, Value, copy_text};
use std::ffi::CStr;

// SAFETY: metadata belongs to the context, and arrays are as long as LLVM's own counts.
unsafe extern "C" {
    fn np_erase_named_metadata(module: LLVMModuleRef);
}

impl<'m> Module<'m> {
    /// The value of an integer module flag.
    pub fn flag(self, key: &str) -> Option<i64> {
        let flag = unsafe { LLVMGetModuleFlag(self.0, key.as_ptr().cast(), key.len()) };
        let wrapped = Value::present(flag.cast()).map(|_| unsafe { LLVMMetadataAsValue(self.context(), flag) })?;
        Value::wrap(wrapped)
            .is(LLVMIsAValueAsMetadata)
            .then(|| Value::wrap(unsafe { LLVMGetOperand(wrapped, 0) }))?
            .as_int()
    }

    pub fn erase_named_metadata(self) {
        unsafe { np_erase_named_metadata(self.0) }
    }

    pub(super) fn metadata_kind(self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.context(), name.as_ptr().cast(), name.len() as u32) }
    }

    /// The nodes in a list such as `!llvm.ident`.
    pub(super) fn named_metadata(self, name: &CStr) -> impl Iterator<Item = Value<'m>> {
        let count = unsafe { LLVMGetNamedMetadataNumOperands(self.0, name.as_ptr()) };
        let mut nodes = vec![std::ptr::null_mut(); count as usize];
        unsafe { LLVMGetNamedMetadataOperands(self.0, name.as_ptr(), nodes.as_mut_ptr()) };
        nodes.into_iter().map(Value::wrap)
    }

    pub fn has_named_metadata(self, name: &CStr) -> bool {
        self.named_metadata(name).next().is_some()
    }

    /// The compilers that made it, as they name themselves.
    pub fn producers(self) -> impl Iterator<Item = String> {
        self.named_metadata(c"llvm.ident").map(|node| {
            let mut length = 0;
            unsafe { copy_text(LLVMGetMDString(LLVMGetOperand(node.0, 0), &mut length), length as usize) }
        })
    }
}

impl<'m> Function<'m> {
    /// The fields of the node that is attached under a name. Constants appear as themselves.
    fn attached(self, kind: &str) -> Option<Vec<Option<Value<'m>>>> {
        let (kind, mut count) = (self.module().metadata_kind(kind), 0);
        unsafe {
            let entries = LLVMGlobalCopyAllMetadata(self.raw(), &mut count);
            let at = (0..count as u32).find(|&at| LLVMValueMetadataEntriesGetKind(entries, at) == kind);
            let node = at.map(|at| LLVMValueMetadataEntriesGetMetadata(entries, at));
            LLVMDisposeValueMetadataEntries(entries);
            let node = LLVMMetadataAsValue(self.module().context(), node?);
            let mut fields = vec![std::ptr::null_mut(); LLVMGetMDNodeNumOperands(node) as usize];
            LLVMGetMDNodeOperands(node, fields.as_mut_ptr());
            Some(fields.into_iter().map(Value::present).collect())
        }
    }

    /// An attached list of integers, such as `!reqd_work_group_size`.
    pub fn attached_numbers(self, kind: &str) -> Option<Vec<i64>> {
        self.attached(kind)?.into_iter().map(|field| field?.as_int()).collect()
    }

    /// An attached list of strings, such as `!kernel_arg_base_type`. Any other field reads as empty.
    pub fn attached_texts(self, kind: &str) -> Option<Vec<String>> {
        let text = |field: Value| {
            let mut length = 0;
            unsafe { copy_text(LLVMGetMDString(field.0, &mut length), length as usize) }
        };
        Some(self.attached(kind)?.into_iter().map(|field| field.map(text).unwrap_or_default()).collect())
    }

    /// A declaration's debug information is not valid on a definition.
    pub fn clear_metadata(self) {
        unsafe { LLVMGlobalClearMetadata(self.raw()) }
    }
}

impl Inst<'_> {
    /// Leaves a mark for a later step. LLVM copies it with the instruction, but drops it where it builds a new one.
    pub fn add_mark(self, mark: &str) {
        self.set_metadata(mark, None, &[]);
    }

    pub fn has_mark(self, mark: &str) -> bool {
        unsafe {
            LLVMHasMetadata(self.raw()) != 0
                && !LLVMGetMetadata(self.raw(), self.function().module().metadata_kind(mark)).is_null()
        }
    }

    /// Attaches a node of constants, led by `label` if there is one.
    pub(super) fn set_metadata(self, kind: &str, label: Option<&str>, constants: &[Value]) {
        let module = self.function().module();
        let context = module.context();
        unsafe {
            let label = label.map(|text| LLVMMDStringInContext2(context, text.as_ptr().cast(), text.len()));
            let mut fields: Vec<_> =
                label.into_iter().chain(constants.iter().map(|it| LLVMValueAsMetadata(it.0))).collect();
            let node = LLVMMDNodeInContext2(context, fields.as_mut_ptr(), fields.len());
            LLVMSetMetadata(self.raw(), module.metadata_kind(kind), LLVMMetadataAsValue(context, node));
        }
    }
}

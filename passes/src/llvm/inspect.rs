//! The finer facts about instructions and symbols that an analysis asks for.

use super::sys::{core::*, prelude::*};
use super::{Block, Function, Global, Inst, Module, Opcode, Type, Value, copy_text, walk};
use std::ffi::{CStr, c_char, c_uint};

unsafe extern "C" {
    fn np_opcode_name(inst: LLVMValueRef) -> *const c_char;
    fn np_atomic_operation_name(inst: LLVMValueRef) -> *const c_char;
    fn np_atomic_ordering_name(inst: LLVMValueRef) -> *const c_char;
    fn np_atomic_scope_name(inst: LLVMValueRef, length: *mut usize) -> *const c_char;
    fn np_is_scalable(ty: LLVMTypeRef) -> bool;
    fn np_is_static_alloca(inst: LLVMValueRef) -> bool;
    fn np_is_discardable(global: LLVMValueRef) -> bool;
    fn np_is_interposable(global: LLVMValueRef) -> bool;
    fn np_by_value_type(parameter: LLVMValueRef, alignment: *mut c_uint) -> LLVMTypeRef;
    fn np_fold_with_operands(inst: LLVMValueRef, operands: *const Value) -> LLVMValueRef;
    fn np_successor_for(terminator: LLVMValueRef, condition: LLVMValueRef) -> LLVMBasicBlockRef;
    fn np_prefix_data(function: LLVMValueRef) -> LLVMValueRef;
    fn np_prologue_data(function: LLVMValueRef) -> LLVMValueRef;
    fn np_remove_paths_not_taken(function: LLVMValueRef);
    fn np_erase_together(symbols: *const LLVMValueRef, count: usize);
}

/// An atomic instruction's synchronisation, in the words of IR.
pub struct Synchronisation {
    /// For a `cmpxchg`, the stronger of its two.
    pub ordering: &'static str,
    /// Empty for the whole system.
    pub scope: String,
}

pub struct InlineAssembly {
    pub text: String,
    pub constraints: String,
}

unsafe fn literal(text: *const c_char) -> &'static str {
    unsafe { CStr::from_ptr(text) }.to_str().unwrap_or_default()
}

impl Type {
    /// Whether this is, or holds, a vector whose length is known only at run time.
    pub fn is_scalable(self) -> bool {
        unsafe { np_is_scalable(self.0) }
    }
}

impl Value {
    pub fn as_inline_assembly(self) -> Option<InlineAssembly> {
        let (mut text, mut constraints) = (0, 0);
        self.is(LLVMIsAInlineAsm).then(|| unsafe {
            InlineAssembly {
                text: copy_text(LLVMGetInlineAsmAsmString(self.0, &mut text), text),
                constraints: copy_text(LLVMGetInlineAsmConstraintString(self.0, &mut constraints), constraints),
            }
        })
    }

    /// The function of which this is a parameter.
    pub fn parameter_of(self) -> Option<Function> {
        self.is(LLVMIsAArgument).then(|| Function::wrap(unsafe { LLVMGetParamParent(self.0) }))
    }

    /// For a `byval` parameter, the type that it points to and its stated alignment.
    pub fn passed_by_value(self) -> Option<(Type, u32)> {
        self.parameter_of()?;
        let mut alignment = 1;
        let ty = unsafe { np_by_value_type(self.0, &mut alignment) };
        (!ty.is_null()).then_some((Type(ty), alignment))
    }

    /// The opcode of an instruction or of a constant expression.
    pub fn operator(self) -> Option<Opcode> {
        let constant = || self.is(LLVMIsAConstantExpr).then(|| unsafe { LLVMGetConstOpcode(self.0) }.into());
        self.as_inst().map(Inst::opcode).or_else(constant)
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        unsafe { LLVMIsUndef(self.0) != 0 }
    }

    pub fn is_all_zeros(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    /// The alignment written on a variable, an `alloca` or a memory access; 0 if there is none.
    pub fn stated_alignment(self) -> u32 {
        let kinds = [
            LLVMIsAGlobalObject,
            LLVMIsAAllocaInst,
            LLVMIsALoadInst,
            LLVMIsAStoreInst,
            LLVMIsAAtomicRMWInst,
            LLVMIsAAtomicCmpXchgInst,
        ];
        if kinds.into_iter().any(|kind| self.is(kind)) { unsafe { LLVMGetAlignment(self.0) } } else { 0 }
    }
}

impl Inst {
    pub fn opcode_name(self) -> &'static str {
        unsafe { literal(np_opcode_name(self.raw())) }
    }

    /// `add`, `fmax` and so on, for an `atomicrmw`.
    pub fn atomic_operation_name(self) -> Option<&'static str> {
        self.is(LLVMIsAAtomicRMWInst).then(|| unsafe { literal(np_atomic_operation_name(self.raw())) })
    }

    pub fn synchronisation(self) -> Option<Synchronisation> {
        let (ordering, mut length) = (unsafe { np_atomic_ordering_name(self.raw()) }, 0);
        (!ordering.is_null()).then(|| unsafe {
            Synchronisation {
                ordering: literal(ordering),
                scope: copy_text(np_atomic_scope_name(self.raw(), &mut length), length),
            }
        })
    }

    /// What an `alloca` holds one or more of.
    pub fn slot_type(self) -> Option<Type> {
        self.is(LLVMIsAAllocaInst).then(|| Type(unsafe { LLVMGetAllocatedType(self.raw()) }))
    }

    /// Whether this is an `alloca` that is part of its function's fixed frame.
    pub fn is_fixed_slot(self) -> bool {
        self.is(LLVMIsAAllocaInst) && unsafe { np_is_static_alloca(self.raw()) }
    }

    /// A `phi`'s values, each with the block that it comes from.
    pub fn phi_inputs(self) -> impl Iterator<Item = (Value, Block)> {
        let count = if self.is(LLVMIsAPHINode) { unsafe { LLVMCountIncoming(self.raw()) } } else { 0 };
        (0..count).map(move |at| unsafe {
            (Value(LLVMGetIncomingValue(self.raw(), at)), Block(LLVMGetIncomingBlock(self.raw(), at)))
        })
    }

    /// What a conditional branch, a `switch` or a `select` chooses by. It is operand 0.
    pub fn choice_condition(self) -> Option<Value> {
        match self.opcode() {
            Opcode::Switch | Opcode::Select => Some(self.operand(0)),
            Opcode::Br if unsafe { LLVMIsConditional(self.raw()) } != 0 => Some(self.operand(0)),
            _ => None,
        }
    }

    /// Where a conditional branch or a `switch` goes when its condition is `constant`.
    pub fn successor_for(self, constant: Value) -> Option<Block> {
        assert!(self.opcode() != Opcode::Select && self.choice_condition().is_some_and(|it| it.ty() == constant.ty()));
        let block = unsafe { np_successor_for(self.raw(), constant.0) };
        (!block.is_null()).then_some(Block(block))
    }

    /// The constant that this would give with other operands of the same types. It changes nothing.
    pub fn fold_with(self, operands: &[Value]) -> Option<Value> {
        assert!(self.operands().map(Value::ty).eq(operands.iter().map(|operand| operand.ty())));
        Value::present(unsafe { np_fold_with_operands(self.raw(), operands.as_ptr()) })
    }
}

impl Global {
    pub fn is_per_thread(self) -> bool {
        self.is(LLVMIsAGlobalVariable) && unsafe { LLVMIsThreadLocal(self.raw()) } != 0
    }

    /// Whether its linkage lets this module drop it when nothing uses it.
    pub fn is_discardable(self) -> bool {
        unsafe { np_is_discardable(self.raw()) }
    }

    /// Whether a link may put a different definition in its place.
    pub fn is_interposable(self) -> bool {
        unsafe { np_is_interposable(self.raw()) }
    }
}

impl Function {
    pub fn prefix_data(self) -> Option<Value> {
        Value::present(unsafe { np_prefix_data(self.raw()) })
    }

    pub fn prologue_data(self) -> Option<Value> {
        Value::present(unsafe { np_prologue_data(self.raw()) })
    }

    /// Folds branches on constants and deletes the blocks that cannot be reached.
    pub fn remove_paths_not_taken(self) {
        unsafe { np_remove_paths_not_taken(self.raw()) }
    }
}

impl Module {
    pub fn ifuncs(self) -> impl Iterator<Item = Global> {
        walk(unsafe { LLVMGetFirstGlobalIFunc(self.0) }, LLVMGetNextGlobalIFunc).map(|raw| Global(Value(raw)))
    }

    /// All functions, variables, aliases and ifuncs.
    pub fn symbols(self) -> impl Iterator<Item = Global> {
        self.functions().map(|function| *function).chain(self.variables()).chain(self.aliases()).chain(self.ifuncs())
    }

    pub fn top_level_assembly(self) -> String {
        let mut length = 0;
        unsafe { copy_text(LLVMGetModuleInlineAsm(self.0, &mut length), length) }
    }

    /// The offset of a field in a struct type.
    pub fn field_offset(self, structure: Type, field: u32) -> u64 {
        assert!(structure.kind() == super::TypeKind::Struct && (field as usize) < structure.subtypes().len());
        unsafe {
            super::sys::target::LLVMOffsetOfElement(
                super::sys::target::LLVMGetModuleDataLayout(self.0),
                structure.0,
                field,
            )
        }
    }

    /// Erases symbols that only use one another.
    pub fn erase_together(self, symbols: &[Global]) {
        let raw: Vec<_> = symbols.iter().map(|symbol| symbol.raw()).collect();
        unsafe { np_erase_together(raw.as_ptr(), raw.len()) }
    }
}

//! Triton, and clang with `-fcuda-short-ptr`, give pointers to shared, constant and local memory 32 bits. The code
//! generator gives them 64, which changes nothing unless the module keeps one in memory, at an offset worked out for 32.

use nvptx_passes::inkwell::module::Module;
use nvptx_passes::inkwell::targets::TargetData;
use nvptx_passes::inkwell::types::BasicTypeEnum;
use nvptx_passes::inkwell::values::{FunctionValue, InstructionOpcode, InstructionValue};

/// A function that loads or stores a pointer which the module's own layout makes short.
pub fn user_in_memory<'c>(module: &Module<'c>) -> Option<FunctionValue<'c>> {
    let layout = module.get_data_layout().as_str().to_string_lossy().into_owned();
    if !layout.split('-').any(|part| part.starts_with('p') && part.contains(":32")) {
        return None;
    }
    let stated = TargetData::create(&layout);
    let moves_short_pointer = |inst: InstructionValue| {
        let operand = |index| inst.get_operand(index).and_then(|operand| operand.value());
        let (ty, address) = match inst.get_opcode() {
            InstructionOpcode::Load => (inst.get_type().try_into().ok(), operand(0)),
            InstructionOpcode::Store => (operand(0).map(|value| value.get_type()), operand(1)),
            _ => return false,
        };
        // A variable of its own grows with the pointer.
        let slot = address.and_then(|address| address.into_pointer_value().as_instruction());
        let is_own_variable = slot.is_some_and(|slot| slot.get_allocated_type().ok() == ty);
        !is_own_variable && ty.is_some_and(|ty| holds_short_pointer(ty, &stated))
    };
    module.get_functions().find(|function| {
        function.get_basic_block_iter().flat_map(|block| block.get_instructions()).any(moves_short_pointer)
    })
}

fn holds_short_pointer(ty: BasicTypeEnum, layout: &TargetData) -> bool {
    match ty {
        BasicTypeEnum::PointerType(pointer) => layout.get_pointer_byte_size(Some(pointer.get_address_space())) < 8,
        BasicTypeEnum::ArrayType(array) => holds_short_pointer(array.get_element_type(), layout),
        BasicTypeEnum::VectorType(vector) => holds_short_pointer(vector.get_element_type(), layout),
        BasicTypeEnum::StructType(fields) => fields.get_field_types_iter().any(|ty| holds_short_pointer(ty, layout)),
        _ => false,
    }
}

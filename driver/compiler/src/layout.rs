//! The code generator has one data layout, and a module may state another. Triton gives pointers to shared memory 32
//! bits, and Rust-CUDA aligns `i128` to 8 bytes. That changes nothing unless the module keeps such a type in memory, at
//! offsets that were worked out for its own layout.

use nvptx_passes::inkwell::attributes::{Attribute, AttributeLoc};
use nvptx_passes::inkwell::module::{Linkage, Module};
use nvptx_passes::inkwell::targets::TargetData;
use nvptx_passes::inkwell::types::{AsTypeRef, BasicType, BasicTypeEnum};
use nvptx_passes::inkwell::values::{FunctionValue, GlobalValue, InstructionOpcode, InstructionValue};
use std::collections::HashSet;

/// A function or a variable, and a type that it keeps in memory on which the module's layout and `actual` differ.
pub fn first_conflict<'c>(module: &Module<'c>, actual: &TargetData) -> Option<(GlobalValue<'c>, String)> {
    let stated = module.get_data_layout().as_str().to_string_lossy().into_owned();
    if stated.is_empty() || stated == actual.get_data_layout().as_str().to_string_lossy() {
        return None;
    }
    let mut layouts = Layouts { stated: TargetData::create(&stated), actual, seen: HashSet::new() };
    let in_variable = module.get_globals().find_map(|it| Some((it, layouts.conflict(it.get_value_type())?)));
    in_variable.or_else(|| module.get_functions().find_map(|it| Some((it.as_global_value(), layouts.conflict_in(it)?))))
}

fn accessed_type(inst: InstructionValue<'_>) -> Option<BasicTypeEnum<'_>> {
    let operand = |index| inst.get_operand(index).and_then(|operand| operand.value());
    let (ty, address) = match inst.get_opcode() {
        InstructionOpcode::GetElementPtr => return inst.get_gep_source_element_type().ok(),
        InstructionOpcode::Load => (inst.get_type().try_into().ok(), operand(0)),
        InstructionOpcode::Store => (operand(0).map(|value| value.get_type()), operand(1)),
        _ => return None,
    };
    // A variable of its own grows with the type.
    let slot = address.and_then(|address| address.into_pointer_value().as_instruction());
    ty.filter(|_| slot.is_none_or(|slot| slot.get_allocated_type().ok() != ty))
}

struct Layouts<'a> {
    stated: TargetData,
    actual: &'a TargetData,
    /// The search ends at the first difference, so these have none.
    seen: HashSet<usize>,
}

impl Layouts<'_> {
    fn conflict_in(&mut self, function: FunctionValue) -> Option<String> {
        let byval = Attribute::get_named_enum_kind_id("byval");
        // Its caller is outside the module, and lays the arguments out itself.
        let is_exported = !matches!(function.get_linkage(), Linkage::Internal | Linkage::Private);
        let in_parameter = (0..).zip(function.get_type().get_param_types()).find_map(|(index, ty)| {
            match function.get_enum_attribute(AttributeLoc::Param(index), byval) {
                Some(copy) => self.conflict(copy.get_type_value()),
                None if is_exported && (ty.is_struct_type() || ty.is_array_type()) => self.conflict(ty),
                None => None,
            }
        });
        let instructions = function.get_basic_block_iter().flat_map(|block| block.get_instructions());
        in_parameter.or_else(|| instructions.filter_map(accessed_type).find_map(|ty| self.conflict(ty)))
    }

    /// The type's name, if the layouts differ on it.
    fn conflict<'c>(&mut self, ty: impl TryInto<BasicTypeEnum<'c>>) -> Option<String> {
        let ty = ty.try_into().ok().filter(|&ty| self.differ_on(ty))?;
        // A named struct prints with its definition.
        ty.print_to_string().to_string_lossy().split(" = type").next().map(str::to_owned)
    }

    fn differ_on(&mut self, ty: BasicTypeEnum) -> bool {
        if !self.seen.insert(ty.as_type_ref().addr()) || !ty.is_sized() {
            return false;
        }
        self.stated.get_abi_size(&ty) != self.actual.get_abi_size(&ty)
            || match ty {
                BasicTypeEnum::ArrayType(array) => self.differ_on(array.get_element_type()),
                BasicTypeEnum::StructType(fields) => (0..).zip(fields.get_field_types_iter()).any(|(index, field)| {
                    self.stated.offset_of_element(&fields, index) != self.actual.offset_of_element(&fields, index)
                        || self.differ_on(field)
                }),
                _ => false,
            }
    }
}

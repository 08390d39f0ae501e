//! Variables that llc would print wrongly become bytes.
//!
//! It declares an `i24` as `.u24`, prints a lone half as a double, crashes on an array of `fp128`, prints an address
//! plus a number as zero, and leaves out the padding after an `i24` element, a `<3 x float>` or a pointer.

use super::image::{Image, members};
use crate::job::Job;
use crate::llvm::{Global, Module, Opcode, Type, TypeKind, Value};
use std::collections::HashSet;

/// The bytes are held in memory, even where the module has only `zeroinitializer` for them.
const MOST_BYTES: u64 = 256 << 20;

pub fn run(job: &mut Job) {
    let module = job.module;
    for variable in module.variables().filter(|variable| !variable.name().starts_with("llvm.")) {
        let ty = variable.value_type();
        let contents = variable.initializer().filter(|contents| !is_blank(*contents));
        let is_faulty = match contents {
            Some(_) if module.size_of(ty) == Some(0) => true,
            Some(contents) => matches!(ty.kind(), TypeKind::Half | TypeKind::BFloat) || is_misprinted(module, contents),
            None => ty.int_width().is_some_and(|width| match width {
                1 => variable.is_declaration(),
                _ => width > 128 || !is_regular(module, ty),
            }),
        };
        if !is_faulty {
            continue;
        }
        if let Some(size) = module.size_of(ty).filter(|&size| size > MOST_BYTES) {
            let message =
                format!("the initialiser of {} has {size} bytes, too many to rewrite", variable.demangled_name());
            job.error(variable, message, "leave the variable zero, and fill it in a kernel or from the host");
            continue;
        }
        match contents.map_or(Some(blank_bytes(variable)), |it| Image::of(module, it).map(|image| image.to_constant()))
        {
            Some(bytes) => {
                variable.replace_contents(bytes);
                job.changed();
            }
            None => job.error(
                variable,
                format!("the initialiser of {} computes with addresses", variable.demangled_name()),
                "PTX can only add a number to a whole address; compute the value in a kernel",
            ),
        }
    }
}

fn is_blank(contents: Value) -> bool {
    contents.is_all_zeros() || contents.is_undefined()
}

fn blank_bytes(variable: Global) -> Value {
    let module = variable.module();
    let bytes = module.int(8).array(module.size_of(variable.value_type()).unwrap_or(0));
    if variable.initializer().is_some_and(Value::is_undefined) { bytes.undefined() } else { bytes.zero() }
}

/// Whether a scalar or a vector fills its storage with whole, ordinary numbers.
fn is_regular(module: Module, ty: Type) -> bool {
    let fills = |ty| module.size_of(ty).is_some_and(|size| 8 * size == u64::from(module.bits_of(ty)));
    ty.scalar().kind() != TypeKind::LongDouble && fills(ty) && fills(ty.scalar())
}

fn is_misprinted(module: Module, contents: Value) -> bool {
    let (mut pending, mut seen) = (vec![contents], HashSet::new());
    while let Some(value) = pending.pop() {
        let ty = value.ty();
        if !seen.insert(value) {
            continue;
        }
        match ty.kind() {
            TypeKind::Array { .. } => pending.extend(value.operands()),
            TypeKind::Struct if has_padded_address(module, value) => return true,
            TypeKind::Struct => pending.extend(value.operands()),
            _ if !is_regular(module, ty) => return true,
            TypeKind::Vector { .. } => pending.extend(value.operands()),
            _ => match value.operator() {
                Some(Opcode::PtrToInt) if value.operands().all(|it| module.size_of(it.ty()) == module.size_of(ty)) => {}
                Some(Opcode::IntToPtr) => pending.extend(value.operands()),
                Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast) | None => {}
                Some(_) => return true,
            },
        }
    }
    false
}

fn has_padded_address(module: Module, structure: Value) -> bool {
    let size = |value: Value| module.size_of(value.ty()).unwrap_or(0) as usize;
    let starts: Vec<_> = members(module, structure.ty()).into_iter().flatten().map(|(_, offset)| offset).collect();
    structure.operands().enumerate().any(|(index, field)| {
        let end = starts.get(index + 1).copied().unwrap_or(size(structure));
        (field.as_global().is_some() || field.operator().is_some()) && starts[index] + size(field) < end
    })
}

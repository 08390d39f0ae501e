//! With the parameter `rust-libm`, calls to the software versions in Rust's `libm` crate become the device's math.

use super::shape::Shape;
use super::{redirect, reshape};
use crate::analysis::math::{self, Callee, Spelling};
use crate::emit;
use crate::job::Job;
use crate::llvm::Function;
use crate::tables::math::{Precision, Supplier};
use crate::tables::rust_libm::FUNCTIONS;

pub fn replace_rust_libm(job: &mut Job) {
    if !job.options.rust_libm {
        return;
    }
    let found: Vec<_> = job.module.functions().filter_map(shape_of).collect();
    for (symbol, shape) in &found {
        if symbol.is_address_taken() {
            emit::wrapper::wrap(*symbol, &format!("device_{}", shape.function.name), symbol.calls());
            job.changed();
        }
        replace_calls(job, *symbol, shape);
    }
    for (symbol, _) in found {
        if (symbol.is_declaration() || symbol.is_discardable()) && symbol.erase_if_unused() {
            job.changed();
        }
    }
}

fn replace_calls<'m>(job: &mut Job, symbol: Function<'m>, shape: &Shape<'m>) {
    let (function, precision) = (shape.function, Precision::of(shape.real).expect("the name has one"));
    let callee = Callee { symbol, function, precision, spelling: Spelling::C };
    // Last to first, because writing a function out may split its block.
    for inst in symbol.calls().into_iter().rev() {
        if inst.call_type() != symbol.value_type() || math::is_opaque(inst) {
            continue;
        }
        // libdevice's name, since a program may define the C name, and may do so by calling the crate.
        let call = callee.call(inst).filter(|_| function.supplier == Supplier::Libdevice);
        match call.and_then(|call| Some((call, emit::math::libdevice_callee(symbol.module(), function, precision)?))) {
            Some((call, libdevices)) => redirect(job, call, libdevices),
            None => reshape::write_out(job, inst, shape, &inst.arguments()),
        }
    }
}

/// The crate returns tuples, as LLVM's intrinsics do.
fn shape_of(symbol: Function) -> Option<(Function, Shape)> {
    let (name, is_generic) = name_in_crate(symbol)?;
    let ty = symbol.value_type();
    let mut rows = FUNCTIONS.iter().flat_map(|function| Precision::BOTH.map(|precision| (function.row(), precision)));
    let shape = rows.find_map(|(row, precision)| {
        (name == row.c_name(if is_generic { Precision::Double } else { precision })).then_some(())?;
        Shape::of(row, Spelling::Intrinsic, Some(precision.kind()), ty.result(), &ty.parameters())
    });
    Some((symbol, shape?))
}

/// `sinf` for `libm::math::sinf::sinf`, in either of rustc's manglings, and whether it serves both precisions, as
/// `libm::math::generic::sqrt::sqrt` does. rustc may have inlined the public function that calls such a one.
fn name_in_crate(symbol: Function) -> Option<(String, bool)> {
    let path = symbol.name().contains("4libm4math").then(|| symbol.demangled_name())?;
    // After a space comes a suffix such as ThinLTO's, and the last name is followed by a hash or by type arguments.
    let mut names: Vec<_> = path.split(' ').next()?.split("::").collect();
    names.pop_if(|last| last.starts_with('<') || is_hash(last));
    match names[..] {
        ["libm", "math", "generic", _, name] => Some((name.to_owned(), true)),
        ["libm", "math", _, name] => Some((name.to_owned(), false)),
        _ => None,
    }
}

fn is_hash(name: &str) -> bool {
    name.strip_prefix('h').is_some_and(|digits| digits.len() == 16 && digits.bytes().all(|it| it.is_ascii_hexdigit()))
}

//! Parameters and results that llc cannot declare travel as integers of the same size: an `i24` or a `<24 x i1>` as an
//! `i32`, an empty struct as a byte, and a struct with such a vector in it as an array.

use crate::job::Job;
use crate::llvm::{
    Builder, Expr, Function, Inst, Module, Opcode, PASSES_BYTE_PAIRS, PASSES_UNEVEN_VECTORS, Type, TypeKind,
};

pub fn run<'m>(job: &mut Job<'m>) {
    let module = job.module;
    for (call, ty) in super::find(module, |inst| Some((inst, for_call(module, inst)?))) {
        job.rewrote(call, || format!("a call as '{}' becomes one as '{ty}'", call.call_type()));
        retype_call(call, ty);
    }
    let functions = module.functions().filter(|function| !function.is_intrinsic());
    for (function, ty) in functions.filter_map(|it| Some((it, for_function(module, it)?))).collect::<Vec<_>>() {
        job.changed();
        let takes_nothing = |at: usize| is_empty(module, passed_type(function, at));
        if let Some(at) = (0..ty.parameters().len()).find(|&at| function.is_kernel() && takes_nothing(at)) {
            let message = format!("parameter {} of the kernel is empty, so it is given one byte", at + 1);
            job.warning(function, message, "pass any byte in its place, or remove the parameter");
        }
        retype_function(function, ty);
    }
}

fn is_empty(module: Module, ty: Type) -> bool {
    module.size_of(ty) == Some(0)
}

fn passed_type(function: Function, at: usize) -> Type {
    let parameter = function.parameters()[at];
    parameter.passed_by_value().map_or(parameter.ty(), |(ty, _)| ty)
}

/// The type in which a value travels. Between device functions, llc widens integers of up to 64 bits itself.
fn carrier<'m>(module: Module<'m>, ty: Type<'m>, by_value: Option<Type<'m>>, in_kernel: bool) -> Type<'m> {
    let (Some(size), Some(alignment)) = (module.size_of(by_value.unwrap_or(ty)), module.align_of(ty)) else {
        return ty;
    };
    match ty.kind() {
        _ if size == 0 => module.int(8),
        TypeKind::Int(width) if is_odd(width) && (in_kernel || width > 64) => module.int(8 * size as u32),
        TypeKind::Vector { .. } if is_odd_vector(ty) => module.int(8 * size as u32),
        _ if ty.holds(|it| is_odd_vector(it) || is_packed_wrongly(module, it)) => {
            // Older back ends crash on an array of wider integers.
            let word = if alignment > 8 { module.int(64).vector(alignment / 8) } else { module.int(8 * alignment) };
            word.array(size / u64::from(alignment))
        }
        _ => ty,
    }
}

fn is_odd_vector(ty: Type) -> bool {
    ty.lanes().is_some() && ty.scalar().int_width().is_some_and(|width| width == 1 || is_odd(width))
}

/// Whether this llc fails to pack the vector's lanes into 32-bit words.
fn is_packed_wrongly(module: Module, ty: Type) -> bool {
    ty.lanes().is_some_and(|lanes| match (lanes, module.bits_of(ty.scalar())) {
        (2, 8) => !PASSES_BYTE_PAIRS,
        (_, bits @ (8 | 16)) => !PASSES_UNEVEN_VECTORS && !lanes.is_power_of_two() && lanes.is_multiple_of(32 / bits),
        _ => false,
    })
}

fn is_odd(width: u32) -> bool {
    !matches!(width, 1 | 8 | 16 | 32 | 64 | 128..)
}

fn legal_signature<'m>(
    module: Module<'m>,
    ty: Type<'m>,
    by_value: impl Fn(usize) -> Option<Type<'m>>,
    in_kernel: bool,
) -> Option<Type<'m>> {
    let parameters = ty.parameters().into_iter().enumerate();
    let parameters: Vec<_> = parameters.map(|(at, each)| carrier(module, each, by_value(at), in_kernel)).collect();
    Some(ty.with_signature(carrier(module, ty.result(), None, false), &parameters)).filter(|&legal| legal != ty)
}

fn for_function<'m>(module: Module<'m>, function: Function<'m>) -> Option<Type<'m>> {
    let parameters = function.parameters();
    let by_value = |at: usize| parameters[at].passed_by_value().map(|(ty, _)| ty);
    legal_signature(module, function.value_type(), by_value, function.is_kernel())
}

fn for_call<'m>(module: Module<'m>, call: Inst<'m>) -> Option<Type<'m>> {
    let callee = call.called_value()?;
    if callee.as_function().is_some_and(Function::is_intrinsic) || callee.as_inline_assembly().is_some() {
        return None;
    }
    legal_signature(
        module,
        call.call_type(),
        |at| call.indirect_argument(at as u32).filter(|it| !it.is_result).map(|it| it.ty),
        false,
    )
}

/// Puts a value into its carrier, or takes it out.
fn repack<'b>(value: Expr<'b>, to: Type<'b>) -> Expr<'b> {
    let (builder, module) = (value.builder, value.builder.module());
    let is_number = |ty: Type| ty.scalar().int_width().is_some();
    if value.ty() == to {
        value
    } else if is_number(value.ty()) && is_number(to) {
        let bits = |ty| module.int(module.bits_of(ty));
        value.bitcast(bits(value.ty())).convert_unsigned(bits(to)).bitcast(to)
    } else if to.address_space().is_some() {
        builder.stack_slot(module.int(8), 1).convert(to)
    } else if value.ty().int_width().or(to.int_width()).is_some() || value.ty().address_space().is_some() {
        builder.expr(to.zero())
    } else {
        reinterpret(value, to)
    }
}

/// A value's bytes as another type, by way of the stack.
pub fn reinterpret<'b>(value: Expr<'b>, to: Type<'b>) -> Expr<'b> {
    let (from, module) = (value.ty(), value.builder.module());
    let larger = if module.size_of(from) > module.size_of(to) { from } else { to };
    let slot = value.builder.stack_slot(larger, module.align_of(to).max(module.align_of(from)).unwrap_or(1));
    slot.store(value);
    slot.load(to)
}

fn retype_call(call: Inst, ty: Type) {
    let builder = Builder::before(call);
    let mut arguments = call.arguments();
    for (argument, carrier) in arguments.iter_mut().zip(ty.parameters()) {
        *argument = repack(builder.expr(*argument), carrier).value;
    }
    call.replace(repack(builder.call_with_signature(ty, &arguments), call.ty()));
}

fn retype_function(old: Function, ty: Type) {
    let new = old.move_to_signature(ty);
    if let Some(first) = new.instructions().next() {
        let builder = Builder::before(first);
        for (old, new) in old.parameters().into_iter().zip(new.parameters()) {
            old.replace_uses(repack(builder.expr(new), old.ty()));
        }
    }
    if ty.result() != old.value_type().result() {
        for end in new.blocks().map(|block| block.terminator()).filter(|end| end.opcode() == Opcode::Return) {
            let builder = Builder::before(end);
            builder.return_instead(repack(builder.expr(end.operand(0)), ty.result()));
        }
    }
    old.erase_moved();
}

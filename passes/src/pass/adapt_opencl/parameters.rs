//! The parameters that only OpenCL's driver can pass become ones that CUDA's can. docs/opencl-kernels.md has the rules.

use crate::emit::device_copy::device_copy;
use crate::emit::images::description_type;
use crate::emit::pointer_bits::reinterpret;
use crate::job::Job;
use crate::llvm::{Builder, Expr, Function, Global, Module, Type};
use crate::tables::address_spaces::{CONSTANT, GENERIC, GLOBAL, SHARED};

const LOCAL_MEMORY: &str = "__nvptx_local_memory";
/// That of `double16`, OpenCL's widest type.
const LOCAL_ALIGNMENT: u32 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Local,
    Constant,
    Image,
    Sampler,
}

impl Kind {
    /// From a parameter's type in the IR and in the source. One that has been adapted has no kind.
    fn of(ty: Type, source_type: &str) -> Option<Kind> {
        let is_image = ["image1d", "image2d", "image3d"].iter().any(|start| source_type.starts_with(start));
        match ty.address_space()? {
            _ if source_type == "sampler_t" => Some(Kind::Sampler),
            GLOBAL if is_image && source_type.ends_with("_t") => Some(Kind::Image),
            SHARED => Some(Kind::Local),
            CONSTANT => Some(Kind::Constant),
            _ => None,
        }
    }

    fn passed_as(self, module: Module) -> Type {
        match self {
            Kind::Local | Kind::Sampler => module.int(32),
            Kind::Constant => module.pointer(GLOBAL),
            Kind::Image => description_type(module),
        }
    }

    fn host_passes(self) -> &'static str {
        match self {
            Kind::Local => "an offset into dynamic shared memory",
            Kind::Constant => "a pointer to global memory",
            Kind::Image => "a struct that describes the image",
            Kind::Sampler => "the sampler's bits",
        }
    }

    /// What the body expects, made from what the host has passed.
    fn receive<'b>(self, passed: Expr<'b>, expected: Type<'b>) -> Expr<'b> {
        let (builder, module) = (passed.builder, passed.builder.module());
        match self {
            Kind::Local => builder.expr(local_memory(module)).offset(passed),
            Kind::Constant => reinterpret(passed.convert(module.pointer(GENERIC)), CONSTANT),
            Kind::Sampler => passed.convert(expected),
            Kind::Image => {
                let slot = builder.stack_slot(passed.ty(), 8);
                slot.store(passed);
                reinterpret(slot, GLOBAL)
            }
        }
    }
}

fn local_memory(module: Module) -> Global {
    let declared = module.variable(LOCAL_MEMORY).filter(|it| it.ty().address_space() == Some(SHARED));
    let memory = declared.unwrap_or_else(|| module.add_open_array(LOCAL_MEMORY, SHARED));
    memory.align_to(LOCAL_ALIGNMENT);
    memory
}

pub fn adapt<'m>(job: &mut Job<'m>, kernel: Function<'m>) {
    let (module, types) = (job.module, kernel.value_type().parameters());
    let source_types = kernel.attached_texts("kernel_arg_base_type").filter(|names| names.len() == types.len());
    let Some(source_types) = source_types else { return };
    let kinds: Vec<_> = types.iter().zip(&source_types).map(|(&ty, name)| Kind::of(ty, name)).collect();
    if kinds.iter().all(Option::is_none) {
        return;
    }
    if kinds.contains(&Some(Kind::Constant)) && !super::constant_pointers::can_hold_any_address(module) {
        let message = "a 'constant' parameter points to global memory, which a short pointer cannot reach";
        return job.error(kernel, message, "build without -fcuda-short-ptr and -nvptx-short-ptr");
    }
    for (index, kind) in kinds.iter().enumerate().filter_map(|(index, kind)| Some((index, (*kind)?))) {
        job.remark_on(kernel, false, || format!("for parameter {}, the host passes {}", index + 1, kind.host_passes()));
    }
    job.changed();
    keep_for_callers(kernel);

    let passed: Vec<_> = kinds.iter().zip(types).map(|(kind, ty)| kind.map_or(ty, |it| it.passed_as(module))).collect();
    let new = kernel.move_to_signature(kernel.value_type().with_signature(kernel.value_type().result(), &passed));
    let builder = Builder::before(new.instructions().find(|inst| !inst.is_fixed_slot()).expect("it has a body"));
    for (index, ((old, parameter), kind)) in
        kernel.parameters().into_iter().zip(new.parameters()).zip(kinds).enumerate()
    {
        parameter.set_name(&old.name());
        old.replace_uses(kind.map_or(parameter, |kind| kind.receive(builder.expr(parameter), old.ty()).value));
        if kind == Some(Kind::Constant) {
            ["noalias", "readonly"].into_iter().for_each(|promise| new.mark_parameter(index as u32, promise));
        }
    }
    kernel.erase();
}

/// Where clang makes no stubs, a kernel calls another directly, with OpenCL's parameters.
fn keep_for_callers(kernel: Function) {
    if !kernel.calls().is_empty() {
        let copy = device_copy(kernel);
        kernel.calls().into_iter().for_each(|call| call.redirect(copy));
    }
}

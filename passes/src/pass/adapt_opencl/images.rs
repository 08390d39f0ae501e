//! Recognises calls to OpenCL's image functions by their mangled names, and replaces them.

use crate::analysis::mangling::global_name;
use crate::emit::images::{Channel, Image};
use crate::emit::toolkit::vector;
use crate::job::Job;
use crate::llvm::{Builder, Function, Inst, Module, Type};
use crate::tables::images::{Field, QUERIES, Shape};

/// What clang calls to make a sampler of a constant.
const MAKE_SAMPLER: &str = "__translate_sampler_initializer";

const UNSUPPORTED_HELP: &str = "use OpenCL C 1.2's images, read_only or write_only, with no depth, samples or mipmaps; \
                                to read and write one image, pass it twice";

#[derive(Clone, Copy)]
enum Operation {
    Read(Channel),
    Write(Channel),
    Query(Field),
    Sizes,
}

impl Operation {
    fn named(name: &str) -> Option<Operation> {
        let channel = |prefix| match name.strip_prefix(prefix)? {
            "f" | "h" => Some(Channel::Real),
            "i" => Some(Channel::Signed),
            "ui" => Some(Channel::Unsigned),
            _ => None,
        };
        let query = || QUERIES.iter().find(|(known, _)| *known == name).map(|&(_, field)| Operation::Query(field));
        let access = channel("read_image").map(Operation::Read).or(channel("write_image").map(Operation::Write));
        access.or_else(query).or((name == "get_image_dim").then_some(Operation::Sizes))
    }

    /// Whether a function of this type is one of the operation's overloads for an image.
    fn fits(self, module: Module, ty: Type, shape: &Shape, access: &str) -> bool {
        let (int, float, parameters) = (module.int(32), module.float(), ty.parameters());
        let is_pointer = |ty: &Type| ty.address_space().is_some();
        let is_place = |ty: Type, scalar: Type| ty.scalar() == scalar && ty.lanes().unwrap_or(1) == shape.lanes();
        let is_colour = |ty: Type, channel| match channel {
            Channel::Real => ty == float.vector(4) || ty == module.half().vector(4),
            Channel::Signed | Channel::Unsigned => ty == int.vector(4),
        };
        let Some((_, rest)) = parameters.split_first().filter(|(image, _)| is_pointer(image)) else { return false };
        match (self, access, rest) {
            (Operation::Read(channel), "ro", &[place]) => is_colour(ty.result(), channel) && is_place(place, int),
            (Operation::Read(channel), "ro", &[sampler, place]) => {
                let is_sampled = is_pointer(&sampler) && !shape.is_buffer;
                is_sampled && is_colour(ty.result(), channel) && (is_place(place, int) || is_place(place, float))
            }
            (Operation::Write(channel), "wo", &[place, colour]) => {
                ty.result() == module.void() && is_place(place, int) && is_colour(colour, channel)
            }
            (Operation::Query(_), _, []) => ty.result().int_width().is_some(),
            (Operation::Sizes, _, []) => ty.result() == int.vector(shape.axes.next_power_of_two() as u32),
            _ => false,
        }
    }

    fn lower(self, call: Inst, shape: &'static Shape) {
        let builder = Builder::before(call);
        let (module, arguments) = (builder.module(), builder.arguments_of(call));
        let image = Image::new(shape, arguments[0]);
        match self {
            Operation::Read(channel) => {
                // A sampler is a pointer that holds its bits.
                let sampler = if arguments.len() == 3 { arguments[1].convert(module.int(32)) } else { builder.i32(0) };
                let colour = image.read(channel, sampler, arguments[arguments.len() - 1]);
                call.replace(vector(&colour).convert(call.ty()));
            }
            Operation::Write(channel) => {
                let wide = if channel == Channel::Real { module.float() } else { module.int(32) };
                image.write(channel, arguments[1], [0, 1, 2, 3].map(|at| arguments[2].part(at).convert(wide)));
                call.erase();
            }
            Operation::Query(field) => call.replace(image.field(field).convert_unsigned(call.ty())),
            Operation::Sizes => call.replace(image.sizes()),
        }
    }
}

pub fn lower(job: &mut Job) {
    // First, so that a read finds its sampler constant and makes only the code for that one.
    if let Some(maker) = job.module.function(MAKE_SAMPLER).filter(|maker| maker.is_declaration()) {
        lower_samplers(job, maker);
    }
    for function in job.module.functions().filter(|function| function.is_declaration()).collect::<Vec<_>>() {
        lower_calls(job, function);
    }
}

fn lower_samplers(job: &mut Job, maker: Function) {
    for call in maker.calls() {
        if let ([bits], Some(_)) = (&call.arguments()[..], call.ty().address_space())
            && bits.ty().int_width().is_some()
        {
            job.changed();
            call.replace(Builder::before(call).expr(*bits).convert(call.ty()));
        }
    }
    if maker.erase_if_unused() {
        job.changed();
    }
}

fn lower_calls(job: &mut Job, function: Function) {
    let Some(operation) = global_name(&function.name()).and_then(Operation::named) else { return };
    // Such as `read_imagef(ocl_image2d_ro, ocl_sampler, int vector[2])`.
    let signature = function.demangled_name();
    let image_type = signature.split(['(', ',', ')']).nth(1).and_then(|first| first.strip_prefix("ocl_"));
    let Some((kind, access)) = image_type.and_then(|name| name.rsplit_once('_')) else { return };
    // From the last to the first, so that splitting a block moves each instruction once.
    for call in function.calls().into_iter().rev() {
        match Shape::named(kind).filter(|shape| operation.fits(job.module, call.call_type(), shape, access)) {
            Some(shape) => {
                job.rewrote(call, || format!("{signature} is lowered"));
                operation.lower(call, shape);
            }
            None => job.error(call, format!("OpenCL's {signature} is not supported"), UNSUPPORTED_HELP),
        }
    }
    if function.erase_if_unused() {
        job.changed();
    }
}

//! How a call passes a row's values: in which type and how many lanes, by value or through pointers.

use crate::analysis::back_end_limits::has_too_many_parts;
use crate::analysis::math::{Spelling, Symbol};
use crate::emit::toolkit::saturate;
use crate::llvm::{Builder, Expr, Inst, Type, TypeKind, Value};
use crate::tables::math::{Math, MathFunction, Slot, Supplier};

#[derive(Clone)]
pub struct Shape<'m> {
    pub function: &'static MathFunction,
    pub spelling: Spelling,
    /// The scalar floating-point type.
    pub real: Type<'m>,
    pub lanes: Option<u32>,
    /// What each argument is.
    parameters: Vec<Slot>,
    /// What the call returns. Several values make a struct.
    results: Vec<Slot>,
}

fn is_output(slot: &Slot) -> bool {
    matches!(slot, Slot::RealOut | Slot::IntOut)
}

impl<'m> Shape<'m> {
    pub fn of_call(symbol: Symbol<'m>, call: Inst<'m>) -> Option<Shape<'m>> {
        let passed: Vec<_> = call.arguments().iter().map(|argument| argument.ty()).collect();
        Shape::of(symbol.function, symbol.spelling, symbol.real, call.ty(), &passed)
    }

    /// `None` if these types are not the function's. `named` is the type that its name implies.
    pub fn of(
        function: &'static MathFunction,
        spelling: Spelling,
        named: Option<TypeKind>,
        result: Type<'m>,
        passed: &[Type<'m>],
    ) -> Option<Shape<'m>> {
        let (parameters, results) = layout(function, spelling, passed.len());
        let returned = match results.len() {
            0 => (result.kind() == TypeKind::Void).then(Vec::new)?,
            1 => vec![result],
            _ => (result.kind() == TypeKind::Struct).then(|| result.subtypes())?,
        };
        if passed.len() != parameters.len() || returned.len() != results.len() {
            return None;
        }
        let typed = || parameters.iter().zip(passed).chain(results.iter().zip(&returned));
        let real = typed().find(|(slot, _)| **slot == Slot::Real)?.1.scalar();
        let lanes = typed().find_map(|(_, ty)| ty.lanes());
        let fits = |(slot, ty): (&Slot, &Type)| {
            !has_too_many_parts(*ty)
                && ty.lanes().is_none_or(|own| Some(own) == lanes)
                && match slot {
                    Slot::Real => ty.scalar() == real,
                    Slot::Wide => ty.is_real(),
                    Slot::Int | Slot::Long | Slot::Flag => ty.scalar().int_width().is_some(),
                    Slot::Complex => ty.address_space().is_some() || ty.subtypes() == [real, real],
                    _ => ty.address_space().is_some(),
                }
        };
        let as_named = named.is_none_or(|named| {
            lanes.is_none()
                && (named == real.kind() || (named, real.kind()) == (TypeKind::LongDouble, TypeKind::Double))
        });
        let whole_result = returned.iter().all(|ty| ty.lanes() == lanes);
        let well_typed = real.is_real() && as_named && whole_result && typed().all(fits);
        well_typed.then_some(Shape { function, spelling, real, lanes, parameters, results })
    }

    /// Replaces `inst` with what `scalar` makes of each lane's values, with half and bfloat widened to float.
    pub fn rewrite<'b>(
        &self,
        builder: &'b Builder,
        inst: Inst,
        arguments: &[Value],
        scalar: impl Fn(&[Expr<'b>]) -> Vec<Expr<'b>>,
    ) {
        let arguments: Vec<_> =
            self.parameters.iter().zip(arguments).map(|(slot, &it)| (slot, builder.expr(it))).collect();
        let of_lane = |lane| {
            let inputs = arguments.iter().filter(|(slot, _)| !is_output(slot));
            let values = inputs.flat_map(|&(slot, argument)| self.read(*slot, argument, lane));
            values.map(|value| self.widen(value)).collect()
        };
        let inputs: Vec<Vec<_>> = (0..self.lanes.unwrap_or(1)).map(of_lane).collect();
        let by_lane: Vec<_> = inputs.iter().map(|values| scalar(values)).collect();
        let gather = |at: usize, slot: Slot, ty: Type| {
            let values: Vec<_> = by_lane.iter().map(|values| self.convert(slot, values[at], ty.scalar())).collect();
            if self.lanes.is_some() { builder.aggregate(ty, &values) } else { values[0] }
        };
        for (at, &(&slot, pointer)) in arguments.iter().filter(|(slot, _)| is_output(slot)).enumerate() {
            let element = if slot == Slot::RealOut { self.real } else { builder.module().int(32) };
            let ty = self.lanes.map_or(element, |lanes| element.vector(lanes));
            pointer.store(gather(self.results.len() + at, slot, ty));
        }
        match self.results[..] {
            [] => inst.erase(),
            [slot] => inst.replace(gather(0, slot, inst.ty())),
            _ => {
                let fields = self.results.iter().zip(inst.ty().subtypes()).enumerate();
                let fields: Vec<_> = fields.map(|(at, (&slot, ty))| gather(at, slot, ty)).collect();
                inst.replace(builder.aggregate(inst.ty(), &fields));
            }
        }
    }

    fn read<'b>(&self, slot: Slot, argument: Expr<'b>, lane: u32) -> Vec<Expr<'b>> {
        let module = argument.builder.module();
        let scalar = if argument.ty().lanes().is_some() { argument.part(lane) } else { argument };
        match slot {
            Slot::Complex => {
                let in_memory = argument.ty().address_space().is_some();
                let pair = if in_memory { argument.load(self.real.array(2)) } else { argument };
                vec![pair.part(0), pair.part(1)]
            }
            Slot::Int => vec![saturate(scalar, module.int(32))],
            Slot::Long => vec![saturate(scalar, module.int(64))],
            Slot::Pointer => vec![scalar.convert(module.pointer(0))],
            _ => vec![scalar],
        }
    }

    fn widen<'b>(&self, value: Expr<'b>) -> Expr<'b> {
        let as_is = self.function.per_format || self.function.supplier == Supplier::Native;
        let is_narrow = matches!(value.ty().kind(), TypeKind::Half | TypeKind::BFloat);
        if is_narrow && !as_is { value.convert(value.builder.module().float()) } else { value }
    }

    fn convert<'b>(&self, slot: Slot, value: Expr<'b>, to: Type) -> Expr<'b> {
        match slot {
            // OpenCL's true is 1 in a scalar and -1 in a lane.
            Slot::Flag if self.lanes.is_some() => value.ne(0).convert_signed(to),
            Slot::Flag if self.spelling == Spelling::OpenCl || value.ty().int_width() == Some(1) => {
                value.ne(0).convert_unsigned(to)
            }
            _ => value.convert_signed(to),
        }
    }
}

/// The parameters and results of a function in one spelling.
fn layout(function: &MathFunction, spelling: Spelling, argument_count: usize) -> (Vec<Slot>, Vec<Slot>) {
    let in_parts = |slot: &Slot| match slot {
        Slot::Void => vec![],
        Slot::Complex => vec![Slot::Real; 2],
        Slot::RealOut => vec![Slot::Real],
        Slot::IntOut => vec![Slot::Int],
        _ => vec![*slot],
    };
    let (mut results, mut parameters) = (in_parts(&function.signature[0]), function.signature[1..].to_vec());
    match (spelling, function.id) {
        (Spelling::Intrinsic, _) => {
            results.extend(parameters.extract_if(.., |slot| is_output(slot)).flat_map(|it| in_parts(&it)))
        }
        (Spelling::OpenCl, Math::Sincos) if argument_count == 2 => {
            results.extend(parameters.pop().iter().flat_map(in_parts))
        }
        (Spelling::OpenCl, Math::Nan) => parameters = vec![Slot::Int],
        _ if parameters.contains(&Slot::Complex) && argument_count > parameters.len() => {
            parameters = parameters.iter().flat_map(in_parts).collect();
        }
        _ => {}
    }
    (parameters, results)
}

//! Decides what one call of the stdio family prints and returns. It changes nothing.

use super::check::{Checked, Complaint, check, quote, without_long_double};
use super::format::{self, Kind};
use super::message::{Argument, MOST_ARGUMENTS, Message, Piece};
use super::origins::{Origins, Tracer};
use super::run_time;
use crate::llvm::{Inst, Module, Opcode, Signedness, TypeKind, Value};
use crate::tables::address_spaces::CONSTANT;
use crate::tables::stdio::{Action, Role, STREAMS, StdioFunction, VPRINTF};

pub struct Plan<'m> {
    pub call: Inst<'m>,
    pub name: &'static str,
    pub output: Output<'m>,
    pub result: Returned<'m>,
    pub warnings: Vec<Complaint>,
}

pub enum Output<'m> {
    Message(Message<'m>),
    /// A format that is not one constant. It is compared with those that need repair; if it may be any other, it is
    /// passed on with `otherwise`.
    Choice {
        format: Value<'m>,
        repaired: Vec<(Value<'m>, Message<'m>)>,
        otherwise: Option<Vec<Argument<'m>>>,
        /// Whether one of those others is not known, and so is repaired on the device.
        may_be_unknown: bool,
    },
    List {
        format: Value<'m>,
        list: Value<'m>,
    },
    Bytes {
        data: Value<'m>,
        size: Value<'m>,
        count: Value<'m>,
    },
    Assertion([Value<'m>; 4]),
}

#[derive(Clone, Copy)]
pub enum Returned<'m> {
    Nothing,
    /// The device's result: the number of arguments read, or a negative number.
    Status,
    /// OpenCL's: 0, or -1.
    Success,
    Constant(i64),
    Character(Value<'m>),
    /// `fwrite`'s.
    Items {
        size: Value<'m>,
        count: Value<'m>,
    },
}

pub fn plan<'m>(
    call: Inst<'m>,
    function: &'static StdioFunction,
    tracer: &mut Tracer<'m>,
) -> Result<Plan<'m>, Complaint> {
    let (module, mut warnings) = (call.function().module(), Vec::new());
    let (operands, rest) = read_arguments(call, function, tracer, &mut warnings)?;
    let message = |pieces: Vec<Piece<'m>>| Output::Message(pieces.into());
    let (output, result) = match (function.action, &operands[..]) {
        (Action::Format, &[format]) => {
            let output = formatted(module, format, &tracer.origins(format), &rest, &mut warnings)?;
            // OpenCL keeps every format there, and nothing else does.
            let is_opencl = format.ty().address_space() == Some(CONSTANT);
            (output, if is_opencl { Returned::Success } else { Returned::Status })
        }
        (Action::FormatList, &[format, list]) => (Output::List { format, list }, Returned::Status),
        (Action::Line, &[text]) => (message(vec![string(text), Piece::Text(b"\n".to_vec())]), Returned::Constant(1)),
        (Action::String, &[text]) => (message(vec![string(text)]), Returned::Constant(1)),
        (Action::Character, &[value]) => (message(vec![character(value)]), Returned::Character(value)),
        (Action::Bytes, &[data, size, count]) => {
            let known = constant_bytes(data, size, count).map(|text| message(vec![Piece::Text(text)]));
            (known.unwrap_or(Output::Bytes { data, size, count }), Returned::Items { size, count })
        }
        (Action::Flush, []) => (message(Vec::new()), Returned::Constant(0)),
        (Action::Assert, &[condition, file, line, function]) => {
            (Output::Assertion([condition, file, line, function]), Returned::Constant(0))
        }
        _ => unreachable!("the table gives {} the operands of its action", function.name),
    };
    if call.is_used() && matches!(result, Returned::Status) && function.name != VPRINTF.name {
        warnings.push(Complaint::new(
            format!("the return value of {} is used; on the device it counts arguments, not characters", function.name),
            "rely only on its sign: it is negative after a failure",
        ));
    }
    let result = if call.is_used() { result } else { Returned::Nothing };
    Ok(Plan { call, name: function.name, output, result, warnings })
}

/// The action's operands, and the arguments that follow a format.
fn read_arguments<'m>(
    call: Inst<'m>,
    function: &StdioFunction,
    tracer: &mut Tracer<'m>,
    warnings: &mut Vec<Complaint>,
) -> Result<(Vec<Value<'m>>, Vec<Argument<'m>>), Complaint> {
    let (arguments, fixed, name) = (call.arguments(), function.parameters.len(), function.name);
    let declared = || function.parameters.iter().zip(&arguments);
    let is_well_formed = (arguments.len() == fixed || arguments.len() > fixed && function.action == Action::Format)
        && (!call.is_used() || call.ty().int_width().is_some())
        && declared().all(|(parameter, argument)| match parameter.is_pointer {
            true => argument.ty().address_space().is_some(),
            false => argument.ty().int_width().is_some(),
        });
    if !is_well_formed {
        return Err(Complaint::new(
            format!("{name} is called as '{}', which is not its type in C", call.call_type()),
            "declare it as the C library's header does, or give your own function another name",
        ));
    }
    let with_role = |role| declared().filter(move |(parameter, _)| parameter.role == role).map(|(_, &value)| value);
    if !with_role(Role::Stream).all(|stream| tracer.origins(stream).found.iter().all(|it| is_standard(it.value))) {
        return Err(Complaint::new(
            format!("{name} writes to a stream that is not known to be stdout or stderr"),
            "the device has no files: pass stdout or stderr",
        ));
    }
    let variadic = |index: usize| {
        if call.argument_is(index, "byval") {
            let message = format!("argument {} after the format of {name} is a struct", index - fixed + 1);
            warnings.push(Complaint::mistake(message, "pass its members one by one"));
            return None;
        }
        let extension = [("signext", Signedness::Signed), ("zeroext", Signedness::Unsigned)]
            .into_iter()
            .find(|it| call.argument_is(index, it.0));
        Some(Argument { sign: extension.map(|(_, sign)| sign), ..arguments[index].into() })
    };
    Ok((with_role(Role::Operand).collect(), (fixed..arguments.len()).map_while(variadic).collect()))
}

/// Whether a format whose arguments are already in a list has to be read on the device.
pub fn may_need_repair(format: Value) -> bool {
    format.as_c_string().is_none_or(|text| format::needs_repair(&text, MOST_ARGUMENTS))
}

fn is_standard(stream: Value) -> bool {
    // An exported helper outlives the calls that were inlined, and the device has no other stream to give it.
    if let Some(helper) = stream.parameter_of().filter(|function| !function.is_kernel()) {
        return STREAMS.iter().any(|name| helper.module().variable(name).is_some());
    }
    let load = stream.as_inst().filter(|inst| inst.opcode() == Opcode::Load);
    let variable = load.map_or(stream, |load| load.operand(0).strip_pointer_casts());
    variable.as_global().is_some_and(|global| STREAMS.contains(&&*global.name()))
}

fn string(pointer: Value) -> Piece {
    pointer.as_c_string().map_or_else(|| Piece::bare('s', Kind::String, pointer.into()), Piece::Text)
}

fn character(value: Value) -> Piece {
    match value.as_int().map(|code| code as u8) {
        Some(byte @ 1..) => Piece::Text(vec![byte]),
        _ => Piece::bare('c', Kind::Character, value.into()),
    }
}

fn constant_bytes(data: Value, size: Value, count: Value) -> Option<Vec<u8>> {
    let length = usize::try_from(size.as_int()?.checked_mul(count.as_int()?)?).ok()?;
    Some(data.as_c_string()?.get(..length)?.to_vec())
}

fn formatted<'m>(
    module: Module<'m>,
    format: Value<'m>,
    origins: &Origins<'m>,
    arguments: &[Argument<'m>],
    warnings: &mut Vec<Complaint>,
) -> Result<Output<'m>, Complaint> {
    let is_only = origins.found.len() == 1 && !origins.is_open;
    let (mut messages, mut is_known) = (Vec::new(), !origins.is_open && !origins.found.is_empty());
    let (mut used, mut last_text, mut has_mistake) = (vec![false; arguments.len()], Vec::new(), false);
    for origin in &origins.found {
        let is_in_reach = origin.value.is_constant() || origin.value == format.strip_pointer_casts();
        let Some(text) = origin.value.as_c_string().filter(|_| is_in_reach) else {
            is_known = false;
            continue;
        };
        // A candidate may be meant for another call, so its faults are not this one's.
        let is_certain = origin.is_direct || is_only;
        match check(module, origin.value, &text, arguments) {
            Ok(Checked { message, warnings: more, used: also_used }) => {
                warnings.extend(more.into_iter().filter(|_| is_certain));
                used.iter_mut().zip(also_used).for_each(|(used, also)| *used |= also);
                messages.push((origin.value, message));
                last_text = text;
            }
            Err(mistake) if is_certain && mistake.is_mistake => {
                warnings.push(mistake);
                has_mistake = true;
            }
            Err(error) if is_certain => return Err(error),
            Err(_) => is_known = false,
        }
    }
    if let Some(unused) = used.iter().position(|&used| !used).filter(|_| is_known && !has_mistake) {
        let message = format!("argument {} is unused by the format {}", unused + 1, quote(&last_text));
        warnings.push(Complaint::new(message, "add a conversion for it, or remove it"));
    }
    if is_known && !has_mistake && messages.len() == 1 {
        return Ok(Output::Message(messages.remove(0).1));
    }
    let (sound, repaired): (Vec<_>, Vec<_>) = messages.into_iter().partition(|(_, it)| it.sound_format.is_some());
    let count = match (is_known, has_mistake) {
        // The device gets a wrong format as it would without us.
        (true, true) => Some(arguments.iter().take_while(|argument| as_scalar(module, argument).is_some()).count()),
        (true, false) => sound.iter().map(|(_, it)| it.arguments_read).max(),
        (false, _) => Some(arguments.len()),
    };
    let otherwise = count.map(|count| passed_on(module, &arguments[..count])).transpose()?;
    Ok(Output::Choice { format, repaired, otherwise, may_be_unknown: !is_known })
}

/// The arguments of a format that is not rewritten here.
fn passed_on<'m>(module: Module<'m>, arguments: &[Argument<'m>]) -> Result<Vec<Argument<'m>>, Complaint> {
    const HELP: &str = "make the format a constant";
    if arguments.len() > run_time::MOST_ARGUMENTS {
        let (count, most) = (arguments.len(), run_time::MOST_ARGUMENTS);
        return Err(Complaint::new(format!("a run-time format has {count} arguments, and can take {most}"), HELP));
    }
    let scalar = |(index, argument): (usize, &Argument<'m>)| {
        as_scalar(module, argument).ok_or_else(|| {
            let ty = argument.value.ty();
            let message =
                format!("argument {} of a run-time format is a {ty}, which the device cannot read", index + 1);
            Complaint::new(message, format!("{HELP}, or pass only integers, doubles and pointers"))
        })
    };
    arguments.iter().enumerate().map(scalar).collect()
}

fn as_scalar<'m>(module: Module<'m>, argument: &Argument<'m>) -> Option<Argument<'m>> {
    let ty = argument.value.ty();
    let is_scalar = ty.is_real() || matches!(ty.kind(), TypeKind::Int(..=64) | TypeKind::Pointer { .. });
    Some(Argument { value: without_long_double(module, argument.value).filter(|_| is_scalar)?, ..*argument })
}

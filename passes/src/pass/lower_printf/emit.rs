//! Replaces the calls of one function with what was planned for them.

use super::device::{Device, StackArea, generic};
use super::message::{Argument, Message};
use super::plan::{Output, Plan, Returned, may_need_repair};
use super::run_time;
use super::spell::{Speller, Spelling};
use super::text_functions::TextFunctions;
use crate::llvm::{Builder, Expr, Function, Value};

/// The device's routines, each present if a plan needs it.
pub struct Routines<'m> {
    pub device: Option<Device<'m>>,
    pub assertfail: Option<Function<'m>>,
    pub functions: TextFunctions<'m>,
}

/// `plans` are one function's, in order.
pub fn emit<'m>(plans: &[Plan<'m>], routines: &Routines<'m>) {
    let (buffer, scratch) = (StackArea::default(), StackArea::default());
    let mut results = Vec::new();
    // From the last, so that splitting a block moves few instructions.
    for plan in plans.iter().rev() {
        let builder = Builder::before(plan.call);
        let status = match (&plan.output, &routines.device, routines.assertfail) {
            (Output::Assertion(operands), _, Some(assertfail)) => fail_assertion(builder, assertfail, operands),
            (output, Some(device), _) => {
                let speller = Speller { builder, device, functions: &routines.functions, scratch: &scratch };
                let wants_status = matches!(plan.result, Returned::Status);
                Printer { speller, buffer: &buffer, wants_status }.output(output)
            }
            _ => builder.i32(0),
        };
        results
            .push((plan.call, result(plan.result, status).map(|result| result.convert_signed(plan.call.ty()).value)));
    }
    // Only now, because one call's result may be another's argument.
    for (call, result) in results {
        match result {
            Some(result) => call.replace(result),
            None => call.erase(),
        }
    }
    scratch.finish("printf_scratch");
    buffer.finish("printf_arguments");
}

fn fail_assertion<'b>(builder: &'b Builder, assertfail: Function, operands: &[Value; 4]) -> Expr<'b> {
    // The last parameter is the size of a character.
    let arguments = operands.iter().map(|&operand| builder.expr(operand)).chain([builder.i32(1)]);
    let converted = arguments.zip(assertfail.value_type().parameters()).map(|(value, ty)| value.convert_unsigned(ty));
    builder.call(assertfail, &converted.collect::<Vec<_>>());
    builder.i32(0)
}

fn result<'b>(returned: Returned<'b>, status: Expr<'b>) -> Option<Expr<'b>> {
    let builder = status.builder;
    Some(match returned {
        Returned::Nothing => return None,
        Returned::Status => status,
        Returned::Success => status.ashr(31),
        Returned::Constant(value) => builder.i32(value),
        Returned::Character(value) => builder.expr(value).convert_unsigned(status.ty()) & 0xff,
        Returned::Items { size, count } => builder.expr(size).ne(0).select(builder.expr(count), 0),
    })
}

/// Each method gives the i32 status of what it printed.
struct Printer<'a, 'b> {
    speller: Speller<'a, 'b>,
    buffer: &'a StackArea<'b>,
    wants_status: bool,
}

impl<'b> Printer<'_, 'b> {
    fn output(&self, output: &Output) -> Expr<'b> {
        let Speller { builder, device, functions, .. } = self.speller;
        match *output {
            Output::Message(ref message) => self.message(message),
            Output::Choice { format, ref repaired, ref otherwise, may_be_unknown } => {
                self.choice(generic(builder.expr(format)), repaired, otherwise.as_deref(), may_be_unknown)
            }
            Output::List { format, list } => {
                self.list(builder.expr(format), builder.expr(list), may_need_repair(format))
            }
            Output::Bytes { data, size, count } => {
                let [size, count] = [size, count].map(|it| builder.expr(it).convert_unsigned(builder.module().int(64)));
                functions.write(device, generic(builder.expr(data)), size * count, builder.i32(0))
            }
            Output::Assertion(_) => unreachable!("an assertion is not printed"),
        }
    }

    fn list(&self, format: Expr<'b>, list: Expr<'b>, repairs: bool) -> Expr<'b> {
        let Speller { device, functions, .. } = self.speller;
        if repairs {
            run_time::print(functions, device, generic(format), generic(list))
        } else {
            device.print_list(format, list)
        }
    }

    fn choice(
        &self,
        format: Expr<'b>,
        repaired: &[(Value, Message)],
        otherwise: Option<&[Argument]>,
        may_be_unknown: bool,
    ) -> Expr<'b> {
        let builder = self.speller.builder;
        let pass_on = |arguments: &[Argument]| {
            let promoted: Vec<_> = arguments.iter().map(|&argument| self.speller.promoted(argument)).collect();
            self.list(format, self.buffer.pack(builder, &promoted), may_be_unknown)
        };
        if let ([], Some(arguments)) = (repaired, otherwise) {
            return pass_on(arguments);
        }
        // Equal strings may come to share an address, so only the first match counts.
        let (mut is_pending, mut status) = (builder.bool(true), builder.i32(0));
        for (index, (constant, message)) in repaired.iter().enumerate() {
            let is_last_choice = otherwise.is_none() && index + 1 == repaired.len();
            let mut is_chosen = is_pending;
            if !is_last_choice {
                is_chosen = format.eq(generic(builder.expr(*constant))) & is_pending;
                is_pending = is_pending ^ is_chosen;
            }
            [status] = builder.branch(is_chosen, || [self.message(message)], || [status]);
        }
        otherwise.map_or(status, |arguments| builder.branch(is_pending, || [pass_on(arguments)], || [status])[0])
    }

    fn message(&self, message: &Message) -> Expr<'b> {
        let builder = self.speller.builder;
        let mut lowest: Option<Expr> = None;
        for part in message.parts() {
            self.speller.scratch.rewind();
            let spellings: Vec<_> = part.iter().map(|piece| self.speller.spell(piece)).collect();
            if let Some(format) = message.sound_format {
                return self.call(builder.expr(format), &spellings);
            }
            let overflows = spellings.iter().filter_map(|spelling| Some(spelling.overflow?.happened));
            let status = match overflows.reduce(|any, next| any | next) {
                Some(any) => builder.rarely(any, || [self.piecemeal(&spellings)], || [self.at_once(&spellings)])[0],
                None => self.at_once(&spellings),
            };
            lowest = Some(lowest.map_or(status, |lowest| lowest.smin(status)));
        }
        // A repaired format reads other arguments than the user's.
        let status = lowest.unwrap_or(builder.i32(0));
        if self.wants_status { status.slt(0).select(status, message.arguments_read as i64) } else { status }
    }

    fn at_once(&self, spellings: &[Spelling<'b>]) -> Expr<'b> {
        self.call(self.speller.format(spellings), spellings)
    }

    fn piecemeal(&self, spellings: &[Spelling<'b>]) -> Expr<'b> {
        let Speller { builder, device, functions, .. } = self.speller;
        let mut status = builder.i32(0);
        for run in spellings.chunk_by(|first, second| first.overflow.is_none() && second.overflow.is_none()) {
            status = match run[0].overflow {
                Some(string) => functions.write(device, string.data, string.length, string.width),
                None => self.at_once(run),
            };
        }
        status
    }

    fn call(&self, format: Expr<'b>, spellings: &[Spelling<'b>]) -> Expr<'b> {
        let arguments: Vec<_> = spellings.iter().flat_map(|spelling| spelling.arguments.iter().copied()).collect();
        self.speller.device.print(self.buffer, format, &arguments)
    }
}

//! Device code that gathers a format and arguments that `vprintf` reads rightly, and prints them when they fill up.

use crate::llvm::{Builder, Expr};
use crate::pass::lower_printf::device::Device;
use crate::pass::lower_printf::message::MOST_ARGUMENTS;
use crate::pass::lower_printf::text_functions::{TextFunctions, byte};

const TEXT_BYTES: i64 = 512;
/// More than the longest directive that is written.
const DIRECTIVE_BYTES: i64 = 32;

/// Offsets in the state. Four `i32`s come first.
const TEXT_LENGTH: i64 = 0;
const LIST_LENGTH: i64 = 4;
const ARGUMENTS: i64 = 8;
const STATUS: i64 = 12;
const LIST: i64 = 16;
const TEXT: i64 = LIST + 8 * MOST_ARGUMENTS as i64;

#[derive(Clone, Copy)]
pub struct Output<'a, 'b> {
    functions: &'a TextFunctions<'b>,
    device: &'a Device<'b>,
    state: Expr<'b>,
}

impl<'a, 'b> Output<'a, 'b> {
    pub fn new(functions: &'a TextFunctions<'b>, device: &'a Device<'b>, builder: &'b Builder) -> Self {
        let state = builder.stack_slot(builder.module().int(8).array((TEXT + TEXT_BYTES) as u64), 8);
        let output = Output { functions, device, state };
        [TEXT_LENGTH, LIST_LENGTH, ARGUMENTS, STATUS].into_iter().for_each(|field| output.set(field, builder.i32(0)));
        output
    }

    fn at(self, offset: i64) -> Expr<'b> {
        self.state.offset(self.state.builder.i64(offset))
    }

    fn get(self, field: i64) -> Expr<'b> {
        self.at(field).load(self.state.builder.module().int(32))
    }

    fn set(self, field: i64, value: Expr<'b>) {
        self.at(field).store(value);
    }

    /// Calls a function of the state and these arguments, which `body` defines.
    fn call(self, name: &'static str, arguments: &[Expr<'b>], body: impl for<'c> FnOnce(Output<'a, 'c>, &[Expr<'c>])) {
        let (result, Output { functions, device, .. }) = (self.state.builder.module().void(), self);
        functions.call(name, result, &[&[self.state], arguments].concat(), |_, parameters| {
            body(Output { functions, device, state: parameters[0] }, &parameters[1..]);
            parameters[0]
        });
    }

    /// Prints what is left, and gives the lowest status that the device returned.
    pub fn finish(self) -> Expr<'b> {
        self.print();
        self.get(STATUS)
    }

    fn print(self) {
        self.call("print_gathered", &[], |output, _| {
            let builder = output.state.builder;
            output.at(TEXT).offset(output.get(TEXT_LENGTH)).store(byte(builder, 0));
            output.set(STATUS, output.get(STATUS).smin(output.device.print_list(output.at(TEXT), output.at(LIST))));
            [TEXT_LENGTH, LIST_LENGTH, ARGUMENTS].into_iter().for_each(|field| output.set(field, builder.i32(0)));
        });
    }

    /// Makes sure that a directive and this many arguments fit.
    pub fn make_room(self, arguments: Expr<'b>) {
        let is_full = self.get(TEXT_LENGTH).sgt(TEXT_BYTES - DIRECTIVE_BYTES)
            | (self.get(ARGUMENTS) + arguments).sgt(MOST_ARGUMENTS as i64);
        super::when(is_full, || self.print());
    }

    /// Adds a byte of a directive, if `is_wanted`.
    pub fn spell(self, character: Expr<'b>, is_wanted: Expr<'b>) {
        let length = self.get(TEXT_LENGTH);
        self.at(TEXT).offset(length).store(character.convert(self.state.builder.module().int(8)));
        self.set(TEXT_LENGTH, length + is_wanted.convert_unsigned(length.ty()));
    }

    /// Adds a precision, unless it is negative.
    pub fn spell_precision(self, precision: Expr<'b>) {
        let end = self.functions.spell_precision(self.at(TEXT).offset(self.get(TEXT_LENGTH)), precision);
        self.set(TEXT_LENGTH, end.convert(precision.ty()) - self.at(TEXT).convert(precision.ty()));
    }

    /// Adds an argument from an `i64`, of which it may take only the low half.
    pub fn pass(self, value: Expr<'b>, takes_eight_bytes: Expr<'b>) {
        let builder = self.state.builder;
        let size = takes_eight_bytes.select(builder.i32(8), 4);
        let offset = (self.get(LIST_LENGTH) + size - 1) & -size;
        self.at(LIST).offset(offset).store_with_alignment(value, 4);
        self.set(LIST_LENGTH, offset + size);
        self.set(ARGUMENTS, self.get(ARGUMENTS) + 1);
    }

    /// Adds a character to be printed as it is, `count` times if that is positive. Both are `i32`s.
    pub fn repeat(self, character: Expr<'b>, count: Expr<'b>) {
        self.call("gather_text", &[character, count], |output, parameters| {
            let (builder, character) = (output.state.builder, parameters[0]);
            super::count_to(parameters[1], |_| {
                output.make_room(builder.i32(0));
                output.spell(character, builder.bool(true));
                output.spell(character, character.eq(i64::from(b'%')));
            });
        });
    }
}

//! The device's routine for a format that is known only at run time, or whose arguments are already in a list.
//!
//! It reads the format once. If the device prints all of it rightly, it is passed on. Otherwise the routine reads it
//! again, and builds a format and a list that the device does print rightly.

mod directive;
mod output;

use super::device::Device;
use super::format::Kind;
use super::message;
use super::spell::NULL_STRING;
use super::text_functions::TextFunctions;
use crate::emit::toolkit::leading_zeros;
use crate::llvm::Expr;
use directive::{Directive, FLAGS, Field, KEPT_FLAGS, peek};
use output::Output;

/// Each has a bit in an `i128`. C promises 127.
pub const MOST_ARGUMENTS: usize = 127;

/// Gives the device's status: the number of arguments read, or a negative number.
pub fn print<'b>(functions: &TextFunctions<'b>, device: &Device<'b>, format: Expr<'b>, list: Expr<'b>) -> Expr<'b> {
    functions.call("print_any_format", format.builder.module().int(32), &[format, list], |builder, parameters| {
        let (format, list, directive) = (parameters[0], parameters[1], Directive::new(builder));
        builder.return_if(format.eq(builder.expr(format.ty().zero())), || device.print_list(format, list));
        let [is_native, count, wide] = survey(functions, format, directive);
        builder.return_if(is_native & count.sle(message::MOST_ARGUMENTS as i64), || device.print_list(format, list));
        when(count.sgt(MOST_ARGUMENTS as i64), || _ = builder.intrinsic("llvm.trap", &[], &[]));

        let printer =
            Printer { functions, device, output: Output::new(functions, device, builder), directive, list, wide };
        directive.set(Field::Taken, builder.i32(0));
        let step = |[at]: [_; 1]| {
            builder.branch(is_percent(at), || [printer.directive(at)], || [printer.text(at, builder.i32(1))])
        };
        builder.repeat_while([format], |[at]| peek(at).ne(0), step);
        let status = printer.output.finish();
        status.slt(0).select(status, count)
    })
}

fn when(condition: Expr, then: impl FnOnce()) {
    let then = || {
        then();
        []
    };
    condition.builder.branch(condition, then, || []);
}

fn count_to<'b>(count: Expr<'b>, body: impl FnOnce(Expr<'b>)) {
    let step = |[index]: [_; 1]| {
        body(index);
        [index + 1]
    };
    count.builder.repeat_while([count.like(0)], |[index]| index.slt(count), step);
}

fn is_percent(at: Expr) -> Expr {
    peek(at).eq(i64::from(b'%'))
}

/// Whether the device knows every directive, how many arguments they take, and a bit for each that takes eight bytes.
fn survey<'b>(functions: &TextFunctions<'b>, format: Expr<'b>, directive: Directive<'b>) -> [Expr<'b>; 3] {
    let (builder, mask) = (format.builder, format.builder.module().int(128));
    directive.set(Field::Taken, builder.i32(0));
    let step = |[at, is_native, count, wide]: [Expr<'b>; 4]| {
        let next = at.offset(builder.i32(1));
        let read = || {
            let end = directive.read(functions, next);
            let taken = [Field::Argument, Field::WidthArgument, Field::PrecisionArgument].map(|it| directive.get(it));
            let bit = directive.takes_eight_bytes().convert_unsigned(mask) << (taken[0] & 127).convert_unsigned(mask);
            [
                end,
                is_native & directive.get(Field::IsNative).ne(0),
                taken.into_iter().fold(count, Expr::smax),
                wide | bit,
            ]
        };
        builder.branch(is_percent(at), read, || [next, is_native, count, wide])
    };
    let start = [format, builder.bool(true), builder.i32(0), builder.expr(mask.zero())];
    let [_, found @ ..] = builder.repeat_while(start, |[at, ..]| peek(at).ne(0), step);
    found
}

struct Printer<'a, 'b> {
    functions: &'a TextFunctions<'b>,
    device: &'a Device<'b>,
    output: Output<'a, 'b>,
    directive: Directive<'b>,
    list: Expr<'b>,
    /// Bit `n` is set if argument `n` takes eight bytes.
    wide: Expr<'b>,
}

/// What a directive comes to once its arguments are read.
#[derive(Clone, Copy)]
struct Filled<'b> {
    /// An `i64`.
    value: Expr<'b>,
    /// Negative for the left.
    width: Expr<'b>,
    precision: Expr<'b>,
}

impl<'b> Printer<'_, 'b> {
    /// Prints some bytes as they are, and returns their end.
    fn text(&self, start: Expr<'b>, length: Expr<'b>) -> Expr<'b> {
        count_to(length, |index| self.output.repeat(peek(start.offset(index)), length.like(1)));
        start.offset(length)
    }

    /// Prints the directive that starts here, and returns its end.
    fn directive(&self, start: Expr<'b>) -> Expr<'b> {
        let (builder, directive) = (start.builder, self.directive);
        let end = directive.read(self.functions, start.offset(builder.i32(1)));
        let (conversion, is_known) = (directive.get(Field::Conversion), directive.get(Field::Kind).sge(0));
        // Nothing on the device knows how many characters there were.
        when(conversion.eq(i64::from(b'n')), || _ = builder.intrinsic("llvm.trap", &[], &[]));
        when(!is_known, || {
            let length = end.convert(conversion.ty()) - start.convert(conversion.ty());
            self.text(start, conversion.eq(i64::from(b'%')).select(length.like(1), length));
        });
        when(is_known, || {
            let amount = |field, given| {
                let index = directive.get(given);
                builder.branch(index.eq(0), || [directive.get(field)], || [self.argument(index).convert(index.ty())])[0]
            };
            let width = amount(Field::Width, Field::WidthArgument);
            let filled = Filled {
                value: self.argument(directive.get(Field::Argument)),
                width: directive.has_flag(b'-').select(width.smin(-width), width),
                precision: amount(Field::Precision, Field::PrecisionArgument),
            };
            let is_copied = directive.is(Kind::String) & (filled.precision.sge(0) | directive.get(Field::Bits).ne(0));
            when(is_copied, || self.string(filled));
            when(directive.is(Kind::Binary), || self.binary(filled));
            when(!is_copied & !directive.is(Kind::Binary), || self.for_device(filled));
        });
        end
    }

    /// An argument's bytes as an `i64`.
    fn argument(&self, index: Expr<'b>) -> Expr<'b> {
        let module = index.builder.module();
        self.functions.call("list_argument", module.int(64), &[self.list, self.wide, index], |builder, parameters| {
            let step = |[_, end, wide, left]: [Expr<'_>; 4]| {
                let size = (builder.expr(wide) & 2).ne(0).select(builder.i32(8), 4);
                let start = (builder.expr(end) + size - 1) & -size;
                [start, start + size, builder.expr(wide).lshr(1), builder.expr(left) - 1]
            };
            let first = [builder.i32(0), builder.i32(0), parameters[1], parameters[2]];
            let [start, end, ..] = builder.repeat_while(first, |[.., left]| left.sgt(0), step);
            let (place, long) = (parameters[0].offset(start), module.int(64));
            builder.return_if((end - start).eq(8), || place.load_with_alignment(long, 4));
            place.load(module.int(32)).convert_unsigned(long)
        })
    }

    /// The integer that the directive's length modifier leaves of the value.
    fn integer(&self, value: Expr<'b>) -> Expr<'b> {
        let unused = (64 - self.directive.get(Field::Bits)).convert_signed(value.ty());
        self.directive.is(Kind::Signed).select((value << unused).ashr(unused), (value << unused).lshr(unused))
    }

    fn for_device(&self, Filled { value, width, precision }: Filled<'b>) {
        let (builder, Printer { output, directive, .. }) = (value.builder, self);
        let spell = |character: u8, is_wanted| output.spell(builder.i32(character.into()), is_wanted);
        let (is_integer, has_width) = (directive.is(Kind::Signed) | directive.is(Kind::Unsigned), width.ne(0));
        output.make_room(has_width.select(builder.i32(2), 1));
        spell(b'%', builder.bool(true));
        FLAGS[..KEPT_FLAGS].iter().for_each(|&flag| spell(flag, directive.has_flag(flag)));
        spell(b'*', has_width);
        when(has_width, || output.pass(width.convert_signed(value.ty()), builder.bool(false)));
        output.spell_precision(precision);
        b"ll".iter().for_each(|&letter| spell(letter, is_integer));
        output.spell(directive.get(Field::Conversion), builder.bool(true));
        output.pass(is_integer.select(self.integer(value), value), is_integer | directive.takes_eight_bytes());
    }

    /// Prints what `body` does, which is `length` characters, in a field of this width.
    fn padded(&self, width: Expr<'b>, length: Expr<'b>, body: impl FnOnce()) {
        let space = width.like(i64::from(b' '));
        self.output.repeat(space, width - length);
        body();
        self.output.repeat(space, -width - length);
    }

    /// A string that may have no NUL, or a wide one, whose characters are ASCII in the C locale.
    fn string(&self, Filled { value, width, precision }: Filled<'b>) {
        let builder = value.builder;
        let stand_in = |text| self.device.string(builder, text);
        let for_null = precision.ult(NULL_STRING.len() as i64).select(stand_in(b""), stand_in(NULL_STRING));
        let text = value.eq(0).select(for_null, value.convert(for_null.ty()));
        let stride = (self.directive.get(Field::Bits).ne(0) & value.ne(0)).select(builder.i32(4), 1);
        let character = |index: Expr<'b>| peek(text.offset(index * stride));
        let goes_on = |[length]: [Expr<'b>; 1]| {
            builder.branch(length.ult(precision), || [character(length).ne(0)], || [builder.bool(false)])[0]
        };
        let [length] = builder.repeat_while([builder.i32(0)], goes_on, |[length]| [length + 1]);
        self.padded(width, length, || count_to(length, |index| self.output.repeat(character(index), index.like(1))));
    }

    fn binary(&self, Filled { value, width, precision }: Filled<'b>) {
        let (value, zero) = (self.integer(value), width.like(i64::from(b'0')));
        let digits = 64 - leading_zeros(value).convert(width.ty());
        let has_prefix = (self.directive.has_flag(b'#') & value.ne(0)).convert_unsigned(width.ty());
        let filling = self.directive.has_flag(b'0').select(width - has_prefix * 2, 1).smax(1);
        let shown = precision.slt(0).select(filling, precision).smax(digits);
        self.padded(width, shown + has_prefix * 2, || {
            self.output.repeat(zero, has_prefix);
            self.output.repeat(self.directive.get(Field::Conversion), has_prefix);
            self.output.repeat(zero, shown - digits);
            count_to(digits, |index| {
                let bit = value.lshr((digits - 1 - index).convert_signed(value.ty())).convert(zero.ty()) & 1;
                self.output.repeat(zero + bit, index.like(1));
            });
        });
    }
}

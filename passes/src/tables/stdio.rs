//! The C library's output functions that the device can serve, and glibc's other names for them.

/// What a function does with its [`Role::Operand`]s, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A format, and then any number of arguments.
    Format,
    /// A format and a `va_list`.
    FormatList,
    /// A string and a newline.
    Line,
    String,
    Character,
    /// Data, the size of an item and the number of items.
    Bytes,
    /// Nothing: the driver decides when output appears.
    Flush,
    /// The condition, the file, the line and the function of a failed assertion.
    Assert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Operand,
    /// It must be one of [`STREAMS`].
    Stream,
    Ignored,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub role: Role,
    /// Otherwise it is an integer.
    pub is_pointer: bool,
}

#[derive(Debug)]
pub struct StdioFunction {
    pub name: &'static str,
    pub action: Action,
    pub parameters: &'static [Parameter],
}

impl StdioFunction {
    pub fn names_stream(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.is_pointer && parameter.role != Role::Operand)
    }
}

const POINTER: Parameter = Parameter { role: Role::Operand, is_pointer: true };
const INTEGER: Parameter = Parameter { role: Role::Operand, is_pointer: false };
const STREAM: Parameter = Parameter { role: Role::Stream, is_pointer: true };
const ANY_STREAM: Parameter = Parameter { role: Role::Ignored, is_pointer: true };
const FORTIFY_LEVEL: Parameter = Parameter { role: Role::Ignored, is_pointer: false };

const fn row(name: &'static str, action: Action, parameters: &'static [Parameter]) -> StdioFunction {
    StdioFunction { name, action, parameters }
}

pub const PRINTF: StdioFunction = row("printf", Action::Format, &[POINTER]);

/// The device has this one. Only the calls that it would print wrongly are lowered.
pub const VPRINTF: StdioFunction = row("vprintf", Action::FormatList, &[POINTER, POINTER]);

pub const FUNCTIONS: &[StdioFunction] = &[
    PRINTF,
    row("__printf_chk", Action::Format, &[FORTIFY_LEVEL, POINTER]),
    row("fprintf", Action::Format, &[STREAM, POINTER]),
    row("__fprintf_chk", Action::Format, &[STREAM, FORTIFY_LEVEL, POINTER]),
    row("__vprintf_chk", Action::FormatList, &[FORTIFY_LEVEL, POINTER, POINTER]),
    row("vfprintf", Action::FormatList, &[STREAM, POINTER, POINTER]),
    row("__vfprintf_chk", Action::FormatList, &[STREAM, FORTIFY_LEVEL, POINTER, POINTER]),
    row("puts", Action::Line, &[POINTER]),
    row("fputs", Action::String, &[POINTER, STREAM]),
    row("fputs_unlocked", Action::String, &[POINTER, STREAM]),
    row("putchar", Action::Character, &[INTEGER]),
    row("putchar_unlocked", Action::Character, &[INTEGER]),
    row("putc", Action::Character, &[INTEGER, STREAM]),
    row("putc_unlocked", Action::Character, &[INTEGER, STREAM]),
    row("_IO_putc", Action::Character, &[INTEGER, STREAM]),
    row("fputc", Action::Character, &[INTEGER, STREAM]),
    row("fputc_unlocked", Action::Character, &[INTEGER, STREAM]),
    row("fwrite", Action::Bytes, &[POINTER, INTEGER, INTEGER, STREAM]),
    row("fwrite_unlocked", Action::Bytes, &[POINTER, INTEGER, INTEGER, STREAM]),
    row("fflush", Action::Flush, &[ANY_STREAM]),
    row("fflush_unlocked", Action::Flush, &[ANY_STREAM]),
    row("__assert_fail", Action::Assert, &[POINTER, POINTER, INTEGER, POINTER]),
];

/// The variables that hold standard output and standard error, in glibc and in the BSDs. The device has one stream.
pub const STREAMS: &[&str] = &["stdout", "stderr", "__stdoutp", "__stderrp"];

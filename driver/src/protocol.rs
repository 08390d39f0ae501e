//! What a caller asks of a worker, and what it hears back.

use anstyle::{AnsiColor, Style};
use borsh::{BorshDeserialize, BorshSerialize};
use nvptx_compiler::{Diagnostic, Remark, Severity};
use nvptx_passes::Location;
use std::fmt;

/// The most that the modules of one program may come to.
pub(crate) const MOST_BYTES: usize = 1 << 30;

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Module {
    pub name: String,
    pub bytes: Vec<u8>,
    pub is_lazy: bool,
}

#[derive(Default, BorshSerialize, BorshDeserialize)]
pub struct Request {
    /// The passes' parameters, as in `sm=90;ftz`.
    pub parameters: Vec<String>,
    pub optimize: bool,
    pub product: Product,
    pub libdevice: Option<String>,
    pub ptxas: Option<String>,
    pub ptxas_arguments: Vec<String>,
    pub wants_remarks: bool,
    pub checks_nvvm_version: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum, BorshSerialize, BorshDeserialize)]
pub enum Product {
    /// PTX, the GPU's assembly language
    #[default]
    Ptx,
    /// Machine code, made by ptxas
    Cubin,
    /// The IR that the passes leave, as text
    Ir,
    /// The architectures that each kernel runs on; with --sm, after the passes
    Requirements,
    #[value(skip)]
    Nothing,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Response {
    pub output: Result<Vec<u8>, Failure>,
    pub messages: Vec<Message>,
}

#[derive(Clone, Copy, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Failure {
    BadOption,
    NoModule,
    InvalidIr,
    OtherNvvmVersion,
    Unsupported,
    /// The worker is not fit for another request.
    Stopped,
}

#[derive(Clone, Copy, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Kind {
    Error,
    Warning,
    Remark,
    Missed,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Message {
    pub kind: Kind,
    /// A file, a line and a column. A number that is not known is 0.
    pub place: Option<(String, u32, u32)>,
    pub body: String,
}

impl Response {
    pub fn failed(failure: Failure, message: impl Into<String>, help: impl Into<String>) -> Response {
        Response { output: Err(failure), messages: vec![Diagnostic::error(message, help).into()] }
    }
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Kind::Error => "error",
            Kind::Warning => "warning",
            Kind::Remark => "remark",
            Kind::Missed => "missed",
        }
    }

    fn colour(self) -> AnsiColor {
        match self {
            Kind::Error => AnsiColor::Red,
            Kind::Warning => AnsiColor::Magenta,
            Kind::Remark | Kind::Missed => AnsiColor::Blue,
        }
    }
}

fn place_of(Location { file, line, column, .. }: Location) -> (String, u32, u32) {
    (file, line, column)
}

impl From<Diagnostic> for Message {
    fn from(diagnostic: Diagnostic) -> Message {
        let kind = if diagnostic.severity == Severity::Error { Kind::Error } else { Kind::Warning };
        Message { kind, body: diagnostic.body(), place: diagnostic.location.map(place_of) }
    }
}

impl From<Remark> for Message {
    fn from(Remark { pass, is_missed, text, location, function, .. }: Remark) -> Message {
        let owner =
            if location.is_some() { String::new() } else { format!("in {}: ", nvptx_passes::demangle(&function)) };
        let kind = if is_missed { Kind::Missed } else { Kind::Remark };
        Message { kind, body: format!("{owner}{text} [{pass}]"), place: location.map(place_of) }
    }
}

/// The alternate form, `{:#}`, has colours.
impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [bold, coloured] = match out.alternate() {
            true => [Style::new().bold(), self.kind.colour().on_default().bold()],
            false => [Style::new(); 2],
        };
        if let Some((file, line, column)) = self.place.clone() {
            write!(out, "{bold}{}:{bold:#} ", Location { file, directory: String::new(), line, column })?;
        }
        write!(out, "{coloured}{}:{coloured:#} {}", self.kind.word(), self.body)
    }
}

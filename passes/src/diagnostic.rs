//! Errors and warnings as values, and how they reach the host.

use crate::llvm::{Location, Message, Scope};
use crate::target::Ptx;
use rustc_hash::FxHashSet;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Warning,
    Error,
}

/// The thing and its need, the way there, and the way out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub location: Option<Location>,
    /// The symbol of the function at fault.
    pub function: Option<String>,
    /// Such as `in warp_sum(int), called from kernel histogram(int*) at reduce.cu:31`.
    pub call_chain: Option<String>,
    pub help: String,
}

/// A rewrite, or one that was nearly made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// Such as `nvptx-tune`.
    pub pass: String,
    pub is_missed: bool,
    pub text: String,
    pub location: Option<Location>,
    /// The function's symbol.
    pub function: String,
}

/// What a run did and found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    pub changed: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// What a printing pass wrote.
    pub printed: String,
    /// Empty unless `Options::keep_remarks` asks for them.
    pub remarks: Vec<Remark>,
    /// The newest PTX version that an error asks for.
    pub needed_ptx: Option<Ptx>,
    pub(crate) remarked: FxHashSet<(Location, String)>,
}

impl Diagnostic {
    /// An error that belongs to no place in the module.
    pub fn error(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        let (message, help) = (message.into(), help.into());
        Diagnostic { severity: Severity::Error, message, location: None, function: None, call_chain: None, help }
    }

    /// All that follows the place and the word `error` or `warning`.
    pub fn body(&self) -> String {
        let chain = self.call_chain.as_ref().map_or(String::new(), |chain| format!("\n  {chain}"));
        format!("{}{chain}\n  help: {}", self.message, self.help)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(out, "{location}: ")?;
        }
        write!(out, "{}: {}", if self.severity == Severity::Error { "error" } else { "warning" }, self.body())
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Report {
        Report { diagnostics: vec![diagnostic], ..Report::default() }
    }
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Sends the diagnostics to the handler of the module's context. LLVM's default handler exits if one is an error.
    pub fn emit(&self, module: &inkwell::module::Module) {
        eprint!("{}", self.printed);
        let scope = Scope::open(module);
        let module = scope.module();
        let mut warnings_first: Vec<_> = self.diagnostics.iter().collect();
        warnings_first.sort_by_key(|diagnostic| diagnostic.severity == Severity::Error);
        for (index, diagnostic) in warnings_first.iter().enumerate() {
            let message = Message {
                is_error: diagnostic.severity == Severity::Error,
                body: &diagnostic.body(),
                location: diagnostic.location.as_ref(),
                function: diagnostic.function.as_ref().and_then(|name| module.function(name)),
            };
            module.diagnose(&message, index + 1 < warnings_first.len());
        }
    }
}

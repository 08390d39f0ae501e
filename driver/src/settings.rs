//! What to compile for, and how.

use crate::{OptimizationLevel, Options, Pass, Target};

#[derive(Clone, Debug)]
pub struct Settings {
    /// As in llc, a card or a PTX version that LLVM does not know gets a note on standard error, and generic code.
    pub target: Target,
    /// The level of the back end and of the stock pipeline. The whole job optimises fully at any level but `None`.
    pub level: OptimizationLevel,
    pub passes: Passes,
    /// The parameters of our passes. `target` takes the place of their `sm` and `ptx`.
    pub options: Options,
    pub emit: Emit,
    /// Whether PTX has the comments that llc writes. They may quote a name that is not ASCII, which ptxas refuses.
    pub comments: bool,
}

/// What runs before the back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passes {
    /// One of ours, or with [`Pass::All`] the whole job.
    Ours(Pass),
    /// LLVM's default pipeline and none of ours, as stock `opt` runs it.
    Stock,
    /// Nothing, as in stock `llc`.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emit {
    Ptx,
    /// The text of the IR that the back end would be given.
    Ir,
}

impl Settings {
    /// The whole job with its default options, and then the back end at llc's default level.
    pub fn new(target: Target) -> Settings {
        let (level, passes) = (OptimizationLevel::Default, Passes::Ours(Pass::All));
        Settings { target, level, passes, options: Options::default(), emit: Emit::Ptx, comments: false }
    }
}

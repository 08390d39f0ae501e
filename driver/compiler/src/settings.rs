//! What to compile for, and how.

use crate::{OptimizationLevel, Options, Pass, Target};

/// The major and minor version of NVVM IR, and then of its debug information, as libNVVM 13.0 states them.
pub const NVVM_IR_VERSION: [u32; 4] = [2, 0, 3, 2];

#[derive(Clone, Debug)]
pub struct Settings {
    /// As in llc, a card or a PTX version that LLVM does not know gets a note on standard error, and generic code.
    ///
    /// With `None`, the options or else the modules name the architecture. The PTX version is then the options', or the
    /// oldest from 8.0 on that has all that the modules use.
    pub target: Option<Target>,
    /// The level of the back end and of the stock pipeline. The whole job optimises fully at any level but `None`.
    pub level: OptimizationLevel,
    pub passes: Passes,
    /// The parameters of our passes. `target` takes the place of their `sm` and `ptx`.
    pub options: Options,
    pub emit: Emit,
    /// Whether PTX has the comments that llc writes. They may quote a name that is not ASCII, which ptxas refuses.
    pub comments: bool,
    /// Whether a module that states another version than [`NVVM_IR_VERSION`] is refused, as libNVVM refuses it.
    pub checks_nvvm_version: bool,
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
    /// The targets that each kernel runs on: as it is written, or after the passes if the options name an architecture.
    Requirements,
    /// Nothing: the modules are only read, verified and linked.
    Nothing,
}

impl Default for Settings {
    /// The whole job with its default options, and then the back end at llc's default level.
    fn default() -> Settings {
        Settings {
            target: None,
            level: OptimizationLevel::Default,
            passes: Passes::Ours(Pass::All),
            options: Options::default(),
            emit: Emit::Ptx,
            comments: false,
            checks_nvvm_version: false,
        }
    }
}

impl Settings {
    pub fn new(target: Target) -> Settings {
        Settings { target: Some(target), ..Settings::default() }
    }
}

//! The passes by name.

use std::ffi::CStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// The whole job, LLVM's optimiser included.
    All,
    ResolveArch,
    AdaptOpenCl,
    LowerBuiltins,
    PrintBuiltins,
    FormDp4a,
    SimplifyMath,
    Tune,
    OptimizeMemory,
    CombineAtomics,
    LowerPrintf,
    Legalize,
    RemapLibm,
    LinkLibdevice,
    VerifySm,
    PrintRequirements,
    PrintLoops,
}

const NAMES: &[(Pass, &CStr)] = &[
    (Pass::All, c"nvptx-passes"),
    (Pass::ResolveArch, c"nvptx-resolve-arch"),
    (Pass::AdaptOpenCl, c"nvptx-adapt-opencl"),
    (Pass::LowerBuiltins, c"nvptx-lower-builtins"),
    (Pass::PrintBuiltins, c"nvptx-print-builtins"),
    (Pass::FormDp4a, c"nvptx-form-dp4a"),
    (Pass::SimplifyMath, c"nvptx-simplify-math"),
    (Pass::Tune, c"nvptx-tune"),
    (Pass::OptimizeMemory, c"nvptx-optimize-memory"),
    (Pass::CombineAtomics, c"nvptx-combine-atomics"),
    (Pass::LowerPrintf, c"nvptx-lower-printf"),
    (Pass::Legalize, c"nvptx-legalize"),
    (Pass::RemapLibm, c"nvptx-remap-libm"),
    (Pass::LinkLibdevice, c"nvptx-link-libdevice"),
    (Pass::VerifySm, c"nvptx-verify-sm"),
    (Pass::PrintRequirements, c"print<nvptx-requirements>"),
    (Pass::PrintLoops, c"print<nvptx-loops>"),
];

impl Pass {
    pub fn named(name: &str) -> Option<Pass> {
        NAMES.iter().find(|(_, known)| known.to_bytes() == name.as_bytes()).map(|&(pass, _)| pass)
    }

    /// The pass that an element of a pipeline string names, such as `nvptx-verify-sm<sm=90>`, and its parameters.
    pub fn with_parameters(element: &str) -> Option<(Pass, &str)> {
        let alone = Pass::named(element).map(|pass| (pass, ""));
        alone.or_else(|| {
            let (name, parameters) = element.strip_suffix('>')?.rsplit_once('<')?;
            Some((Pass::named(name)?, parameters))
        })
    }

    pub fn all() -> impl Iterator<Item = Pass> {
        NAMES.iter().map(|&(pass, _)| pass)
    }

    pub(crate) fn c_name(self) -> &'static CStr {
        NAMES.iter().find(|(pass, _)| *pass == self).expect("every pass has a name").1
    }

    /// The name in a pipeline string.
    pub fn name(self) -> &'static str {
        self.c_name().to_str().expect("names are ASCII")
    }

    /// The passes that make up the whole job.
    pub(crate) fn switchable() -> impl Iterator<Item = Pass> {
        Pass::all().filter(|pass| {
            !matches!(pass, Pass::All | Pass::PrintBuiltins | Pass::PrintRequirements | Pass::PrintLoops)
        })
    }

    pub(crate) fn off_switch(self) -> String {
        self.name().replacen("nvptx-", "no-", 1)
    }
}

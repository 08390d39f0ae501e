//! Which step of which pass runs when.

use super::points::Point::{self, Last, Middle, Start};
use crate::job::Job;
use crate::options::Pass;
use crate::pass::*;

/// A pass, the points of the default pipelines at which this part of it runs, and the part.
pub type Step = (Pass, &'static [Point], fn(&mut Job));

/// In the order they run. A pass named alone runs each of its steps once.
///
/// Math is lowered in the middle so that LLVM's last clean-up sees libdevice's code, and again last for any call that
/// the clean-up invents.
pub const STEPS: &[Step] = &[
    (Pass::All, &[Start], thin_link::hide_defined),
    (Pass::All, &[Start], float_modes::apply),
    (Pass::All, &[Start], limit_registers::state_given_limit),
    (Pass::All, &[Start], opt_out::mark),
    (Pass::Tune, &[Start], tune::spare_callers_of_marked),
    (Pass::OptimizeMemory, &[Start], optimize_memory::spare_callers_of_marked),
    (Pass::CombineAtomics, &[Start], combine_atomics::spare_callers_of_marked),
    (Pass::Legalize, &[Start], legalize::drop_flushing_of_results_alone),
    (Pass::ResolveArch, &[Start], resolve_arch::run),
    (Pass::LowerBuiltins, &[Start], lower_builtins::lower_opencl_library),
    (Pass::AdaptOpenCl, &[Start], adapt_opencl::adapt_kernels_and_images),
    (Pass::LowerBuiltins, &[Start], lower_builtins::lower_names),
    (Pass::LowerBuiltins, &[Start], lower_builtins::lower_nvvm_intrinsics),
    (Pass::LowerBuiltins, &[Start, Last], lower_builtins::add_fallbacks),
    (Pass::Tune, &[Start], tune::replace_video_instructions),
    (Pass::PrintBuiltins, &[], lower_builtins::print_header),
    (Pass::RemapLibm, &[Start], remap_libm::replace_rust_libm),
    (Pass::RemapLibm, &[Start], remap_libm::raise),
    (Pass::LowerPrintf, &[Start], lower_printf::raise),
    (Pass::Legalize, &[Start], legalize::repair_before_optimiser),
    (Pass::Tune, &[Start], tune::merge_repeated_calls),
    (Pass::Legalize, &[Middle], legalize::resolve_aliases_and_constructors),
    (Pass::FormDp4a, &[Middle], form_dp4a::run),
    (Pass::LowerPrintf, &[Middle], lower_printf::lower),
    (Pass::AdaptOpenCl, &[Middle], adapt_opencl::redirect_constant_pointers),
    (Pass::CombineAtomics, &[Last], combine_atomics::run),
    (Pass::Legalize, &[Last], legalize::repair_for_code_generation),
    (Pass::RemapLibm, &[Middle], remap_libm::raise_and_fold),
    (Pass::SimplifyMath, &[], remap_libm::raise_and_fold),
    (Pass::All, &[Middle], limit_registers::plan),
    (Pass::Tune, &[Middle], tune::inline_calls),
    (Pass::Tune, &[Middle], tune::reshape_code),
    (Pass::SimplifyMath, &[Middle], simplify_math::hoist_calls),
    (Pass::SimplifyMath, &[Middle], simplify_math::share_long_functions),
    (Pass::SimplifyMath, &[Middle], simplify_math::simplify_calls),
    (Pass::RemapLibm, &[Middle, Last], remap_libm::lower),
    (Pass::LinkLibdevice, &[Middle, Last], link_libdevice::run),
    (Pass::OptimizeMemory, &[Middle], optimize_memory::rewrite_loops),
    (Pass::SimplifyMath, &[Middle], simplify_math::unroll_math_loops),
    (Pass::Tune, &[Middle], tune::unroll_open_loops),
    (Pass::SimplifyMath, &[Last], simplify_math::simplify_divisions),
    (Pass::SimplifyMath, &[Last], simplify_math::branch_to_cold_paths),
    (Pass::SimplifyMath, &[Last], simplify_math::pool_constants),
    (Pass::SimplifyMath, &[Last], simplify_math::keep_code_generation_linear),
    (Pass::OptimizeMemory, &[Last], optimize_memory::rewrite_accesses),
    (Pass::Tune, &[Last], tune::shape_for_ptxas),
    (Pass::All, &[Last], limit_registers::enforce_limits),
    (Pass::VerifySm, &[Last], verify_sm::run),
    (Pass::PrintRequirements, &[], print_requirements::run),
    (Pass::PrintLoops, &[], print_loops::run),
    (Pass::All, &[Last], thin_link::reveal_defined),
];

/// What runs in place of those before an LTO link, which may still define what they would lower or refuse.
pub const STEPS_BEFORE_LINK: &[Step] = &[
    (Pass::All, &[Start], float_modes::apply),
    (Pass::All, &[Start], limit_registers::state_given_limit),
    (Pass::All, &[Start], opt_out::mark),
    (Pass::Tune, &[Start], tune::spare_callers_of_marked),
    (Pass::OptimizeMemory, &[Start], optimize_memory::spare_callers_of_marked),
    (Pass::CombineAtomics, &[Start], combine_atomics::spare_callers_of_marked),
    (Pass::Legalize, &[Start], legalize::drop_flushing_of_results_alone),
    (Pass::ResolveArch, &[Start], resolve_arch::run),
    (Pass::RemapLibm, &[Start], remap_libm::replace_rust_libm),
    (Pass::RemapLibm, &[Start], remap_libm::defer_to_link),
    (Pass::LowerPrintf, &[Start], lower_printf::raise),
    (Pass::Legalize, &[Start], legalize::repair_before_optimiser),
    (Pass::All, &[Last], thin_link::announce),
];

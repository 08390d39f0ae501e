//! Ends a rule's fast path in a detour to the original operation.

use super::cold_path;
use super::detour::{COLD, DETOUR};
use super::operation::Operation;
use super::site::Site;
use crate::emit::toolkit::Real;
use crate::llvm::{Builder, Expr, Function, Module, Type};
use crate::target::denormals;

/// `fast` where all of `tests` hold, and else the original operation. A test that a range has settled is `None`.
pub fn with_detour<'b>(site: &Site, operands: &[Expr<'b>], fast: Expr<'b>, tests: &[Option<Expr<'b>>]) -> Expr<'b> {
    let ordinary = tests.iter().flatten().copied().reduce(|all, test| all & test);
    let Some(ordinary) = ordinary.filter(|test| test.value.as_int() != Some(-1)) else { return fast };
    let module = fast.builder.module();
    let types = vec![fast.ty(); operands.len()];
    let cold = function_for_site(module, COLD, site, fast.ty().function(&types), |_, operands| {
        cold_path::build(site.operation, operands)
    });
    // Not speculatable, so that a call stays behind its test.
    cold.remove_attribute("speculatable");
    cold.add_attribute("cold");

    let signature = fast.ty().function(&[&[ordinary.ty(), fast.ty()], &types[..]].concat());
    let detour = function_for_site(module, DETOUR, site, signature, |builder, parameters| {
        builder.return_if(parameters[0], || parameters[1]);
        builder.call(cold, &parameters[2..])
    });
    if matches!(site.operation, Operation::Call(function) if function.row().is_slow) {
        detour.remove_attribute("speculatable");
    }
    fast.builder.call(detour, &[&[ordinary, fast], operands].concat())
}

/// Tests that an operand is in `low..high`, both positive powers of two, unless its range says so.
pub fn between<'b>(site: &Site, operands: &[Expr<'b>], index: usize, low: f64, high: f64) -> Option<Expr<'b>> {
    let range = site.operands[index].range;
    (range.may_be_nan || range.low < low || range.high >= high).then(|| operands[index].is_between(low, high))
}

/// The module's one function of this kind for the site's operation, type and denormal mode.
fn function_for_site<'b>(
    module: Module<'b>,
    prefix: &str,
    site: &Site,
    signature: Type<'b>,
    body: impl FnOnce(&'b Builder, &[Expr<'b>]) -> Expr<'b>,
) -> Function<'b> {
    let suffix = if site.flushes_to_zero { "_ftz" } else { "" };
    let name = format!("{prefix}{}_{}{suffix}", site.operation, signature.result());
    module.function(&name).filter(|it| it.is_local() && it.value_type() == signature).unwrap_or_else(|| {
        let function = module.add_function(&name, signature);
        define_out_of_line(function, site.flushes_to_zero, body);
        function
    })
}

/// Defines a pure function that stays out of line.
pub fn define_out_of_line<'b>(
    function: Function<'b>,
    flushes_to_zero: bool,
    body: impl FnOnce(&'b Builder, &[Expr<'b>]) -> Expr<'b>,
) {
    function.define(body);
    function.mark_pure();
    function.add_attribute("noinline");
    denormals::set_mode(function, flushes_to_zero);
}

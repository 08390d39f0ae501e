//! llc drops a shared variable's `zeroinitializer`, so each kernel that can reach the variable stores the zeros itself.

use crate::analysis::references;
use crate::job::Job;
use crate::llvm::{Builder, Expr, Function, Global, Value};
use crate::tables::address_spaces::SHARED;
use std::collections::{HashMap, HashSet};

const WIDEST_STORE_BYTES: u64 = 8;

pub fn run(job: &mut Job) {
    let (module, is_whole_program) = (job.module, job.options.whole_program);
    let is_zeroed = |variable: &Global| {
        variable.ty().address_space() == Some(SHARED)
            && variable.initializer().is_some_and(Value::is_all_zeros)
            && module.size_of(variable.value_type()).is_some_and(|bytes| bytes > 0)
    };
    let zeroed: Vec<_> = module
        .variables()
        .filter(is_zeroed)
        .filter_map(|it| Some((it, kernels_using(it, is_whole_program)?)))
        .collect();
    if zeroed.is_empty() {
        return;
    }
    let mut by_kernel = HashMap::<Function, Vec<Global>>::new();
    for (variable, kernels) in &zeroed {
        kernels.iter().for_each(|&kernel| by_kernel.entry(kernel).or_default().push(*variable));
    }
    for kernel in module.definitions() {
        let Some(variables) = by_kernel.get(&kernel) else { continue };
        let start = kernel.instructions().find(|inst| !inst.is_fixed_slot()).expect("a block ends in a terminator");
        for variable in variables {
            job.rewrote(start, || {
                format!("the kernel starts by zeroing the shared variable {}", variable.demangled_name())
            });
        }
        let builder = Builder::before(start);
        let (thread, threads) = place_in_block(builder);
        variables.iter().for_each(|&variable| store_zeros(builder, variable, thread, threads));
        builder.intrinsic("llvm.nvvm.barrier.cta.sync.aligned.all", &[], &[builder.i32(0)]);
    }
    for (variable, _) in zeroed {
        variable.set_mutable();
        variable.replace_contents(variable.value_type().undefined());
        job.changed();
    }
}

/// The kernels that can come to `variable`, unless another module or a function pointer might lead to it too.
fn kernels_using(variable: Global, is_whole_program: bool) -> Option<Vec<Function>> {
    let (mut kernels, mut pending, mut seen) = (Vec::new(), vec![variable], HashSet::new());
    while let Some(symbol) = pending.pop() {
        if !symbol.is_local() && !is_whole_program {
            return None;
        }
        let is_used_list = |at: &Value| at.as_global().is_some() && at.name().starts_with("llvm.");
        for at in references::mentions(symbol).into_iter().filter(|at| !is_used_list(at)) {
            let inst = at.as_inst()?;
            if symbol != variable && !inst.only_calls(*symbol) {
                return None;
            }
            match inst.function() {
                function if !seen.insert(function) => {}
                function if function.is_kernel() => kernels.push(function),
                function => pending.push(*function),
            }
        }
    }
    Some(kernels)
}

/// This thread's number in its block, and how many the block has.
fn place_in_block(builder: &Builder) -> (Expr<'_>, Expr<'_>) {
    let read = |name: &str| {
        ["x", "y", "z"].map(|axis| builder.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}.{axis}"), &[], &[]))
    };
    let ([x, y, z], [width, height, depth]) = (read("tid"), read("ntid"));
    ((z * height + y) * width + x, width * height * depth)
}

fn store_zeros<'b>(builder: &'b Builder, variable: Global, thread: Expr<'b>, threads: Expr<'b>) {
    let module = builder.module();
    let bytes = module.size_of(variable.value_type()).unwrap_or(0);
    let alignment = u64::from(variable.stated_alignment().max(1));
    let step: i64 = 1 << (bytes | alignment | WIDEST_STORE_BYTES).trailing_zeros();
    let (zero, stride) = (builder.expr(module.int(8 * step as u32).zero()), threads * step);
    builder.repeat_while(
        [thread * step],
        |[at]| at.ult(bytes as i64),
        |[at]| {
            builder.expr(variable).offset(at).store(zero);
            [at + stride]
        },
    );
}

//! llc stores a constant array or struct one element at a time, and crashes past 65,535 of them.

use crate::analysis::back_end_limits::large_constant_store;
use crate::job::Job;
use crate::llvm::Builder;
use crate::tables::address_spaces::GLOBAL;

pub fn run<'m>(job: &mut Job<'m>) {
    let module = job.module;
    for (store, size) in super::find(module, |inst| Some((inst, large_constant_store(module, inst)?))) {
        job.rewrote(store, || format!("a store of {size} constant bytes becomes a loop"));
        let (builder, value) = (Builder::before(store), store.operand(0));
        let (to, size) = (builder.expr(store.operand(1)), builder.i64(size as i64));
        let is_volatile = builder.bool(!store.is_plain_access());
        if value.is_all_zeros() || value.is_undefined() {
            let zero = builder.expr(module.int(8).zero());
            builder.intrinsic("llvm.memset", &[to.ty(), size.ty()], &[to, zero, size, is_volatile]);
        } else {
            let from = builder.expr(module.add_constant("stored", value, GLOBAL));
            builder.intrinsic("llvm.memcpy", &[to.ty(), from.ty(), size.ty()], &[to, from, size, is_volatile]);
        }
        store.erase();
    }
}

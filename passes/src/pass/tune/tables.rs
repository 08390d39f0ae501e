//! clang puts a `const` table in the constant bank, which serves a warp one address at a time. Threads that each read their own
//! element get a copy in global memory. A `__constant__` variable, which the host may write, stays.

use crate::analysis::lanes::{LaneStride, Lanes};
use crate::analysis::uses::Uses;
use crate::job::Job;
use crate::llvm::{Builder, Global, Inst, Opcode};
use crate::tables::address_spaces::{CONSTANT, GLOBAL};
use std::collections::HashMap;

pub fn run<'m>(job: &mut Job<'m>) {
    let module = job.module;
    let mut reads = HashMap::<_, Vec<(Inst, Global)>>::new();
    for table in module.variables().filter(|it| it.ty().address_space() == Some(CONSTANT) && it.is_fixed_table()) {
        for load in Uses::of(*table).into_iter().flat_map(|uses| uses.reads).filter(|it| it.opcode() == Opcode::Load) {
            if !load.operand(0).is_constant() && load.operand(0).pointed_object() == *table {
                reads.entry(load.function()).or_default().push((load, table));
            }
        }
    }
    let mut copies = HashMap::new();
    for function in super::TUNED.candidates(job) {
        let Some(mut loads) = reads.remove(&function) else { continue };
        let analyses = job.analyses(function);
        let lanes = Lanes::of(&analyses);
        loads.retain(|(load, _)| lanes.stride(load.operand(0)) != LaneStride::Constant(0));
        for (load, table) in loads {
            super::TUNED
                .rewrote(job, load, || format!("{} is read by lane, so from global memory", table.demangled_name()));
            let copy = *copies.entry(table).or_insert_with(|| {
                let copy = module.add_constant(&table.name(), table.initializer().expect("it is fixed"), GLOBAL);
                copy.align_to(table.preferred_alignment());
                copy
            });
            let builder = Builder::before(load);
            let address = builder.expr(copy).offset(builder.offset_in_object(load.operand(0)));
            load.replace(address.load_with_alignment(load.ty(), load.stated_alignment()));
        }
    }
}

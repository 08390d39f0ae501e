//! LLVM makes a table of a `switch` over addresses, but PTX has no constant for an address in shared memory. So a
//! look-up in such a table becomes a choice again.

use crate::analysis::pointers::Space;
use crate::job::Job;
use crate::llvm::{Builder, Global, Inst, Opcode, TypeKind, Value};

pub fn run(job: &mut Job) {
    let module = job.module;
    let is_shared =
        |entry: &Value| module.symbol_and_offset(*entry).is_some_and(|(it, _)| Space::of(*it) == Space::Shared);
    for table in module.variables().filter(|table| table.is_local()) {
        let contents = table.initializer().filter(|it| matches!(it.ty().kind(), TypeKind::Array { .. }));
        let entries: Vec<_> = contents.into_iter().flat_map(Value::operands).collect();
        let Some(loads) = entries.iter().any(is_shared).then(|| only_loads(table, &entries)).flatten() else {
            continue;
        };
        for load in loads {
            job.rewrote(load, || "a table of addresses in shared memory becomes a choice among them".into());
            let (builder, pointer) = (Builder::before(load), load.operand(0));
            let offset = builder.offset_in_object(pointer);
            let size = module.size_of(load.ty()).expect("a pointer has a size") as i64;
            let choose =
                |rest, (&entry, index): (&Value, i64)| offset.eq(index * size).select(builder.expr(entry), rest);
            load.replace(entries[1..].iter().zip(1..).fold(builder.expr(entries[0]), choose));
            pointer.erase_if_dead();
        }
        table.erase_if_unused();
        job.changed();
    }
}

/// The loads of whole entries, if nothing else uses the table.
fn only_loads<'m>(table: Global<'m>, entries: &[Value<'m>]) -> Option<Vec<Inst<'m>>> {
    let (mut loads, mut pending) = (Vec::new(), table.users());
    while let Some(user) = pending.pop() {
        match user.operator()? {
            Opcode::GetElementPtr | Opcode::AddrSpaceCast => pending.extend(user.users()),
            Opcode::Load if user.ty() == entries[0].ty() => loads.extend(user.as_inst()),
            _ => return None,
        }
    }
    Some(loads)
}

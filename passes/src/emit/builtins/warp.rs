//! What threads do together.

use super::Table;
use crate::emit::fallbacks::{Portable, shuffle};
use crate::emit::toolkit::{Call, as_integer};
use crate::llvm::Expr;
use crate::llvm::Signedness::{Signed, Unsigned};
use crate::tables::builtins::type_lists::{NUMBERS, PAIRS, SINGLES};
use crate::tables::ptx_words::{Reduction, Shuffle, Vote};

pub fn exchanges(t: &mut Table) {
    let shuffled = [NUMBERS, SINGLES, PAIRS].concat();
    for (name, mode, lane) in [
        ("shfl", Shuffle::Index, "int"),
        ("shfl_up", Shuffle::Up, "unsigned"),
        ("shfl_down", Shuffle::Down, "unsigned"),
        ("shfl_xor", Shuffle::Butterfly, "int"),
    ] {
        let forms = format!("T __{name}_sync(unsigned, T, {lane}, int); T __{name}_sync(unsigned, T, {lane})");
        t.add_for(&shuffled, forms, move |c| shuffle(c, mode, Some(c[0]), [c[1], c[2], c.argument_or(3, 32)]));
        let forms = format!("T __{name}(T, {lane}, int); T __{name}(T, {lane})");
        t.add_for(&shuffled, forms, move |c| shuffle(c, mode, None, [c[0], c[1], c.argument_or(2, 32)]));
    }
    for (result, vote) in [("int", Vote::All), ("int", Vote::Any), ("int", Vote::Uniform), ("unsigned", Vote::Ballot)] {
        t.add(format!("{result} __{vote}_sync(unsigned, int)"), move |c| {
            c.instruction(format!("vote.{vote}.sync"), &[c[0], c[1].ne(0)])
        });
        if vote != Vote::Uniform {
            t.add(format!("{result} __{vote}(int)"), move |c| c.instruction(format!("vote.{vote}"), &[c[0].ne(0)]));
        }
    }
    t.add("unsigned __activemask()", |c| c.forward("activemask"));
    t.add_for(NUMBERS, "unsigned __match_any_sync(unsigned, T)", |c| {
        let bits = as_integer(c[1]);
        c.instruction(format!("match.any.sync.{}", bits.ty()), &[c[0], bits])
    });
    t.add_for(NUMBERS, "unsigned __match_all_sync(unsigned, T, int*)", |c| {
        let bits = as_integer(c[1]);
        let both = c.instruction(format!("match.all.sync.{}p", bits.ty()), &[c[0], bits]);
        c[2].store(both.part(1).convert_unsigned(c.result));
        both.part(0)
    });
    let mut reduce = |ty, forms: String, operation: Reduction| {
        t.add_for(&[ty], forms, move |c| c.instruction(format!("redux.sync.{operation}"), &[c[1], c[0]]));
    };
    let form = |name: Reduction, ending: &str| format!("T __reduce_{name}_sync{ending}(unsigned, T)");
    for ty in ["int", "unsigned"] {
        reduce(ty, form(Reduction::Add, ""), Reduction::Add);
    }
    for (name, unsigned) in [(Reduction::Min, Reduction::UMin), (Reduction::Max, Reduction::UMax)] {
        for (ty, sign, operation) in [("int", Signed, name), ("unsigned", Unsigned, unsigned)] {
            // The second is for a C name, which cannot tell signedness.
            reduce(ty, format!("{}; {}", form(name, ""), form(name, &format!("_{}", sign.letter()))), operation);
        }
    }
    for operation in [Reduction::And, Reduction::Or, Reduction::Xor] {
        reduce("unsigned", form(operation, ""), operation);
    }
}

pub(super) fn sync_threads<'b>(c: &Call<'b>) -> Expr<'b> {
    c.instruction("barrier.cta.sync.aligned.all", &[c.i32(0)])
}

pub fn synchronisation(t: &mut Table) {
    t.add("void __syncthreads()", sync_threads);
    for (name, reduction) in [("count", "popc"), ("and", "and"), ("or", "or")] {
        t.add(format!("int __syncthreads_{name}(int)"), move |c| {
            c.instruction(format!("barrier.cta.red.{reduction}.aligned.all"), &[c.i32(0), c[0].ne(0)])
        });
    }
    t.add("void __syncwarp(unsigned); void __syncwarp()", |c| c.instruction("bar.warp.sync", &[c.argument_or(0, -1)]));
    t.add("void __barrier_sync(unsigned)", |c| c.forward("barrier.cta.sync.all"));
    t.add("void __barrier_sync_count(unsigned, unsigned)", |c| c.forward("barrier.cta.sync.count"));
    for (ending, level) in [("_block", "cta"), ("", "gl"), ("_system", "sys")] {
        t.add(format!("void __threadfence{ending}()"), move |c| c.forward(format!("membar.{level}")));
    }
    t.add("void __nanosleep(unsigned)", |c| c.forward("nanosleep"));
    t.add("long long clock64()", |c| c.forward("read.ptx.sreg.clock64"));
    t.add("void __trap()", |c| c.builder.intrinsic("llvm.trap", &[], &[]));
}

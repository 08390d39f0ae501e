//! What threads do together.

use super::call::packed;
use super::half::{PAIRS, SINGLES};
use super::{Call, Table};
use crate::llvm::Expr;

const NUMBERS: &[&str] =
    &["int", "unsigned", "long", "unsigned long", "long long", "unsigned long long", "float", "double"];

/// Moves a value of any width between lanes, a word at a time. With no mask it is the form from before sm_70.
pub(super) fn shuffle<'b>(
    c: &Call<'b>,
    mode: &str,
    mask: Option<Expr<'b>>,
    [value, lane, width]: [Expr<'b>; 3],
) -> Expr<'b> {
    let segments = ((32 - width) << 8) | if mode == "up" { 0 } else { 31 };
    let move_word = |bits: Expr<'b>| {
        let word = bits.convert_unsigned(c.module().int(32));
        let moved = match mask {
            Some(mask) => c.nvvm(format!("shfl.sync.{mode}.i32"), &[mask, word, lane, segments]),
            None => c.nvvm(format!("shfl.{mode}.i32"), &[word, lane, segments]),
        };
        moved.convert_unsigned(bits.ty())
    };
    let bits = packed(value);
    let low = move_word(bits);
    if bits.ty().int_width() == Some(64) { low | (move_word(bits.lshr(32)) << 32) } else { low }.bitcast(value.ty())
}

pub fn exchanges(t: &mut Table) {
    let shuffled = [NUMBERS, SINGLES, PAIRS].concat();
    for (name, mode, lane) in [
        ("shfl", "idx", "int"),
        ("shfl_up", "up", "unsigned"),
        ("shfl_down", "down", "unsigned"),
        ("shfl_xor", "bfly", "int"),
    ] {
        let forms = format!("T __{name}_sync(unsigned, T, {lane}, int); T __{name}_sync(unsigned, T, {lane})");
        t.add_for(&shuffled, forms, move |c| shuffle(c, mode, Some(c[0]), [c[1], c[2], c.argument_or(3, 32)]));
        let forms = format!("T __{name}(T, {lane}, int); T __{name}(T, {lane})");
        t.add_for(&shuffled, forms, move |c| shuffle(c, mode, None, [c[0], c[1], c.argument_or(2, 32)]));
    }
    for (result, vote) in [("int", "all"), ("int", "any"), ("int", "uni"), ("unsigned", "ballot")] {
        t.add(format!("{result} __{vote}_sync(unsigned, int)"), move |c| {
            c.nvvm(format!("vote.{vote}.sync"), &[c[0], c[1].ne(0)])
        });
        if vote != "uni" {
            t.add(format!("{result} __{vote}(int)"), move |c| c.nvvm(format!("vote.{vote}"), &[c[0].ne(0)]));
        }
    }
    t.add("unsigned __activemask()", |c| c.forward("activemask"));
    t.add_for(NUMBERS, "unsigned __match_any_sync(unsigned, T)", |c| {
        let bits = packed(c[1]);
        c.nvvm(format!("match.any.sync.{}", bits.ty()), &[c[0], bits])
    });
    t.add_for(NUMBERS, "unsigned __match_all_sync(unsigned, T, int*)", |c| {
        let bits = packed(c[1]);
        let both = c.nvvm(format!("match.all.sync.{}p", bits.ty()), &[c[0], bits]);
        c[2].store(both.part(1).convert_unsigned(c.result));
        both.part(0)
    });
    for operation in ["add", "min", "max", "and", "or", "xor"] {
        let is_ordered = operation.starts_with('m');
        let types: &[_] = if is_ordered || operation == "add" { &["int", "unsigned"] } else { &["unsigned"] };
        for ty in types {
            let mut forms = format!("T __reduce_{operation}_sync(unsigned, T)");
            if is_ordered {
                // For a C name, which cannot tell signedness.
                forms +=
                    &format!("; T __reduce_{operation}_sync_{}(unsigned, T)", if *ty == "int" { 's' } else { 'u' });
            }
            t.add_for(&[ty], forms, move |c| {
                let u = if is_ordered && !c.is_signed(1) { "u" } else { "" };
                c.nvvm(format!("redux.sync.{u}{operation}"), &[c[1], c[0]])
            });
        }
    }
}

pub(super) fn sync_threads<'b>(c: &Call<'b>) -> Expr<'b> {
    c.nvvm("barrier.cta.sync.aligned.all", &[c.i32(0)])
}

pub fn synchronisation(t: &mut Table) {
    t.add("void __syncthreads()", sync_threads);
    for (name, reduction) in [("count", "popc"), ("and", "and"), ("or", "or")] {
        t.add(format!("int __syncthreads_{name}(int)"), move |c| {
            c.nvvm(format!("barrier.cta.red.{reduction}.aligned.all"), &[c.i32(0), c[0].ne(0)])
        });
    }
    t.add("void __syncwarp(unsigned); void __syncwarp()", |c| c.nvvm("bar.warp.sync", &[c.argument_or(0, -1)]));
    t.add("void __barrier_sync(unsigned)", |c| c.forward("barrier.cta.sync.all"));
    t.add("void __barrier_sync_count(unsigned, unsigned)", |c| c.forward("barrier.cta.sync.count"));
    for (ending, level) in [("_block", "cta"), ("", "gl"), ("_system", "sys")] {
        t.add(format!("void __threadfence{ending}()"), move |c| c.forward(format!("membar.{level}")));
    }
    t.add("void __nanosleep(unsigned)", |c| c.forward("nanosleep"));
    t.add("long long clock64()", |c| c.register("clock64"));
    t.add("void __trap()", |c| c.builder.intrinsic("llvm.trap", &[], &[]));
}

//! What each instruction does, by family. A decoder takes the modifiers that it knows, and adds the steps.

mod access;
mod approximate;
mod atomic;
mod bits;
mod compare;
mod control;
mod convert;
mod float;
mod integer;
mod movement;
mod special;
mod texture;
mod warp;

use anyhow::{Result, bail};

pub use control::save_stack;
pub use special::special_register;

use crate::decode::Decoder;
use crate::types::Type;

pub fn decode(it: &mut Decoder) -> Result<()> {
    let modifiers = &it.instruction.modifiers;
    let is_real = modifiers.iter().any(|word| Type::named(word).is_some_and(|ty| ty.format().is_some()));
    let is_approximate = modifiers.contains(&"approx") || modifiers.contains(&"full");
    match it.instruction.opcode {
        _ if is_approximate => approximate::decode(it),
        "add" | "sub" | "mul" | "mad" | "fma" | "div" | "rcp" | "sqrt" if is_real => float::arithmetic(it),
        "neg" | "abs" | "copysign" if is_real => float::sign(it),
        "min" | "max" if is_real => float::extreme(it),

        "add" | "sub" | "mad" if modifiers.contains(&"cc") => integer::with_carry(it),
        "addc" | "subc" | "madc" => integer::with_carry(it),
        "add" | "sub" | "div" | "rem" | "neg" | "abs" | "min" | "max" | "sad" => integer::arithmetic(it),
        "mul" | "mad" | "mul24" | "mad24" => integer::product(it),
        "dp4a" | "dp2a" => integer::dot_product(it),
        "vadd2" | "vsub2" | "vavrg2" | "vabsdiff2" | "vmin2" | "vmax2" | "vset2" => integer::video(it, 16),
        "vadd4" | "vsub4" | "vavrg4" | "vabsdiff4" | "vmin4" | "vmax4" | "vset4" => integer::video(it, 8),

        "and" | "or" | "xor" | "not" | "cnot" | "lop3" => bits::logic(it),
        "shl" | "shr" | "shf" => bits::shift(it),
        "popc" | "clz" | "bfind" | "fns" | "brev" => bits::scan(it),
        "bfe" | "bfi" | "bmsk" | "szext" => bits::field(it),
        "prmt" => bits::permute(it),

        "setp" | "set" => compare::set(it),
        "testp" => compare::classify(it),
        "selp" | "slct" => compare::select(it),
        "cvt" => convert::decode(it),
        "mov" => movement::copy(it),
        "cvta" | "isspacep" => movement::address(it),

        "ld" | "ldu" => access::load(it),
        "st" => access::store(it),
        "tex" => texture::fetch(it),
        "sust" => texture::store(it),
        "atom" | "red" => atomic::decode(it),
        "fence" | "membar" | "prefetch" | "prefetchu" | "nanosleep" | "pmevent" => {
            // Instructions take effect one at a time and at once, so these have nothing to do.
            while it.take_with(Some).is_some() {}
            Ok(())
        }

        "bra" | "brx" | "ret" | "exit" | "trap" | "brkpt" => control::jump(it),
        "call" => control::call(it),
        "alloca" | "stacksave" | "stackrestore" => control::stack(it),
        "bar" | "barrier" if !modifiers.contains(&"warp") => control::barrier(it),
        "bar" | "activemask" | "vote" | "match" | "redux" | "elect" | "shfl" => warp::decode(it),
        _ => bail!("it is not modelled"),
    }
}

//! Groups a sum's products in fours, and replaces those for which at least one side is a whole word.

use super::LANES;
use super::sum::{self, Byte, Factor, Product, Sum};
use super::words::{self, Words};
use crate::job::Job;
use crate::llvm::{Block, Builder, Expr, Value};
use std::collections::{BTreeMap, HashMap};

/// Four of a sum's products, each with its position among them and with the factor that is in a word first.
struct Quad<'m>([(usize, Product<'m>); LANES]);

impl<'m> Quad<'m> {
    fn side(&self, side: usize) -> [Byte<'m>; LANES] {
        self.0.map(|(_, product)| product[side].byte)
    }

    fn sides(&self) -> [[Byte<'m>; LANES]; 2] {
        [self.side(0), self.side(1)]
    }

    fn intrinsic(&self) -> String {
        let [left, right] = self.0[0].1.map(|factor| factor.sign.letter());
        format!("llvm.nvvm.idp4a.{left}.{right}")
    }
}

pub fn form(job: &mut Job, block: Block) {
    let mut sums = sum::all_in(block);
    sums.retain(|sum| sum.products().count() >= LANES);
    if sums.is_empty() {
        return;
    }
    let mut words = Words::of(block);

    // One sum may be a term of the next, so none is replaced until all are built.
    let mut totals = Vec::new();
    for sum in &sums {
        let mut quads = group(sum, &words);
        words.load(quads.iter().flat_map(Quad::sides));
        quads.retain(|quad| quad.sides().into_iter().any(|side| words.is_whole(side)));
        if !quads.is_empty() {
            job.rewrote(sum.root, || format!("{} products become {} dp4a", LANES * quads.len(), quads.len()));
            totals.push((sum.root, rebuild(sum, &quads, &words)));
        }
    }
    totals.iter().for_each(|&(root, total)| root.replace_uses(total));
    totals.iter().for_each(|(root, _)| root.erase_if_dead());
}

fn group<'m>(sum: &Sum<'m>, words: &Words<'m>) -> Vec<Quad<'m>> {
    let (mut rows, mut row_of) = (Vec::new(), HashMap::new());
    for (position, [one, other]) in sum.products().enumerate() {
        for product in [[one, other], [other, one]] {
            let Some((container, index)) = words.place(product[0].byte) else { continue };
            let row = *row_of.entry((container, product.map(|factor| factor.sign))).or_insert_with(|| {
                rows.push((container, BTreeMap::<_, Vec<_>>::new()));
                rows.len() - 1
            });
            rows[row].1.entry(index).or_default().push((position, product));
        }
    }
    let (mut quads, mut taken) = (Vec::new(), vec![false; sum.products().count()]);
    for (container, row) in &rows {
        for &start in row.keys().filter(|&&start| words.may_start_word(*container, start)) {
            let mut members: Vec<(usize, Product)> = Vec::new();
            for index in (start..).take(LANES) {
                let is_free = |&&(at, _): &&(usize, _)| !taken[at] && members.iter().all(|(chosen, _)| *chosen != at);
                let member = row.get(&index).and_then(|candidates| candidates.iter().find(is_free)).copied();
                members.extend(member);
            }
            if let Ok(members) = <[_; LANES]>::try_from(members) {
                members.iter().for_each(|&(at, _)| taken[at] = true);
                quads.push(Quad(members));
            }
        }
    }
    quads
}

fn rebuild<'m>(sum: &Sum<'m>, quads: &[Quad<'m>], words: &Words<'m>) -> Value<'m> {
    let (builder, ty) = (Builder::before(sum.root), sum.root.ty());
    let mut in_quad = vec![false; sum.products().count()];
    quads.iter().flat_map(|quad| quad.0).for_each(|(at, _)| in_quad[at] = true);

    let extended = |factor: Factor<'m>| words::scalar(builder, factor.byte).convert_as(factor.sign, ty);
    let (mut rest, mut in_quad) = (Vec::new(), &in_quad[..]);
    for term in &sum.terms {
        let own = in_quad.split_off(..term.products.len()).expect("each product has a flag");
        if own.contains(&true) {
            let left = term.products.iter().zip(own).filter(|(_, taken)| !**taken);
            rest.extend(left.map(|(&[one, other], _)| extended(one) * extended(other)));
        } else {
            rest.push(builder.expr(term.value));
        }
    }

    let start = rest.into_iter().reduce(|total, term| total + term).unwrap_or(builder.expr(ty.zero()));
    let add_quad = |total: Expr<'_>, quad: &Quad| {
        let [left, right] = quad.sides().map(|side| words.build(builder, side));
        let dot = |addend: Expr| builder.intrinsic(&quad.intrinsic(), &[], &[left, right, addend]);
        // A wider sum must not wrap at 32 bits.
        match ty.int_width() {
            Some(..=32) => dot(total.convert_signed(left.ty())).convert(ty),
            _ => dot(builder.i32(0)).convert_signed(ty) + total,
        }
    };
    quads.iter().fold(start, add_quad).value
}

//! A loop that counts how often `x &= x - 1` can be done is a population count. LLVM knows the idiom, but not that the GPU has
//! the instruction.

use crate::analysis::cost;
use crate::job::Job;
use crate::llvm::{Block, Builder, CLOSE_LOOPS, Function, Inst, IntPredicate, Loop, Opcode, Value};

struct Count<'m> {
    preheader: Block<'m>,
    body: Block<'m>,
    exit: Block<'m>,
    bits: Inst<'m>,
    /// Each phi that steps by a constant, and that constant.
    counters: Vec<(Inst<'m>, i64)>,
}

pub fn run(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let counts: Vec<_> = analyses.loops().filter_map(recognise).collect();
    for count in &counts {
        super::TUNED.rewrote(job, count.body.terminator(), || {
            "a loop that clears one bit a trip becomes a population count".into()
        });
        replace(count);
    }
    if !counts.is_empty() {
        job.run_function_passes(&[function], &format!("simplifycfg,{}", CLOSE_LOOPS));
    }
}

/// A quick test, for a function whose loops are otherwise left as they are.
pub fn has_candidate(function: Function) -> bool {
    let clears_bit =
        |phi: Inst| phi.phi_inputs().any(|(value, from)| from == phi.block() && is_lowest_bit_cleared(value, phi));
    function.blocks().flat_map(Block::phis).any(clears_bit)
}

fn is_lowest_bit_cleared(value: Value, phi: Inst) -> bool {
    let and = value.as_inst().filter(|it| it.opcode() == Opcode::And);
    and.is_some_and(|and| (0..2).any(|at| and.operand(at) == *phi && added_to(and.operand(1 - at), phi) == Some(-1)))
}

fn added_to(sum: Value, phi: Inst) -> Option<i64> {
    sum.as_inst().filter(|it| it.opcode() == Opcode::Add && it.operand(0) == *phi)?.operand(1).as_int()
}

fn recognise(it: Loop) -> Option<Count> {
    let (body, (condition, [then, otherwise])) = (it.header, it.header.terminator().as_fork()?);
    let test = condition.as_inst()?;
    let exit = match test.int_predicate()? {
        IntPredicate::EQ if otherwise == body => then,
        IntPredicate::NE if then == body => otherwise,
        _ => return None,
    };
    let cleared = Some(test.operand(0)).filter(|_| test.operand(1).as_int() == Some(0))?;
    let clears = |phi: &Inst| phi.input_from(body) == cleared && is_lowest_bit_cleared(cleared, *phi);
    let bits = body.phis().find(clears)?;
    let counter = |phi| Some((phi, added_to(Inst::input_from(phi, body), phi)?));
    let counters: Vec<_> = body.phis().filter(|&phi| phi != bits).map(counter).collect::<Option<_>>()?;
    let is_count = |value: Value| counters.iter().any(|&(phi, _)| value == *phi || value == phi.input_from(body));
    (it.blocks().len() == 1
        && it.can_be_copied()
        && body.instructions().all(|inst| inst.only_computes() || cost::is_note(inst))
        && exit.phis().map(|phi| phi.input_from(body)).all(|value| is_count(value) || !it.defines(value)))
    .then_some(Count { preheader: it.preheader()?, body, exit, bits, counters })
}

fn replace(&Count { preheader, body, exit, bits, ref counters }: &Count) {
    let builder = Builder::before(preheader.terminator());
    let first = builder.expr(bits.input_from(preheader));
    // The body runs once even for zero, unless a test keeps zero away.
    let repeats = match is_never_zero_in(preheader, first.value) {
        true => first.apply("llvm.ctpop", &[]) - 1,
        false => (first & (first - 1)).apply("llvm.ctpop", &[]),
    };
    for phi in exit.phis() {
        let value = phi.input_from(body);
        let last = counters.iter().find_map(|&(counter, step)| {
            let steps = [*counter, counter.input_from(body)].iter().position(|&it| it == value)? as i64;
            Some(builder.expr(counter.input_from(preheader)) + (repeats.convert_unsigned(value.ty()) + steps) * step)
        });
        phi.add_input(last.map_or(value, Value::from), preheader);
    }
    builder.divert_if(builder.bool(true), exit);
}

fn is_never_zero_in(block: Block, value: Value) -> bool {
    let &[before] = &block.predecessors()[..] else { return false };
    let is_test = |test: Inst| {
        // LLVM turns `(a ^ b) == 0` into `a == b`.
        let is_difference =
            |xor: Inst| xor.opcode() == Opcode::Xor && xor.operands().all(|it| test.operands().any(|side| side == it));
        test.int_predicate() == Some(IntPredicate::EQ)
            && (test.operand(0) == value && test.operand(1).as_int() == Some(0)
                || value.as_inst().is_some_and(|xor| is_difference(xor) && xor.operand(0) != xor.operand(1)))
    };
    before
        .terminator()
        .as_fork()
        .is_some_and(|(test, [_, otherwise])| otherwise == block && test.as_inst().is_some_and(is_test))
}

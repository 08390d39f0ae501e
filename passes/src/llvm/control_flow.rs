//! Builds functions, branches and loops.

use super::sys::{core::*, prelude::*};
use super::{Block, Builder, Expr, Function, Inst, Linkage, Type, TypeKind, UNNAMED, Value};

// SAFETY: every block gets its terminator at once, and the types of conditions and results are asserted.
unsafe extern "C" {
    fn np_split_block(before: LLVMValueRef) -> LLVMBasicBlockRef;
}

impl<'b> Function<'b> {
    /// Makes a declaration an internal function that returns what `body` builds from its parameters.
    pub fn define(self, body: impl FnOnce(&'b Builder, &[Expr<'b>]) -> Expr<'b>) {
        assert!(self.is_declaration());
        self.set_linkage(Linkage::Internal);
        let end = unsafe {
            let context = self.module().context();
            let raw = LLVMCreateBuilderInContext(context);
            LLVMPositionBuilderAtEnd(raw, LLVMAppendBasicBlockInContext(context, self.raw(), UNNAMED));
            let end = Inst::wrap(LLVMBuildUnreachable(raw));
            LLVMDisposeBuilder(raw);
            end
        };
        let builder = Builder::before(end);
        let parameters: Vec<_> = self.parameters().into_iter().map(|parameter| builder.expr(parameter)).collect();
        builder.return_instead(body(builder, &parameters));
    }
}

impl Builder {
    /// Replaces the terminator that the builder stands before with a return.
    pub fn return_instead(&self, result: Expr) {
        let returned = self.function().value_type().result();
        if returned.kind() == TypeKind::Void {
            unsafe { LLVMBuildRetVoid(self.raw()) };
        } else {
            assert!(result.ty() == returned, "{} must return {returned}", self.function().name());
            unsafe { LLVMBuildRet(self.raw(), result.value.0) };
        }
        self.position().erase();
    }

    /// Moves what follows the position to a block of its own, which the current one jumps to.
    pub fn split(&self) -> (Block<'_>, Block<'_>) {
        let before = self.position().block();
        let after = Block::wrap(unsafe { np_split_block(self.position().raw()) });
        self.move_before(self.position());
        (before, after)
    }

    /// Adds a block that jumps to `next`, placed before `follower`, and returns the jump.
    fn add_block(&self, follower: Block, next: Block) -> Inst<'_> {
        unsafe {
            let block = LLVMInsertBasicBlockInContext(self.module().context(), follower.0, UNNAMED);
            LLVMPositionBuilderAtEnd(self.raw(), block);
            Inst::wrap(LLVMBuildBr(self.raw(), next.0))
        }
    }

    fn make_conditional(&self, jump: Inst, condition: Expr, if_true: Block, if_false: Block) -> Inst<'_> {
        assert_eq!(condition.ty().kind(), TypeKind::Int(1));
        self.move_before(jump);
        let branch = Inst::wrap(unsafe { LLVMBuildCondBr(self.raw(), condition.value.0, if_true.0, if_false.0) });
        self.move_before(branch);
        jump.erase();
        branch
    }

    /// It has no inputs yet. The builder must stand at the start of a block.
    pub fn phi(&self, ty: Type) -> Expr<'_> {
        self.expr(Value::wrap(unsafe { LLVMBuildPhi(self.raw(), ty.0, UNNAMED) }))
    }

    fn fork<'b, Values: AsMut<[Expr<'b>]>>(
        &'b self,
        condition: Expr,
        then: impl FnOnce() -> Values,
        otherwise: impl FnOnce() -> Values,
    ) -> (Inst<'b>, Values) {
        let resume = self.position();
        let (before, after) = self.split();
        let (then_end, otherwise_end) = (self.add_block(after, after), self.add_block(after, after));
        let branch = self.make_conditional(before.terminator(), condition, then_end.block(), otherwise_end.block());
        self.move_before(then_end);
        let mut joined = then();
        self.move_before(otherwise_end);
        let mut if_false = otherwise();
        self.move_before(resume);
        for (value, &mut other) in joined.as_mut().iter_mut().zip(if_false.as_mut()) {
            let phi = self.phi(value.ty());
            add_incoming(phi, *value, then_end.block());
            add_incoming(phi, other, otherwise_end.block());
            *value = phi;
        }
        (branch, joined)
    }

    /// `if condition { then } else { otherwise }`, giving any number of values.
    pub fn branch<'b, Values: AsMut<[Expr<'b>]>>(
        &'b self,
        condition: Expr,
        then: impl FnOnce() -> Values,
        otherwise: impl FnOnce() -> Values,
    ) -> Values {
        self.fork(condition, then, otherwise).1
    }

    /// A branch whose condition seldom holds.
    pub fn rarely<'b, Values: AsMut<[Expr<'b>]>>(
        &'b self,
        condition: Expr,
        then: impl FnOnce() -> Values,
        otherwise: impl FnOnce() -> Values,
    ) -> Values {
        let (branch, joined) = self.fork(condition, then, otherwise);
        branch.set_metadata("prof", Some("branch_weights"), &[1, 2000].map(|weight| self.i32(weight).value));
        joined
    }

    /// An early return from the function being defined.
    pub fn return_if<'b>(&'b self, condition: Expr, result: impl FnOnce() -> Expr<'b>) {
        let resume = self.position();
        let (before, after) = self.split();
        let end = self.add_block(after, after);
        self.make_conditional(before.terminator(), condition, end.block(), after);
        self.move_before(end);
        self.return_instead(result());
        self.move_before(resume);
    }

    /// Makes the jump that the builder stands before go to `elsewhere` if `condition` holds. The `phi`s there need
    /// an input from the block that is returned.
    pub fn divert_if(&self, condition: Expr, elsewhere: Block) -> Block<'_> {
        let jump = self.position();
        let next = jump.block().successors().next().expect("the builder stands before a jump");
        self.make_conditional(jump, condition, elsewhere, next).block()
    }

    /// Replaces the terminator that the builder stands before with a jump. The `phi`s are the caller's to adjust.
    pub fn jump_instead(&self, to: Block) {
        unsafe { LLVMBuildBr(self.raw(), to.0) };
        self.position().erase();
    }

    /// A new `phi` of a loop's header that gains `step` in each trip. The builder stands in the loop's preheader.
    pub fn induction(&self, header: Block, latch: Block, first: Expr, step: Expr) -> Expr<'_> {
        let resume = self.position();
        self.move_before(header.instructions().next().expect("a block has a terminator"));
        let phi = self.phi(first.ty());
        self.move_before(latch.terminator());
        add_incoming(phi, first, resume.block());
        add_incoming(phi, phi + step, latch);
        self.move_before(resume);
        phi
    }

    /// `while condition(state) { state = step(state) }`, giving the last state.
    pub fn repeat_while<'b, const N: usize>(
        &'b self,
        start: [Expr<'b>; N],
        condition: impl FnOnce([Expr<'b>; N]) -> Expr<'b>,
        step: impl FnOnce([Expr<'b>; N]) -> [Expr<'b>; N],
    ) -> [Expr<'b>; N] {
        let fixed = |state: &[Expr<'b>]| std::array::from_fn(|at| state[at]);
        fixed(&self.repeat_all_while(&start, |state| condition(fixed(state)), |state| step(fixed(state)).to_vec()))
    }

    /// The same for a state whose length is not known when compiling.
    pub fn repeat_all_while<'b>(
        &'b self,
        start: &[Expr<'b>],
        condition: impl FnOnce(&[Expr<'b>]) -> Expr<'b>,
        step: impl FnOnce(&[Expr<'b>]) -> Vec<Expr<'b>>,
    ) -> Vec<Expr<'b>> {
        let resume = self.position();
        let (before, after) = self.split();
        let test_end = self.add_block(after, after);
        let header = test_end.block();
        unsafe { LLVMSetSuccessor(before.terminator().raw(), 0, header.0) };
        let step_end = self.add_block(after, header);

        self.move_before(test_end);
        let state: Vec<_> = start.iter().map(|value| self.phi(value.ty())).collect();
        self.make_conditional(test_end, condition(&state), step_end.block(), after);
        self.move_before(step_end);
        let next = step(&state);
        for at in 0..state.len() {
            add_incoming(state[at], start[at], before);
            add_incoming(state[at], next[at], step_end.block());
        }
        self.move_before(resume);
        state
    }
}

fn add_incoming(phi: Expr, value: Expr, from: Block) {
    Inst(phi.value).add_input(value.value, from);
}

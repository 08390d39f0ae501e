// Scalar evolution: values as formulas in the trips of loops, and code that computes such formulas.
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace nvptx_passes;

// Mirrors `llvm::evolution::Kind` in Rust.
enum class FormulaKind { Leaf, Cast, Sum, Product, Quotient, Recurrence, Other };

// What may be assumed of one loop, and a way to compute formulas before it.
struct Assumer {
  PredicatedScalarEvolution PSE;
  SCEVExpander Expander;
  Assumer(ScalarEvolution &SE, Loop &L) : PSE(SE, L), Expander(expanderFor(SE)) {}
};

static const SCEV *ifKnown(const SCEV *S) { return isa<SCEVCouldNotCompute>(S) ? nullptr : S; }

extern "C" {

ScalarEvolution *np_evolution(FunctionAnalysisManager *FAM, LLVMValueRef F) {
  return &FAM->getResult<ScalarEvolutionAnalysis>(*unwrap<Function>(F));
}

const SCEV *np_formula_of(ScalarEvolution *SE, LLVMValueRef V) { return SE->getSCEV(unwrap(V)); }

unsigned np_exact_trips(ScalarEvolution *SE, Loop *L) { return SE->getSmallConstantTripCount(L); }

unsigned np_most_trips(ScalarEvolution *SE, Loop *L) { return SE->getSmallConstantMaxTripCount(L); }

const SCEV *np_repeats(ScalarEvolution *SE, Loop *L) { return ifKnown(SE->getBackedgeTakenCount(L)); }

FormulaKind np_formula_kind(const SCEV *S) {
  return isa<SCEVConstant, SCEVUnknown>(S) ? FormulaKind::Leaf
         : isa<SCEVCastExpr>(S)            ? FormulaKind::Cast
         : isa<SCEVAddExpr>(S)             ? FormulaKind::Sum
         : isa<SCEVMulExpr>(S)             ? FormulaKind::Product
         : isa<SCEVUDivExpr>(S)            ? FormulaKind::Quotient
         : isa<SCEVAddRecExpr>(S)          ? FormulaKind::Recurrence
                                           : FormulaKind::Other;
}

const SCEV *const *np_formula_operands(const SCEV *S, size_t *Count) {
  *Count = S->operands().size();
  return S->operands().data();
}

LLVMValueRef np_formula_leaf(const SCEV *S) {
  auto *Number = dyn_cast<SCEVConstant>(S);
  return wrap(Number ? Number->getValue() : cast<SCEVUnknown>(S)->getValue());
}

const Loop *np_formula_loop(const SCEV *S) { return cast<SCEVAddRecExpr>(S)->getLoop(); }

LLVMTypeRef np_formula_type(const SCEV *S) { return wrap(S->getType()); }

bool np_formula_is_invariant(ScalarEvolution *SE, const SCEV *S, Loop *L) { return SE->isLoopInvariant(S, L); }

const SCEV *np_formula_sum(ScalarEvolution *SE, const SCEV *A, const SCEV *B) { return SE->getAddExpr(A, B); }

const SCEV *np_formula_extend(ScalarEvolution *SE, const SCEV *S, LLVMTypeRef To, bool Signed) {
  return Signed ? SE->getNoopOrSignExtend(S, unwrap(To)) : SE->getNoopOrZeroExtend(S, unwrap(To));
}

Assumer *np_assumer_new(ScalarEvolution *SE, Loop *L) { return new Assumer(*SE, *L); }

void np_assumer_free(Assumer *A) { delete A; }

const SCEV *np_assume_repeats(Assumer *A) { return ifKnown(A->PSE.getBackedgeTakenCount()); }

const SCEV *np_assume_recurrence(Assumer *A, LLVMValueRef V) { return A->PSE.getAsAddRec(unwrap(V)); }

bool np_can_compute(Assumer *A, const SCEV *S, LLVMValueRef At) {
  return A->Expander.isSafeToExpandAt(S, unwrap<Instruction>(At));
}

LLVMValueRef np_compute(Assumer *A, const SCEV *S, LLVMValueRef At) {
  return wrap(A->Expander.expandCodeFor(S, S->getType(), unwrap<Instruction>(At)));
}

LLVMValueRef np_compute_failure(Assumer *A, LLVMValueRef At) {
  return wrap(A->Expander.expandCodeForPredicate(&A->PSE.getPredicate(), unwrap<Instruction>(At)));
}
}

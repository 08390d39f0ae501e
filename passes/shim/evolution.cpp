// Scalar evolution: values as formulas in the trips of loops.
#include "llvm-c/Core.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PassManager.h"

using namespace llvm;

// Mirrors `llvm::evolution::Kind` in Rust.
enum class FormulaKind { Leaf, Cast, Sum, Product, Quotient, Recurrence, Other };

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

bool np_formula_is_invariant(ScalarEvolution *SE, const SCEV *S, Loop *L) { return SE->isLoopInvariant(S, L); }

const SCEV *np_recurrence(ScalarEvolution *SE, Loop *L, LLVMValueRef V) {
  return PredicatedScalarEvolution(*SE, *L).getAsAddRec(unwrap(V));
}
}

// Scalar evolution: how often a loop runs and how its addresses move.
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace nvptx_passes;

struct Evolution {
  TargetLibraryInfoImpl Library;
  TargetLibraryInfo TLI;
  AssumptionCache AC;
  DominatorTree DT;
  LoopInfo LI;
  ScalarEvolution SE;

  Evolution(Function &F)
      : Library(Triple(F.getParent()->getTargetTriple())), TLI(Library), AC(F), DT(F), LI(DT),
        SE(F, TLI, AC, DT, LI) {}
};

static const char *const Widened = "llvm.loop.isvectorized";

extern "C" {

Evolution *np_evolution_new(LLVMValueRef F) { return new Evolution(*unwrap<Function>(F)); }

void np_evolution_free(Evolution *E) { delete E; }

bool np_is_widened(Evolution *E, LLVMBasicBlockRef Header) {
  Loop *L = E->LI.getLoopFor(unwrap(Header));
  return !L || getBooleanLoopAttribute(L, Widened);
}

void np_mark_widened(Evolution *E, LLVMBasicBlockRef Header) {
  addStringMetadataToLoop(E->LI.getLoopFor(unwrap(Header)), Widened, 1);
}

// Fills `Out` with the condition under which all this is wrong, the trip count, and each pointer's start and stride.
bool np_measure_loop(Evolution *E, LLVMBasicBlockRef Header, LLVMValueRef *Pointers, size_t Count, LLVMValueRef *Out) {
  Loop *L = E->LI.getLoopFor(unwrap(Header));
  if (!L->isLoopSimplifyForm())
    return false;
  ScalarEvolution &SE = E->SE;
  PredicatedScalarEvolution PSE(SE, *L);
  const SCEV *Repeats = PSE.getBackedgeTakenCount();
  if (isa<SCEVCouldNotCompute>(Repeats) || SE.getTypeSizeInBits(Repeats->getType()) > 64)
    return false;
  Type *I64 = Type::getInt64Ty(SE.getContext());
  SmallVector<const SCEV *> Wanted = {SE.getAddExpr(SE.getNoopOrZeroExtend(Repeats, I64), SE.getOne(I64))};
  for (Value *Pointer : ArrayRef(unwrap(Pointers), Count)) {
    if (SE.isLoopInvariant(SE.getSCEV(Pointer), L)) {
      Wanted.append({SE.getSCEV(Pointer), SE.getZero(I64)});
      continue;
    }
    const SCEVAddRecExpr *Walk = PSE.getAsAddRec(Pointer);
    if (!Walk || Walk->getLoop() != L || !Walk->isAffine())
      return false;
    Wanted.append({Walk->getStart(), SE.getNoopOrSignExtend(Walk->getStepRecurrence(SE), I64)});
  }
  SCEVExpander Expander = expanderFor(SE);
  Instruction *At = L->getLoopPreheader()->getTerminator();
  if (!all_of(Wanted, [&](const SCEV *S) { return Expander.isSafeToExpandAt(S, At); }))
    return false;
  *Out++ = wrap(Expander.expandCodeForPredicate(&PSE.getPredicate(), At));
  for (const SCEV *S : Wanted)
    *Out++ = wrap(Expander.expandCodeFor(S, S->getType(), At));
  return true;
}
}

// Loops, dominance and integer ranges of one function.
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace nvptx_passes;

struct Analyses {
  DominatorTree Dominators;
  LoopInfo Loops;
  AssumptionCache Assumptions;
  explicit Analyses(Function &F) : Dominators(F), Loops(Dominators), Assumptions(F) {}
};

extern "C" {

Analyses *np_analyse(LLVMValueRef F) { return new Analyses(*unwrap<Function>(F)); }

void np_dispose_analyses(Analyses *Of) { delete Of; }

LLVMBasicBlockRef np_loop_header(Analyses *Of, LLVMBasicBlockRef Block) {
  Loop *Around = Of->Loops.getLoopFor(unwrap(Block));
  return Around ? wrap(Around->getHeader()) : nullptr;
}

LLVMBasicBlockRef np_innermost_header(Analyses *Of, LLVMBasicBlockRef Block) {
  Loop *Around = Of->Loops.getLoopFor(unwrap(Block));
  return Around && Around->isInnermost() ? wrap(Around->getHeader()) : nullptr;
}

bool np_request_unrolling(Analyses *Of, LLVMBasicBlockRef Block, unsigned Count) {
  Loop *Innermost = Of->Loops.getLoopFor(unwrap(Block));
  if (!Innermost || hasUnrollTransformation(Innermost) != TM_Unspecified)
    return false;
  addStringMetadataToLoop(Innermost, "llvm.loop.unroll.count", Count);
  return true;
}

bool np_is_harmless(LLVMValueRef V) {
  Instruction *I = unwrap<Instruction>(V);
  return !I->mayReadOrWriteMemory() && !I->isIntDivRem() && isSafeToSpeculativelyExecute(I);
}

bool np_is_loop_invariant(Analyses *Of, LLVMValueRef V, LLVMValueRef At) {
  Loop *Innermost = Of->Loops.getLoopFor(unwrap<Instruction>(At)->getParent());
  return Innermost && Innermost->isLoopInvariant(unwrap(V));
}

bool np_assume_holds_at(Analyses *Of, LLVMValueRef Assume, LLVMValueRef At) {
  return isValidAssumeForContext(unwrap<Instruction>(Assume), unwrap<Instruction>(At), &Of->Dominators);
}

void np_integer_range(Analyses *Of, LLVMValueRef V, bool Signed, LLVMValueRef At, double *Low, double *High) {
  Instruction *I = unwrap<Instruction>(At);
  KnownBits Bits = knownBitsAt(unwrap(V), I, Of->Assumptions, Of->Dominators);
  ConstantRange Range = computeConstantRange(unwrap(V), Signed, true, &Of->Assumptions, I, &Of->Dominators)
                            .intersectWith(ConstantRange::fromKnownBits(Bits, Signed));
  // APInt's own conversion is wrong past 64 bits.
  auto Nearest = [&](const APInt &Whole) { return std::strtod(toString(Whole, 10, Signed).c_str(), nullptr); };
  *Low = Nearest(Signed ? Range.getSignedMin() : Range.getUnsignedMin());
  *High = Nearest(Signed ? Range.getSignedMax() : Range.getUnsignedMax());
}
}

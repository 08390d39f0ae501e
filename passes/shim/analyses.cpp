// Function analyses, from an analysis manager: dominance, ranges, aliasing and uniformity.
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/ADT/GenericUniformityImpl.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#undef DEBUG_TYPE

using namespace llvm;
using namespace nvptx_passes;

extern "C" {

void np_outdate(FunctionAnalysisManager *FAM, LLVMValueRef F) {
  FAM->invalidate(*unwrap<Function>(F), PreservedAnalyses::none());
}

bool np_is_harmless(LLVMValueRef V) {
  Instruction *I = unwrap<Instruction>(V);
  return !I->mayReadOrWriteMemory() && !I->isIntDivRem() && isSafeToSpeculativelyExecute(I);
}

bool np_is_reachable(FunctionAnalysisManager *FAM, LLVMBasicBlockRef Block) {
  return FAM->getResult<DominatorTreeAnalysis>(*unwrap(Block)->getParent()).isReachableFromEntry(unwrap(Block));
}

bool np_dominates(FunctionAnalysisManager *FAM, LLVMBasicBlockRef First, LLVMBasicBlockRef Second) {
  auto &Dominators = FAM->getResult<DominatorTreeAnalysis>(*unwrap(First)->getParent());
  return Dominators.dominates(unwrap(First), unwrap(Second));
}

bool np_assume_holds_at(FunctionAnalysisManager *FAM, LLVMValueRef Assume, LLVMValueRef At) {
  Instruction *I = unwrap<Instruction>(At);
  auto &Dominators = FAM->getResult<DominatorTreeAnalysis>(*I->getFunction());
  return isValidAssumeForContext(unwrap<Instruction>(Assume), I, &Dominators);
}

void np_integer_range(FunctionAnalysisManager *FAM, LLVMValueRef V, bool Signed, LLVMValueRef At, double *Low,
                      double *High) {
  Instruction *I = unwrap<Instruction>(At);
  auto &Dominators = FAM->getResult<DominatorTreeAnalysis>(*I->getFunction());
  auto &Assumptions = FAM->getResult<AssumptionAnalysis>(*I->getFunction());
  KnownBits Bits = knownBitsAt(unwrap(V), I, Assumptions, Dominators);
  ConstantRange Range = computeConstantRange(unwrap(V), Signed, true, &Assumptions, I, &Dominators)
                            .intersectWith(ConstantRange::fromKnownBits(Bits, Signed));
  // APInt's own conversion is wrong past 64 bits.
  auto Nearest = [&](const APInt &Whole) { return std::strtod(toString(Whole, 10, Signed).c_str(), nullptr); };
  *Low = Nearest(Signed ? Range.getSignedMin() : Range.getUnsignedMin());
  *High = Nearest(Signed ? Range.getSignedMax() : Range.getUnsignedMax());
}

bool np_may_write_to(FunctionAnalysisManager *FAM, LLVMValueRef Writer, LLVMValueRef Access) {
  Instruction *I = unwrap<Instruction>(Writer), *Accessed = unwrap<Instruction>(Access);
  auto Anywhere = MemoryLocation::getBeforeOrAfter(MemoryLocation::get(Accessed).Ptr, Accessed->getAAMetadata());
  BatchAAResults Aliases(FAM->getResult<AAManager>(*I->getFunction()));
  Aliases.enableCrossIterationMode();
  return isModSet(Aliases.getModRefInfo(I, Anywhere));
}

// `Varies` says of each value whether it is a source of divergence, and then whether it is divergent.
void np_spread_divergence(FunctionAnalysisManager *FAM, LLVMValueRef F, LLVMValueRef *Values, bool *Varies,
                          size_t Count) {
  CycleInfo Cycles;
  Cycles.compute(*unwrap<Function>(F));
  GenericUniformityAnalysisImpl<SSAContext> Spread(FAM->getResult<DominatorTreeAnalysis>(*unwrap<Function>(F)), Cycles,
                                                   nullptr);
  for (size_t At = 0; At < Count; ++At)
    if (auto *I = dyn_cast<Instruction>(unwrap(Values[At])); Varies[At])
      I ? (void)Spread.markDivergent(*I) : (void)Spread.markDivergent(unwrap(Values[At]));
  Spread.compute();
  for (size_t At = 0; At < Count; ++At) {
    auto *I = dyn_cast<Instruction>(unwrap(Values[At]));
    Varies[At] = I ? Spread.isDivergent(*I) : Spread.isDivergent(unwrap(Values[At]));
  }
}
}

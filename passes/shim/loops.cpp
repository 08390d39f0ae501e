// Loops and their hints.
#include "llvm-c/Core.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

extern "C" {

Loop *np_loop_of(FunctionAnalysisManager *FAM, LLVMBasicBlockRef Block) {
  return FAM->getResult<LoopAnalysis>(*unwrap(Block)->getParent()).getLoopFor(unwrap(Block));
}

LLVMBasicBlockRef np_loop_header(Loop *L) { return wrap(L->getHeader()); }

LLVMBasicBlockRef np_loop_preheader(Loop *L) { return wrap(L->getLoopPreheader()); }

Loop *np_loop_parent(Loop *L) { return L->getParentLoop(); }

BasicBlock *const *np_loop_blocks(Loop *L, size_t *Count) {
  *Count = L->getNumBlocks();
  return L->getBlocks().data();
}

bool np_loop_contains(Loop *L, LLVMBasicBlockRef Block) { return L->contains(unwrap(Block)); }

bool np_loop_is_innermost(Loop *L) { return L->isInnermost(); }

bool np_loop_is_simplified(Loop *L) { return L->isLoopSimplifyForm(); }

bool np_loop_can_be_copied(Loop *L) { return L->isSafeToClone(); }

bool np_loop_is_closed(FunctionAnalysisManager *FAM, Loop *L) {
  return L->isLCSSAForm(FAM->getResult<DominatorTreeAnalysis>(*L->getHeader()->getParent()), false);
}

bool np_loop_has_unroll_hint(Loop *L) { return hasUnrollTransformation(L) != TM_Unspecified; }

bool np_loop_has_hint(Loop *L, const char *Name) { return getBooleanLoopAttribute(L, Name); }

void np_loop_set_hint(Loop *L, const char *Name, unsigned Number) { addStringMetadataToLoop(L, Name, Number); }
}

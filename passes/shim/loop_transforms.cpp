// LLVM's utilities that copy and move code.
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace nvptx_passes;

// Mirrors its namesake in Rust.
enum class Remainder { None, Loop, Unrolled };

extern "C" {

// It keeps the analyses that it uses true. Returns whether it changed the loop.
bool np_unroll(FunctionAnalysisManager *FAM, Loop *L, unsigned Count, Remainder Rest) {
  Function &F = *L->getHeader()->getParent();
  UnrollLoopOptions Options{};
  Options.Count = Count;
  Options.Runtime = Options.AllowExpensiveTripCount = Rest != Remainder::None;
  Options.UnrollRemainder = Rest == Remainder::Unrolled;
  OptimizationRemarkEmitter Remarks(&F, nullptr);
  return UnrollLoop(L, Options, &FAM->getResult<LoopAnalysis>(F), &FAM->getResult<ScalarEvolutionAnalysis>(F),
                    &FAM->getResult<DominatorTreeAnalysis>(F), &FAM->getResult<AssumptionAnalysis>(F),
                    &FAM->getResult<TargetIRAnalysis>(F), &Remarks, true) != LoopUnrollResult::Unmodified;
}

void np_copy_blocks(LLVMBasicBlockRef *Blocks, size_t Count) {
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Copies;
  for (LLVMBasicBlockRef &Block : MutableArrayRef(Blocks, Count)) {
    Map[unwrap(Block)] = Copies.emplace_back(CloneBasicBlock(unwrap(Block), Map, "", unwrap(Block)->getParent()));
    Block = wrap(Copies.back());
  }
  remapInstructionsInBlocks(Copies, Map);
}

void np_speculate(LLVMValueRef Inst, LLVMValueRef Before) {
  Instruction *I = unwrap<Instruction>(Inst), *At = unwrap<Instruction>(Before);
  I->dropUBImplyingAttrsAndMetadata();
  I->moveBefore(*At->getParent(), At->getIterator());
}

void np_drop_promises(LLVMValueRef Inst) {
  unwrap<Instruction>(Inst)->dropPoisonGeneratingFlags();
  unwrap<Instruction>(Inst)->dropUBImplyingAttrsAndMetadata();
}

void np_drop_inputs(LLVMBasicBlockRef Block, LLVMBasicBlockRef From) {
  unwrap(Block)->removePredecessor(unwrap(From), /*KeepOneInputPHIs=*/true);
}

void np_invert_branch(LLVMValueRef Branch) {
  IRBuilder<> Builder(unwrap<BranchInst>(Branch));
  InvertBranch(unwrap<BranchInst>(Branch), Builder);
}

void np_move_invariants(FunctionAnalysisManager *FAM, LLVMValueRef F, unsigned MostAccesses) {
  LICMOptions Options;
  Options.MssaNoAccForPromotionCap = MostAccesses;
  FunctionPassManager FPM;
  FPM.addPass(createFunctionToLoopPassAdaptor(LICMPass(Options), true));
  FPM.run(*unwrap<Function>(F), *FAM);
}
}

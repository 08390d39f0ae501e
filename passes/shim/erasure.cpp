// Erasure in two halves, so that a handle to what is erased points at something until its scope ends.
#include "llvm-c/Core.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

extern "C" {

// Does all that erasing an instruction or a symbol does, but for freeing it.
void np_detach(LLVMValueRef Handle) {
  Value *V = unwrap(Handle);
  if (V->hasValueHandle())
    ValueHandleBase::ValueIsDeleted(V);
  if (auto *I = dyn_cast<Instruction>(V)) {
    if (I->isUsedByMetadata())
      ValueAsMetadata::handleRAUW(I, PoisonValue::get(I->getType()));
    I->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    I->removeFromParent();
    return I->dropAllReferences();
  }
  if (V->isUsedByMetadata())
    ValueAsMetadata::handleDeletion(V);
  if (auto *Object = dyn_cast<GlobalObject>(V)) {
    Object->setComdat(nullptr);
    Object->clearMetadata();
  }
  cast<GlobalValue>(V)->removeFromParent();
  isa<Function>(V) ? cast<Function>(V)->dropAllReferences() : cast<User>(V)->dropAllReferences();
}

bool np_is_detached(LLVMValueRef V) {
  if (auto *I = dyn_cast<Instruction>(unwrap(V)))
    return !I->getParent();
  auto *Symbol = dyn_cast<GlobalValue>(unwrap(V));
  return Symbol && !Symbol->getParent();
}

void np_free_detached(LLVMValueRef Handle) {
  Value *V = unwrap(Handle);
  if (!V->use_empty())
    V->replaceAllUsesWith(PoisonValue::get(V->getType()));
  if (auto *I = dyn_cast<Instruction>(V))
    I->deleteValue();
  else if (auto *F = dyn_cast<Function>(V))
    delete F;
  else if (auto *Variable = dyn_cast<GlobalVariable>(V))
    delete Variable;
  else if (auto *Alias = dyn_cast<GlobalAlias>(V))
    delete Alias;
  else
    delete cast<GlobalIFunc>(V);
}

void np_bypass_invoke(LLVMValueRef Handle) {
  auto *Invoke = unwrap<InvokeInst>(Handle);
  IRBuilder<>(Invoke).CreateBr(Invoke->getNormalDest());
  Invoke->getUnwindDest()->removePredecessor(Invoke->getParent(), true);
}

bool np_is_trivially_dead(LLVMValueRef I) { return isInstructionTriviallyDead(unwrap<Instruction>(I)); }

void np_salvage_debug_information(LLVMValueRef I) { salvageDebugInfo(*unwrap<Instruction>(I)); }

void np_remove_dead_constant_users(LLVMValueRef Global) { unwrap<GlobalValue>(Global)->removeDeadConstantUsers(); }
}

// Changes to functions, calls and variables that the C API cannot make.
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace nvptx_passes;

// Keeps the attributes of the result and the parameters whose types stay the same.
static AttributeList surviving(AttributeList List, FunctionType *Old, FunctionType *New) {
  if (Old->getReturnType() != New->getReturnType())
    List = List.removeAttributesAtIndex(Old->getContext(), AttributeList::ReturnIndex);
  for (unsigned At = 0; At < Old->getNumParams(); ++At)
    if (Old->getParamType(At) != New->getParamType(At))
      List = List.removeParamAttributes(Old->getContext(), At);
  return List;
}

extern "C" {

LLVMValueRef np_copy_function(LLVMValueRef F) {
  ValueToValueMapTy Map;
  return wrap(CloneFunction(unwrap<Function>(F), Map));
}

LLVMValueRef np_move_to_signature(LLVMValueRef F, LLVMTypeRef Type) {
  Function *Old = unwrap<Function>(F);
  Function *New = Function::Create(unwrap<FunctionType>(Type), Old->getLinkage(), Old->getAddressSpace());
  Old->getParent()->getFunctionList().insert(Old->getIterator(), New);
  New->copyAttributesFrom(Old);
  New->setAttributes(surviving(Old->getAttributes(), Old->getFunctionType(), New->getFunctionType()));
  New->setComdat(Old->getComdat());
  New->copyMetadata(Old, 0);
  New->takeName(Old);
  New->splice(New->begin(), Old);
  Old->replaceAllUsesWith(New);
  return wrap(New);
}

LLVMValueRef np_call_with_signature(LLVMValueRef Call, LLVMTypeRef Type, LLVMValueRef *Arguments) {
  CallBase *Old = unwrap<CallBase>(Call);
  CallInst *New = CallInst::Create(unwrap<FunctionType>(Type), Old->getCalledOperand(),
                                   ArrayRef(unwrap(Arguments), Old->arg_size()), "", before(Old));
  New->setAttributes(surviving(Old->getAttributes(), Old->getFunctionType(), New->getFunctionType()));
  New->setCallingConv(Old->getCallingConv());
  New->setDebugLoc(Old->getDebugLoc());
  return wrap(New);
}

LLVMValueRef np_strip_aliases(LLVMValueRef V) { return wrap(unwrap(V)->stripPointerCastsAndAliases()); }

void np_remove_aliases_from_used_lists(LLVMModuleRef M) {
  removeFromUsedLists(*unwrap(M), [](Constant *C) { return isa<GlobalAlias>(C); });
}

void np_keep_through_link(LLVMValueRef Symbol) {
  GlobalValue *Kept = unwrap<GlobalValue>(Symbol);
  appendToCompilerUsed(*Kept->getParent(), Kept);
}

bool np_upgrade_annotations(LLVMModuleRef M) {
  NamedMDNode *List = unwrap(M)->getNamedMetadata("nvvm.annotations");
  if (!List)
    return false;
  SmallVector<MDNode *> Before(List->operands());
  upgradeAnnotations(*unwrap(M));
  return !equal(Before, List->operands());
}

bool np_has_annotations(LLVMModuleRef M) {
  NamedMDNode *List = unwrap(M)->getNamedMetadata("nvvm.annotations");
  return List && List->getNumOperands();
}

bool np_annotation(LLVMValueRef F, const char *Key, uint64_t *Number) {
  NamedMDNode *List = unwrap<GlobalValue>(F)->getParent()->getNamedMetadata("nvvm.annotations");
  if (!List || !unwrap(F)->isUsedByMetadata())
    return false;
  for (MDNode *Entry : List->operands()) {
    if (!Entry->getNumOperands() || mdconst::dyn_extract_or_null<GlobalValue>(Entry->getOperand(0)) != unwrap(F))
      continue;
    for (unsigned At = 1; At + 1 < Entry->getNumOperands(); At += 2) {
      auto *Name = dyn_cast_or_null<MDString>(Entry->getOperand(At));
      auto *Found = mdconst::dyn_extract_or_null<ConstantInt>(Entry->getOperand(At + 1));
      if (Name && Found && Name->getString() == Key) {
        *Number = Found->getLimitedValue();
        return true;
      }
    }
  }
  return false;
}

void np_replace_contents(LLVMValueRef Variable, LLVMValueRef Contents) {
  GlobalVariable *V = unwrap<GlobalVariable>(Variable);
  bool IsDefined = V->hasInitializer();
  V->setAlignment(V->getAlign().value_or(V->getParent()->getDataLayout().getPrefTypeAlign(V->getValueType())));
  replaceInitializer(*V, unwrap<Constant>(Contents));
  if (!IsDefined)
    V->setInitializer(nullptr);
}
}

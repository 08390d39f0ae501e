// IR utilities that the C API lacks.
#include "llvm-c/Core.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

extern "C" {

char *np_demangle(const char *Name, size_t Length) {
  return LLVMCreateMessage(demangle(std::string(Name, Length)).c_str());
}

const char *np_constant_string(LLVMValueRef Pointer, size_t *Length) {
  StringRef Text;
  if (!getConstantStringInfo(unwrap(Pointer)->stripPointerCasts(), Text))
    return nullptr;
  *Length = Text.size();
  return Text.empty() ? "" : Text.data();
}

LLVMValueRef np_strip_pointer_casts(LLVMValueRef Pointer) { return wrap(unwrap(Pointer)->stripPointerCasts()); }

LLVMBasicBlockRef np_split_block(LLVMValueRef Before) {
  Instruction *At = unwrap<Instruction>(Before);
  BasicBlock *Head = At->getParent(), *Tail = Head->splitBasicBlock(At);
  // Outside the entry block a stack slot is allocated at run time, which old PTX cannot do.
  if (Head->isEntryBlock())
    for (Instruction &I : make_early_inc_range(*Tail))
      if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot != At && isa<Constant>(Slot->getArraySize()))
        Slot->moveBefore(*Head, Head->begin());
  return wrap(Tail);
}

void np_set_callee(LLVMValueRef Call, LLVMValueRef Callee) {
  unwrap<CallBase>(Call)->setCalledFunction(unwrap<Function>(Callee));
}

bool np_can_be_inlined(LLVMValueRef Callee, LLVMValueRef Caller) {
  return AttributeFuncs::areInlineCompatible(*unwrap<Function>(Caller), *unwrap<Function>(Callee)) &&
         isInlineViable(*unwrap<Function>(Callee)).isSuccess();
}

void np_merge_inlined_attributes(LLVMValueRef Callee, LLVMValueRef Caller) {
  AttributeFuncs::mergeAttributesForInlining(*unwrap<Function>(Caller), *unwrap<Function>(Callee));
}

bool np_inline(LLVMValueRef Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*unwrap<CallBase>(Call), Info).isSuccess();
}

void np_delete_body(LLVMValueRef F) {
  unwrap<Function>(F)->deleteBody();
  unwrap<Function>(F)->setComdat(nullptr);
}

void np_erase_named_metadata(LLVMModuleRef M) {
  for (NamedMDNode &Node : make_early_inc_range(unwrap(M)->named_metadata()))
    Node.eraseFromParent();
}

// The C API only adds flags.
void np_clear_fast_math(LLVMValueRef I) { unwrap<Instruction>(I)->copyFastMathFlags(FastMathFlags()); }

// Unlike the C API's readers, this returns its error instead of ending the host.
LLVMErrorRef np_load_lazily(LLVMContextRef Context, const char *Bytes, size_t Size, LLVMModuleRef *Loaded) {
  auto M = getOwningLazyBitcodeModule(MemoryBuffer::getMemBufferCopy({Bytes, Size}), *unwrap(Context));
  if (!M)
    return wrap(M.takeError());
  *Loaded = wrap(M->release());
  return nullptr;
}

bool np_link_needed(LLVMModuleRef Into, LLVMModuleRef From) {
  return !Linker::linkModules(*unwrap(Into), std::unique_ptr<Module>(unwrap(From)), Linker::LinkOnlyNeeded);
}
}

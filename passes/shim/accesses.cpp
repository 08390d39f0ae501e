// What instructions do to memory, and where pointers point.
#include "versions.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace nvptx_passes;

extern "C" {

bool np_is_observable(LLVMValueRef I) { return unwrap<Instruction>(I)->mayHaveSideEffects(); }

LLVMValueRef np_pointed_object(LLVMValueRef Pointer) { return wrap(getUnderlyingObject(unwrap(Pointer))); }

LLVMValueRef np_strip_constant_offsets(LLVMValueRef Pointer, LLVMModuleRef M, int64_t *Offset) {
  return wrap(GetPointerBaseWithConstantOffset(unwrap(Pointer), *Offset, unwrap(M)->getDataLayout()));
}

void np_mark_as_output(LLVMValueRef Value, bool ReadsOnlyArguments) {
  CallBase *Call = unwrap<CallBase>(Value);
  MemoryEffects Reads = ReadsOnlyArguments ? MemoryEffects::argMemOnly(ModRefInfo::Ref) : MemoryEffects::readOnly();
  Call->setMemoryEffects(Reads | MemoryEffects::inaccessibleMemOnly());
  // With `willreturn` too, LLVM would delete a last message before undefined behaviour.
  Call->addFnAttr(Attribute::NoUnwind);
  Call->addParamAttr(0, Attribute::ReadOnly);
  Call->addParamAttr(0, notCaptured(Call->getContext()));
}
}

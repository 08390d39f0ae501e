// What instructions do to memory, and where pointers point.
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace nvptx_passes;

extern "C" {

bool np_is_observable(LLVMValueRef I) { return unwrap<Instruction>(I)->mayHaveSideEffects(); }

LLVMValueRef np_pointed_object(LLVMValueRef Pointer) { return wrap(getUnderlyingObject(unwrap(Pointer))); }

LLVMValueRef np_strip_constant_offsets(LLVMValueRef Pointer, LLVMModuleRef M, int64_t *Offset) {
  return wrap(GetPointerBaseWithConstantOffset(unwrap(Pointer), *Offset, unwrap(M)->getDataLayout()));
}

LLVMValueRef np_build_offset(LLVMBuilderRef B, LLVMModuleRef M, LLVMValueRef Address) {
  return wrap(emitGEPOffset(unwrap(B), unwrap(M)->getDataLayout(), unwrap<User>(Address), true));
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

unsigned np_known_low_zeros(LLVMModuleRef M, LLVMValueRef V) {
  return computeKnownBits(unwrap(V), unwrap(M)->getDataLayout()).countMinTrailingZeros();
}

bool np_may_escape(LLVMValueRef Pointer) { return mayBeCaptured(unwrap(Pointer)); }

void np_promise_only_reads(LLVMValueRef Call) { unwrap<CallBase>(Call)->setOnlyReadsMemory(); }

bool np_can_raise_alignment(LLVMValueRef V) {
  auto *Variable = dyn_cast<GlobalVariable>(unwrap(V));
  return Variable ? Variable->canIncreaseAlignment() : isa<AllocaInst>(unwrap(V));
}

bool np_may_write(LLVMValueRef I) { return unwrap<Instruction>(I)->mayWriteToMemory(); }

bool np_only_computes(LLVMValueRef Value) {
  Instruction *I = unwrap<Instruction>(Value);
  auto *Call = dyn_cast<CallBase>(I);
  return !I->mayReadFromMemory() && !I->mayHaveSideEffects() && !isa<AllocaInst>(I) && !(Call && Call->isConvergent());
}

LLVMValueRef np_build_atomic_operation(LLVMBuilderRef B, LLVMValueRef Atomic, LLVMValueRef Old) {
  auto *RMW = unwrap<AtomicRMWInst>(Atomic);
  return wrap(buildAtomicRMWValue(RMW->getOperation(), *unwrap(B), unwrap(Old), RMW->getValOperand()));
}
}

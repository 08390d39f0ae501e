// Constants as bytes and addresses, and facts about memory accesses.
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace nvptx_passes;

extern "C" {

uint64_t np_size_in_bits(LLVMModuleRef M, LLVMTypeRef T) {
  return unwrap(M)->getDataLayout().getTypeSizeInBits(unwrap(T)).getKnownMinValue();
}

bool np_constant_to_bytes(LLVMModuleRef M, LLVMValueRef Number, uint8_t *Bytes, size_t Length) {
  Constant *C = unwrap<Constant>(Number);
  Type *Bits = IntegerType::get(C->getContext(), np_size_in_bits(M, wrap(C->getType())));
  auto Cast = C->getType()->isPointerTy() ? Instruction::PtrToInt : Instruction::BitCast;
  auto *Int = dyn_cast_or_null<ConstantInt>(ConstantFoldCastOperand(Cast, C, Bits, unwrap(M)->getDataLayout()));
  if (!Int)
    return false;
  APInt Padded = Int->getValue().zext(Length * 8);
  for (size_t At = 0; At < Length; ++At)
    Bytes[At] = Padded.extractBitsAsZExtValue(8, At * 8);
  return true;
}

LLVMValueRef np_constant_from_bytes(LLVMModuleRef M, LLVMTypeRef T, const uint8_t *Bytes, size_t Length) {
  Constant *Array = ConstantDataArray::get(unwrap(M)->getContext(), ArrayRef(Bytes, Length));
  return wrap(ConstantFoldLoadFromConst(Array, unwrap(T), unwrap(M)->getDataLayout()));
}

unsigned np_known_low_zeros(LLVMModuleRef M, LLVMValueRef V) {
  return computeKnownBits(unwrap(V), unwrap(M)->getDataLayout()).countMinTrailingZeros();
}

bool np_may_escape(LLVMValueRef Pointer) { return mayBeCaptured(unwrap(Pointer)); }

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

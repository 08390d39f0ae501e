// What the C API and the back end gained after LLVM 18, for every version.
#include "llvm-c/Core.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

using namespace llvm;

extern "C" {

LLVMValueRef np_const_string(LLVMContextRef Context, const char *Bytes, size_t Length, LLVMBool Unterminated) {
  return wrap(ConstantDataArray::getString(*unwrap(Context), StringRef(Bytes, Length), !Unterminated));
}

unsigned np_scope_id(LLVMContextRef Context, const char *Name, size_t Length) {
  return unwrap(Context)->getOrInsertSyncScopeID(StringRef(Name, Length));
}

void np_expand_division(LLVMValueRef Value) {
  auto *I = unwrap<BinaryOperator>(Value);
  if (I->getOpcode() == Instruction::SRem || I->getOpcode() == Instruction::URem)
    expandRemainder(I);
  else
    expandDivision(I);
}

LLVMBool np_is_atomic(LLVMValueRef I) { return unwrap<Instruction>(I)->isAtomic(); }

LLVMValueRef np_set_scope(LLVMValueRef Atomic, unsigned Scope) {
  Instruction *I = unwrap<Instruction>(Atomic);
  if (auto *Load = dyn_cast<LoadInst>(I))
    Load->setSyncScopeID(Scope);
  else if (auto *Store = dyn_cast<StoreInst>(I))
    Store->setSyncScopeID(Scope);
  else if (auto *Fence = dyn_cast<FenceInst>(I))
    Fence->setSyncScopeID(Scope);
  else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(I))
    Exchange->setSyncScopeID(Scope);
  else
    cast<AtomicRMWInst>(I)->setSyncScopeID(Scope);
  return Atomic;
}

LLVMValueRef np_build_fence(LLVMBuilderRef B, LLVMAtomicOrdering Ordering, unsigned Scope, const char *Name) {
  return np_set_scope(LLVMBuildFence(B, Ordering, false, Name), Scope);
}

LLVMValueRef np_build_update(LLVMBuilderRef B, unsigned Operation, LLVMValueRef Pointer, LLVMValueRef Operand,
                             LLVMAtomicOrdering Ordering, unsigned Scope) {
  using RMW = AtomicRMWInst;
  // Mirrors `llvm::Update` in Rust.
  const RMW::BinOp Operations[] = {RMW::Xchg, RMW::Add,  RMW::Sub,  RMW::And,  RMW::Or,       RMW::Xor,     RMW::Max,
                                   RMW::Min,  RMW::UMax, RMW::UMin, RMW::FAdd, RMW::UIncWrap, RMW::UDecWrap};
  return wrap(unwrap(B)->CreateAtomicRMW(Operations[Operation], unwrap(Pointer), unwrap(Operand), MaybeAlign(),
                                         static_cast<AtomicOrdering>(Ordering), Scope));
}

LLVMValueRef np_build_exchange(LLVMBuilderRef B, LLVMValueRef Pointer, LLVMValueRef Expected, LLVMValueRef New,
                               LLVMAtomicOrdering Success, LLVMAtomicOrdering Failure, unsigned Scope) {
  return np_set_scope(LLVMBuildAtomicCmpXchg(B, Pointer, Expected, New, Success, Failure, false), Scope);
}
}

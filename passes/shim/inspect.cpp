// Facts about instructions and symbols that the C API lacks, and constant folding.
#include "llvm-c/Core.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

extern "C" {

const char *np_opcode_name(LLVMValueRef I) { return unwrap<Instruction>(I)->getOpcodeName(); }

const char *np_atomic_operation_name(LLVMValueRef I) {
  return AtomicRMWInst::getOperationName(unwrap<AtomicRMWInst>(I)->getOperation()).data();
}

AtomicOrdering np_atomic_ordering(LLVMValueRef Value) {
  Instruction *I = unwrap<Instruction>(Value);
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(I))
    return Exchange->getMergedOrdering();
  if (auto *Fence = dyn_cast<FenceInst>(I))
    return Fence->getOrdering();
  return I->isAtomic() ? static_cast<AtomicOrdering>(LLVMGetOrdering(Value)) : AtomicOrdering::NotAtomic;
}

const char *np_atomic_scope_name(LLVMValueRef Value, size_t *Length) {
  SmallVector<StringRef, 8> Names;
  unwrap(Value)->getContext().getSyncScopeNames(Names);
  StringRef Name = Names[*getAtomicSyncScopeID(unwrap<Instruction>(Value))];
  *Length = Name.size();
  return Name.data();
}

bool np_is_valid_cast(unsigned Kind, LLVMTypeRef From, LLVMTypeRef To) {
  using I = Instruction;
  // Mirrors `llvm::Cast` in Rust.
  const I::CastOps Casts[] = {I::Trunc,   I::ZExt,  I::SExt,     I::FPToUI,   I::FPToSI,  I::UIToFP,       I::SIToFP,
                              I::FPTrunc, I::FPExt, I::PtrToInt, I::IntToPtr, I::BitCast, I::AddrSpaceCast};
  return CastInst::castIsValid(Casts[Kind], unwrap(From), unwrap(To));
}

bool np_is_scalable(LLVMTypeRef Type) { return unwrap(Type)->isScalableTy(); }

bool np_is_static_alloca(LLVMValueRef I) { return unwrap<AllocaInst>(I)->isStaticAlloca(); }

bool np_is_discardable(LLVMValueRef Global) { return unwrap<GlobalValue>(Global)->isDiscardableIfUnused(); }

bool np_is_interposable(LLVMValueRef Global) { return unwrap<GlobalValue>(Global)->isInterposable(); }

bool np_is_only_read(LLVMValueRef Parameter) { return unwrap<Argument>(Parameter)->onlyReadsMemory(); }

LLVMTypeRef np_by_value_type(LLVMValueRef Parameter, unsigned *Alignment) {
  *Alignment = unwrap<Argument>(Parameter)->getParamAlign().valueOrOne().value();
  return wrap(unwrap<Argument>(Parameter)->getParamByValType());
}

LLVMValueRef np_fold_with_operands(LLVMValueRef Inst, LLVMValueRef *Operands) {
  Instruction *I = unwrap<Instruction>(Inst);
  SimplifyQuery Query = SimplifyQuery(I->getModule()->getDataLayout()).getWithoutUndef();
  Value *Folded = simplifyInstructionWithOperands(I, ArrayRef(unwrap(Operands), I->getNumOperands()), Query);
  return Folded && isa<Constant>(Folded) && !isa<UndefValue>(Folded) ? wrap(Folded) : nullptr;
}

LLVMBasicBlockRef np_successor_for(LLVMValueRef Terminator, LLVMValueRef Condition) {
  auto *Number = dyn_cast<ConstantInt>(unwrap(Condition));
  if (!Number)
    return nullptr;
  if (auto *Switch = dyn_cast<SwitchInst>(unwrap(Terminator)))
    return wrap(Switch->findCaseValue(Number)->getCaseSuccessor());
  return wrap(unwrap<Instruction>(Terminator)->getSuccessor(Number->isZero()));
}

LLVMValueRef np_case_value(LLVMValueRef Switch, unsigned Successor) {
  return wrap(SwitchInst::CaseIt::fromSuccessorIndex(unwrap<SwitchInst>(Switch), Successor)->getCaseValue());
}

LLVMValueRef np_prefix_data(LLVMValueRef Value) {
  Function &F = *unwrap<Function>(Value);
  return F.hasPrefixData() ? wrap(F.getPrefixData()) : nullptr;
}

LLVMValueRef np_prologue_data(LLVMValueRef Value) {
  Function &F = *unwrap<Function>(Value);
  return F.hasPrologueData() ? wrap(F.getPrologueData()) : nullptr;
}

void np_remove_paths_not_taken(LLVMValueRef Value) {
  Function &F = *unwrap<Function>(Value);
  for (BasicBlock &Block : F)
    ConstantFoldTerminator(&Block);
  removeUnreachableBlocks(F);
}
}

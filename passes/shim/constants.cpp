// Constants as bytes.
#include "llvm-c/Core.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

extern "C" {

LLVMValueRef np_constant_with_operands(LLVMValueRef Whole, LLVMValueRef *Operands) {
  Constant *C = unwrap<Constant>(Whole);
  ArrayRef<Constant *> Parts(unwrap<Constant>(Operands, C->getNumOperands()), C->getNumOperands());
  if (auto *Expression = dyn_cast<ConstantExpr>(C))
    return wrap(Expression->getWithOperands(Parts));
  if (auto *Struct = dyn_cast<ConstantStruct>(C))
    return wrap(ConstantStruct::get(Struct->getType(), Parts));
  if (auto *Array = dyn_cast<ConstantArray>(C))
    return wrap(ConstantArray::get(Array->getType(), Parts));
  return isa<ConstantVector>(C) ? wrap(ConstantVector::get(Parts)) : Whole;
}

uint64_t np_size_in_bits(LLVMModuleRef M, LLVMTypeRef T) {
  return unwrap(M)->getDataLayout().getTypeSizeInBits(unwrap(T)).getKnownMinValue();
}

bool np_constant_to_bytes(LLVMModuleRef M, LLVMValueRef Number, uint8_t *Bytes, size_t Length) {
  Constant *C = ConstantFoldConstant(unwrap<Constant>(Number), unwrap(M)->getDataLayout());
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
}

// Changes to debug information.
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace nvptx_passes;

extern "C" bool np_drop_locations_with_constants(LLVMValueRef F) {
  bool Changed = false;
  for (Instruction &I : instructions(unwrap<Function>(F)))
    forEachVariableLocation(I, [&](auto &Note) {
      auto IsSigned = [](DIExpression::ExprOperand Step) { return Step.getOp() == dwarf::DW_OP_consts; };
      auto IsConstant = [](Value *V) { return isa<ConstantInt>(V); };
      DIExpression *Steps = Note.getExpression();
      if (!Note.isKillLocation() &&
          (any_of(Steps->expr_ops(), IsSigned) || (Steps->isComplex() && any_of(Note.location_ops(), IsConstant)))) {
        Note.setKillLocation();
        Changed = true;
      }
    });
  return Changed;
}

extern "C" bool np_drop_embedded_sources(LLVMModuleRef M) {
  auto Embeds = [](DICompileUnit *Unit) { return Unit->getFile()->getSource().has_value(); };
  if (none_of(unwrap(M)->debug_compile_units(), Embeds))
    return false;
  DebugInfoFinder Finder;
  Finder.processModule(*unwrap(M));
  SetVector<MDNode *> Nodes;
  Nodes.insert(Finder.compile_units().begin(), Finder.compile_units().end());
  Nodes.insert(Finder.subprograms().begin(), Finder.subprograms().end());
  Nodes.insert(Finder.scopes().begin(), Finder.scopes().end());
  // A changed node may merge with its twin, which a tracking reference follows.
  SmallVector<std::pair<TrackingMDNodeRef, unsigned>> Mentions;
  for (size_t Next = 0; Next < Nodes.size(); ++Next)
    for (auto [At, Operand] : enumerate(Nodes[Next]->operands())) {
      if (auto *File = dyn_cast_or_null<DIFile>(Operand.get()); File && File->getSource())
        Mentions.emplace_back(Nodes[Next], At);
      else if (auto *Node = dyn_cast_or_null<MDNode>(Operand.get()))
        Nodes.insert(Node);
    }
  for (auto &[Node, At] : Mentions) {
    auto *File = cast<DIFile>(Node->getOperand(At));
    Node->replaceOperandWith(At, DIFile::get(File->getContext(), File->getFilename(), File->getDirectory()));
  }
  return !Mentions.empty();
}

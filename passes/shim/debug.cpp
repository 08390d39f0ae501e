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

// A changed node may merge with its twin, which a tracking reference follows.
using Mention = std::pair<TrackingMDNodeRef, unsigned>;

// Each node of the debug information that has such an operand, with that operand's index.
static SmallVector<Mention> mentions(Module &M, function_ref<bool(Metadata *)> IsWanted) {
  DebugInfoFinder Finder;
  Finder.processModule(M);
  SetVector<MDNode *> Nodes;
  Nodes.insert(Finder.compile_units().begin(), Finder.compile_units().end());
  Nodes.insert(Finder.subprograms().begin(), Finder.subprograms().end());
  Nodes.insert(Finder.scopes().begin(), Finder.scopes().end());
  Nodes.insert(Finder.types().begin(), Finder.types().end());
  for (GlobalVariable &Variable : M.globals())
    if (MDNode *Note = Variable.getMetadata(LLVMContext::MD_dbg))
      Nodes.insert(Note);
  SmallVector<Mention> Found;
  for (size_t Next = 0; Next < Nodes.size(); ++Next)
    for (auto [At, Operand] : enumerate(Nodes[Next]->operands())) {
      if (Operand && IsWanted(Operand.get()))
        Found.emplace_back(Nodes[Next], At);
      else if (auto *Node = dyn_cast_or_null<MDNode>(Operand.get()))
        Nodes.insert(Node);
    }
  return Found;
}

extern "C" bool np_drop_embedded_sources(LLVMModuleRef M) {
  auto Embeds = [](Metadata *Node) { return isa<DIFile>(Node) && cast<DIFile>(Node)->getSource(); };
  if (none_of(unwrap(M)->debug_compile_units(), [&](DICompileUnit *Unit) { return Embeds(Unit->getFile()); }))
    return false;
  for (auto &[Node, At] : mentions(*unwrap(M), Embeds)) {
    auto *File = cast<DIFile>(Node->getOperand(At));
    Node->replaceOperandWith(At, DIFile::get(File->getContext(), File->getFilename(), File->getDirectory()));
  }
  return true;
}

// The first unit with full debug information takes over the others.
extern "C" bool np_merge_debug_units(LLVMModuleRef M) {
  SetVector<DICompileUnit *> Others;
  Others.insert(unwrap(M)->debug_compile_units_begin(), unwrap(M)->debug_compile_units_end());
  auto Full = find_if(Others, [](DICompileUnit *Unit) { return Unit->getEmissionKind() == DICompileUnit::FullDebug; });
  if (Full == Others.end() || Others.size() == 1)
    return false;
  DICompileUnit *Main = *Full;
  Others.remove(Main);
  auto Joined = [&](auto List) {
    SetVector<Metadata *> All;
    for (DICompileUnit *Unit : unwrap(M)->debug_compile_units())
      for (auto *Entry : (Unit->*List)())
        All.insert(Entry);
    return MDTuple::get(Main->getContext(), All.getArrayRef());
  };
  Main->replaceGlobalVariables(Joined(&DICompileUnit::getGlobalVariables));
  Main->replaceEnumTypes(Joined(&DICompileUnit::getEnumTypes));
  Main->replaceRetainedTypes(Joined(&DICompileUnit::getRetainedTypes));
  Main->replaceImportedEntities(Joined(&DICompileUnit::getImportedEntities));
  auto IsOther = [&](Metadata *Node) { return Others.contains(dyn_cast<DICompileUnit>(Node)); };
  for (auto &[Node, At] : mentions(*unwrap(M), IsOther))
    Node->replaceOperandWith(At, Main);
  NamedMDNode *Listed = unwrap(M)->getNamedMetadata("llvm.dbg.cu");
  SmallVector<MDNode *> Before(Listed->operands());
  Listed->clearOperands();
  for (MDNode *Unit : make_filter_range(Before, std::not_fn(IsOther)))
    Listed->addOperand(Unit);
  return true;
}

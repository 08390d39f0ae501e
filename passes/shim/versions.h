// One spelling for what LLVM 18 to 22 spell differently. The rest of the shim has no version conditions.
#pragma once

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/KnownBits.h"

// The loader binds data before any of our code runs. What other versions lack is weak, so that the plugin can be
// loaded into them and say which one it needs.
#if LLVM_VERSION_MAJOR >= 22
asm(".weak _ZN4llvm21TargetLibraryInfoImpl20StandardNamesOffsetsE\n"
    ".weak _ZN4llvm21TargetLibraryInfoImpl21StandardNamesStrTableE\n"
    ".weak _ZN4llvm21TargetLibraryInfoImpl22StandardNamesSizeTableE");
#else
asm(".weak _ZN4llvm21TargetLibraryInfoImpl13StandardNamesE");
#endif
#if LLVM_VERSION_MAJOR >= 20
asm(".weak _ZTVN4llvm21SimpleCaptureAnalysisE");
#else
asm(".weak _ZTVN4llvm17SimpleCaptureInfoE");
#endif
asm(".weak _ZN4llvm9DbgMarker14EmptyDbgMarkerE");

namespace nvptx_passes {

inline llvm::Attribute notCaptured(llvm::LLVMContext &Context) {
#if LLVM_VERSION_MAJOR >= 21
  return llvm::Attribute::getWithCaptureInfo(Context, llvm::CaptureInfo::none());
#else
  return llvm::Attribute::get(Context, llvm::Attribute::NoCapture);
#endif
}

inline bool mayBeCaptured(const llvm::Value *Pointer) {
#if LLVM_VERSION_MAJOR >= 21
  return llvm::PointerMayBeCaptured(Pointer, true);
#else
  return llvm::PointerMayBeCaptured(Pointer, true, true);
#endif
}

inline llvm::KnownBits knownBitsAt(const llvm::Value *V, const llvm::Instruction *At, llvm::AssumptionCache &Assumptions,
                                   const llvm::DominatorTree &Dominators) {
#if LLVM_VERSION_MAJOR >= 21
  return llvm::computeKnownBits(V, At->getModule()->getDataLayout(), &Assumptions, At, &Dominators);
#else
  return llvm::computeKnownBits(V, At->getModule()->getDataLayout(), 0, &Assumptions, At, &Dominators);
#endif
}

inline llvm::MCSubtargetInfo *genericSubtarget(const llvm::Target &T, const llvm::Module &M) {
#if LLVM_VERSION_MAJOR == 21
  return T.createMCSubtargetInfo(M.getTargetTriple().str(), "", "");
#else
  return T.createMCSubtargetInfo(M.getTargetTriple(), "", "");
#endif
}

// Where to create an instruction so that it stands just before this one.
inline auto before(llvm::Instruction *I) {
#if LLVM_VERSION_MAJOR >= 19
  return I->getIterator();
#else
  return I;
#endif
}

// Gives a variable an initialiser of another type.
inline void replaceInitializer(llvm::GlobalVariable &V, llvm::Constant *Contents) {
#if LLVM_VERSION_MAJOR >= 20
  V.replaceInitializer(Contents);
#else
  struct Access : llvm::GlobalValue {
    using GlobalValue::ValueType;
  };
  V.*&Access::ValueType = Contents->getType();
  V.setInitializer(Contents);
#endif
}

// Calls `Visit` with each note of where a variable is, whether that is an instruction or a record beside one.
template <typename Visitor> void forEachVariableLocation(llvm::Instruction &I, Visitor Visit) {
  if (auto *Note = llvm::dyn_cast<llvm::DbgVariableIntrinsic>(&I))
    Visit(*Note);
#if LLVM_VERSION_MAJOR >= 19
  for (llvm::DbgVariableRecord &Note : llvm::filterDbgVars(I.getDbgRecordRange()))
    Visit(Note);
#endif
}

// Until LLVM 21, the back end reads `!nvvm.annotations` itself.
inline void upgradeAnnotations([[maybe_unused]] llvm::Module &M) {
#if LLVM_VERSION_MAJOR >= 21
  llvm::UpgradeNVVMAnnotations(M);
#endif
}

} // namespace nvptx_passes

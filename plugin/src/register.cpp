// Connects LLVM's PassBuilder to the decisions in lib.rs.
#include "pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace nvptx_passes;

// Mirrors `Callbacks` in ffi.rs. `Flags` is the text of -nvptx-passes, and `Element` one of a pipeline string.
struct Callbacks {
  bool (*IsOurs)(const char *Element);
  bool (*FeedsLibm)(const char *Flags, const char *Element);
  bool (*RunElement)(LLVMModuleRef, const char *Flags, const char *Element);
  bool (*RunHook)(LLVMModuleRef, const char *Flags, Hook);
  bool (*RunForMachine)(LLVMModuleRef, const char *Flags, const char *CPU, const char *Features, bool Optimize);
};

extern "C" __attribute__((visibility("hidden"))) bool np_check_llvm_version();

// In the wrong LLVM, even making an option could crash.
static auto *const FlagList =
    np_check_llvm_version() ? new cl::list<std::string>("nvptx-passes", cl::value_desc("parameter;..."),
                                                        cl::desc("Parameters for nvptx-passes, such as no-lower-printf"))
                            : nullptr;

static std::string flags() { return join(*FlagList, ";"); }

// clang announces code generation too, but its optimiser has done the job by then. llc has no optimiser.
static std::atomic<bool> HostOptimizes;

// Returns whether the module is refused, which stops code generation.
extern "C" bool np_before_code_generation(LLVMModuleRef M, TargetMachine &TM, const Callbacks *Rust) {
  return !HostOptimizes && TM.getTargetTriple().isNVPTX() &&
         Rust->RunForMachine(M, flags().c_str(), TM.getTargetCPU().str().c_str(),
                             TM.getTargetFeatureString().str().c_str(), TM.getOptLevel() != CodeGenOptLevel::None);
}

extern "C" void np_register(PassBuilder &PB, const Callbacks *Rust) {
  HostOptimizes = true;
  PB.registerPipelineParsingCallback([Rust](StringRef Name, ModulePassManager &MPM, auto Inner) {
    std::string Element = Name.str();
    if (!Inner.empty() || !Rust->IsOurs(Element.c_str()))
      return false;
    MPM.addPass(CallbackPass([=](LLVMModuleRef M) { return Rust->RunElement(M, flags().c_str(), Element.c_str()); }));
    if (Rust->FeedsLibm(flags().c_str(), Element.c_str()))
      addLibmFeed(MPM);
    return true;
  });
  hookPipelines(
      PB, [Rust](LLVMModuleRef M, Hook H) { return Rust->RunHook(M, flags().c_str(), H); },
      [Rust] { return Rust->FeedsLibm(flags().c_str(), ""); });
}

// PassBuilder and TargetLibraryInfo, which the C API does not reach.
#include "pipeline.h"
#include "versions.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace nvptx_passes;

static TargetLibraryInfoImpl &libm() {
  static TargetLibraryInfoImpl Info(Triple("nvptx64-nvidia-cuda"));
  return Info;
}

namespace {
// The analysis cannot be registered again, but its cached result can be replaced.
struct FeedLibm : PassInfoMixin<FeedLibm> {
  std::function<bool()> IsWanted = [] { return true; };
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    if (IsWanted() && Triple(F.getParent()->getTargetTriple()).isNVPTX())
      FAM.getResult<TargetLibraryAnalysis>(F) = TargetLibraryInfo(libm(), &F);
    return PreservedAnalyses::all();
  }
  static StringRef name() { return "nvptx-feed-libm"; }
};

// A pass builder of our own for one NVPTX processor, with its analyses.
struct Optimizer {
  std::unique_ptr<TargetMachine> TM;
  PassInstrumentationCallbacks Callbacks;
  OptNoneInstrumentation OptNone{false};
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB;

  static TargetMachine *machine(const Module &M, StringRef CPU) {
    std::string Error;
    const Target *T = TargetRegistry::lookupTarget(M.getTargetTriple(), Error);
    if (!T)
      return nullptr;
    std::unique_ptr<MCSubtargetInfo> Generic(genericSubtarget(*T, M));
    return T->createTargetMachine(M.getTargetTriple(), Generic->isCPUStringValid(CPU) ? CPU : "", "", {}, {});
  }

  static PipelineTuningOptions tuning() {
    PipelineTuningOptions AsAtO3;
    AsAtO3.SLPVectorization = true;
    return AsAtO3;
  }

  Optimizer(const Module &M, StringRef CPU) : TM(machine(M, CPU)), PB(TM.get(), tuning(), {}, &Callbacks) {
    OptNone.registerCallbacks(Callbacks);
    PB.registerModuleAnalyses(MAM);
    PB.registerCGSCCAnalyses(CGAM);
    PB.registerFunctionAnalyses(FAM);
    PB.registerLoopAnalyses(LAM);
    PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  }
};
} // namespace

PreservedAnalyses CallbackPass::run(Module &M, ModuleAnalysisManager &) {
  return Callback(wrap(&M)) ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

void nvptx_passes::addLibmFeed(ModulePassManager &MPM) { MPM.addPass(createModuleToFunctionPassAdaptor(FeedLibm())); }

void nvptx_passes::hookPipelines(PassBuilder &PB, std::function<bool(LLVMModuleRef, Hook)> Run,
                                 std::function<bool()> FeedsLibm) {
  using Phase = ThinOrFullLTOPhase;
  // The start of a pipeline is not told its phase, but the rest is built before any of it runs. So the passes of the
  // pipeline being built share one phase, which the middle sets.
  auto Building = std::make_shared<std::shared_ptr<Phase>>(std::make_shared<Phase>());
  auto BeforeLink = [](Phase P) { return P == Phase::ThinLTOPreLink || P == Phase::FullLTOPreLink; };
  auto Add = [=](ModulePassManager &MPM, OptimizationLevel Level, Point At) {
    MPM.addPass(CallbackPass([=, P = *Building](LLVMModuleRef M) {
      bool Thin = *P == Phase::ThinLTOPreLink || *P == Phase::ThinLTOPostLink;
      return Run(M, {At, Level != OptimizationLevel::O0, BeforeLink(*P), Thin});
    }));
  };
  auto Start = [=](ModulePassManager &MPM, OptimizationLevel Level) {
    *Building = std::make_shared<Phase>(Phase::None);
    Add(MPM, Level, Point::Start);
  };
  auto Middle = [=](ModulePassManager &MPM, OptimizationLevel Level, Phase P = Phase::None) {
    if (P != Phase::None)
      **Building = P;
    Add(MPM, Level, Point::Middle);
  };
  auto Last = [=](ModulePassManager &MPM, OptimizationLevel Level, Phase = {}) { Add(MPM, Level, Point::Last); };
  // Only ThinLTO's link has no start. Before LLVM 20, which names no phase, nothing else tells it.
  auto HasStarted = std::make_shared<bool>(false);
  PB.registerPipelineStartEPCallback([=](ModulePassManager &MPM, OptimizationLevel Level) {
    *HasStarted = true;
    Start(MPM, Level);
  });
  PB.registerPipelineEarlySimplificationEPCallback([=](ModulePassManager &MPM, OptimizationLevel Level, Phase = {}) {
    if (!std::exchange(*HasStarted, false)) {
      Start(MPM, Level);
      **Building = Phase::ThinLTOPostLink;
    }
  });
  PB.registerOptimizerEarlyEPCallback(Middle);
  PB.registerOptimizerLastEPCallback(Last);
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(Start);
  PB.registerFullLinkTimeOptimizationLastEPCallback(Middle);
  PB.registerFullLinkTimeOptimizationLastEPCallback(Last);
  // Module passes drop cached function analyses, so the feed follows every run of InstCombine.
  PB.registerPeepholeEPCallback([=](FunctionPassManager &FPM, OptimizationLevel) {
    if (FeedsLibm())
      FPM.addPass(FeedLibm{{}, [=, P = *Building] { return !BeforeLink(*P); }});
  });
}

extern "C" {

void np_declare_libm(const char *Name, const char *DeviceName) {
  LibFunc F;
  if (libm().getLibFunc(Name, F))
    libm().setAvailableWithName(F, DeviceName);
}

void np_optimize(LLVMModuleRef M, const char *CPU, bool FeedsLibm, bool (*Run)(void *, Hook), void *State) {
  Optimizer O(*unwrap(M), CPU);
  if (O.TM && unwrap(M)->getDataLayout().isDefault())
    unwrap(M)->setDataLayout(O.TM->createDataLayout());
  hookPipelines(O.PB, [=](LLVMModuleRef, Hook H) { return Run(State, H); }, [=] { return FeedsLibm; });
  O.PB.buildPerModuleDefaultPipeline(OptimizationLevel::O3).run(*unwrap(M), O.MAM);
}

LLVMErrorRef np_run_function_passes(LLVMValueRef *Functions, size_t Count, const char *CPU, const char *Pipeline) {
  Optimizer O(*unwrap<Function>(Functions[0])->getParent(), CPU);
  FunctionPassManager FPM;
  if (Error E = O.PB.parsePassPipeline(FPM, Pipeline))
    return wrap(std::move(E));
  for (LLVMValueRef Handle : ArrayRef(Functions, Count)) {
    Function &F = *unwrap<Function>(Handle);
    FPM.run(F, O.FAM);
    O.FAM.clear(F, F.getName());
  }
  return nullptr;
}
}

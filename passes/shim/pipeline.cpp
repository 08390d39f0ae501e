// PassBuilder, its pass managers and TargetLibraryInfo, which the C API does not reach.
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

// These mirror their namesakes in `llvm/pass_builder.rs`.
struct RawClosure {
  void *State;
  bool (*Call)(void *State, const void *Argument);
  void (*Drop)(void *State);
};
enum class ExtensionPoint { Start, EarlySimplification, OptimizerEarly, OptimizerLast, LinkStart, LinkLast };
struct Extension {
  ExtensionPoint Point;
  ThinOrFullLTOPhase Phase;
  bool Optimize;
  ModulePassManager *Passes;
};
struct Element {
  const char *Text;
  ModulePassManager *Passes;
};
struct Visit {
  LLVMModuleRef Module;
  FunctionAnalysisManager *Analyses;
};

static TargetLibraryInfoImpl &libm() {
  static TargetLibraryInfoImpl Info(Triple("nvptx64-nvidia-cuda"));
  return Info;
}

namespace {
// A Rust closure, which is dropped with its last copy.
struct Closure {
  std::shared_ptr<void> State;
  decltype(RawClosure::Call) Call;
  explicit Closure(RawClosure Raw) : State(Raw.State, Raw.Drop), Call(Raw.Call) {}
  template <typename T> bool operator()(const T &Argument) const { return Call(State.get(), &Argument); }
};

struct CallbackPass : PassInfoMixin<CallbackPass> {
  Closure Changes;
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    Visit Here{wrap(&M), &MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager()};
    return Changes(Here) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static StringRef name() { return "nvptx-passes"; }
  static bool isRequired() { return true; }
};

// The analysis cannot be registered again, but its cached result can be replaced.
struct FeedLibm : PassInfoMixin<FeedLibm> {
  Closure IsWanted;
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    if (IsWanted(wrap(F.getParent())))
      FAM.getResult<TargetLibraryAnalysis>(F) = TargetLibraryInfo(libm(), &F);
    return PreservedAnalyses::all();
  }
  static StringRef name() { return "nvptx-feed-libm"; }
};
} // namespace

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

extern "C" {

void np_on_extension_points(PassBuilder *PB, RawClosure Raw) {
  auto At = [Extend = Closure(Raw)](ExtensionPoint Point) {
    return [=](ModulePassManager &MPM, OptimizationLevel Level, ThinOrFullLTOPhase Phase = {}) {
      Extend(Extension{Point, Phase, Level != OptimizationLevel::O0, &MPM});
    };
  };
  PB->registerPipelineStartEPCallback(At(ExtensionPoint::Start));
  PB->registerPipelineEarlySimplificationEPCallback(At(ExtensionPoint::EarlySimplification));
  PB->registerOptimizerEarlyEPCallback(At(ExtensionPoint::OptimizerEarly));
  PB->registerOptimizerLastEPCallback(At(ExtensionPoint::OptimizerLast));
  PB->registerFullLinkTimeOptimizationEarlyEPCallback(At(ExtensionPoint::LinkStart));
  PB->registerFullLinkTimeOptimizationLastEPCallback(At(ExtensionPoint::LinkLast));
}

void np_on_peephole(PassBuilder *PB, RawClosure Raw) {
  PB->registerPeepholeEPCallback([Extend = Closure(Raw)](FunctionPassManager &FPM, OptimizationLevel) { Extend(&FPM); });
}

void np_on_pipeline_element(PassBuilder *PB, RawClosure Raw) {
  PB->registerPipelineParsingCallback([Parse = Closure(Raw)](StringRef Name, ModulePassManager &MPM, auto Inner) {
    return Inner.empty() && Parse(Element{Name.str().c_str(), &MPM});
  });
}

void np_add_callback(ModulePassManager *MPM, RawClosure Changes) { MPM->addPass(CallbackPass{{}, Closure(Changes)}); }

void np_feed_libm_to_all(ModulePassManager *MPM, RawClosure IsWanted) {
  MPM->addPass(createModuleToFunctionPassAdaptor(FeedLibm{{}, Closure(IsWanted)}));
}

void np_feed_libm(FunctionPassManager *FPM, RawClosure IsWanted) { FPM->addPass(FeedLibm{{}, Closure(IsWanted)}); }

void np_declare_libm(const char *Name, const char *DeviceName) {
  LibFunc F;
  if (libm().getLibFunc(Name, F))
    libm().setAvailableWithName(F, DeviceName);
}

Optimizer *np_optimizer_new(LLVMModuleRef M, const char *CPU) { return new Optimizer(*unwrap(M), CPU); }

void np_optimizer_free(Optimizer *O) { delete O; }

PassBuilder *np_optimizer_builder(Optimizer *O) { return &O->PB; }

FunctionAnalysisManager *np_optimizer_analyses(Optimizer *O) { return &O->FAM; }

void np_run_default_pipeline(Optimizer *O, LLVMModuleRef M) {
  if (O->TM && unwrap(M)->getDataLayout().isDefault())
    unwrap(M)->setDataLayout(O->TM->createDataLayout());
  O->PB.buildPerModuleDefaultPipeline(OptimizationLevel::O3).run(*unwrap(M), O->MAM);
}

LLVMErrorRef np_run_function_passes(Optimizer *O, LLVMValueRef *Functions, size_t Count, const char *Pipeline) {
  FunctionPassManager FPM;
  if (Error E = O->PB.parsePassPipeline(FPM, Pipeline))
    return wrap(std::move(E));
  for (LLVMValueRef Handle : ArrayRef(Functions, Count)) {
    Function &F = *unwrap<Function>(Handle);
    O->FAM.clear(F, F.getName());
    FPM.run(F, O->FAM);
    O->FAM.clear(F, F.getName());
  }
  return nullptr;
}
}

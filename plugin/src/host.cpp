// What only the host's C++ has: its command line, and the machine that llc generates code for.
#include "llvm-c/Core.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

extern "C" __attribute__((visibility("hidden"))) bool np_check_llvm_version();

// In the wrong LLVM, even making an option could crash.
static auto *const FlagList =
    np_check_llvm_version() ? new cl::list<std::string>("nvptx-passes", cl::value_desc("parameter;..."),
                                                        cl::desc("Parameters for nvptx-passes, such as no-lower-printf"))
                            : nullptr;

static char *message(StringRef Text) { return LLVMCreateMessage(Text.str().c_str()); }

extern "C" {

char *np_flags() { return message(join(*FlagList, ";")); }

char *np_machine_triple(TargetMachine *TM) { return message(TM->getTargetTriple().str()); }

char *np_machine_cpu(TargetMachine *TM) { return message(TM->getTargetCPU()); }

char *np_machine_features(TargetMachine *TM) { return message(TM->getTargetFeatureString()); }

bool np_machine_optimizes(TargetMachine *TM) { return TM->getOptLevel() != CodeGenOptLevel::None; }
}

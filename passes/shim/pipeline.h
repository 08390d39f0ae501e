// What the plugin's registration shares with the pipelines that the passes run themselves.
#pragma once

#include "llvm-c/Types.h"
#include "llvm/IR/PassManager.h"

#include <functional>

namespace llvm {
class PassBuilder;
}

namespace nvptx_passes {

// Mirrors `llvm::Hook` in Rust.
enum class Point { Start, Middle, Last };
struct Hook {
  Point point;
  bool optimize;
  bool before_link;
  bool thin;
};

// Runs a function that returns whether it changed the module.
struct CallbackPass : llvm::PassInfoMixin<CallbackPass> {
  std::function<bool(LLVMModuleRef)> Callback;
  explicit CallbackPass(std::function<bool(LLVMModuleRef)> Callback) : Callback(std::move(Callback)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static llvm::StringRef name() { return "nvptx-passes"; }
  static bool isRequired() { return true; }
};

// Makes the declared libm functions available in each function's TargetLibraryInfo.
void addLibmFeed(llvm::ModulePassManager &MPM);

// Calls `Run` at each hook of the default pipelines. `FeedsLibm` is asked while a pipeline is built.
void hookPipelines(llvm::PassBuilder &PB, std::function<bool(LLVMModuleRef, Hook)> Run,
                   std::function<bool()> FeedsLibm);

} // namespace nvptx_passes

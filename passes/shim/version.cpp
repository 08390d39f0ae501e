// The version of the LLVM that is running.
#include "llvm-c/Core.h"

// Old versions lack LLVMGetVersion, which cannot be weak because inkwell names it too. So this function of LLVM 17,
// which nothing calls, tells whether it is there.
#pragma weak LLVMReplaceMDNodeOperandWith

extern "C" unsigned np_running_version() {
  unsigned Major = 0;
  if (LLVMReplaceMDNodeOperandWith)
    LLVMGetVersion(&Major, nullptr, nullptr);
  return Major;
}

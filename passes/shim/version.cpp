// The version of the LLVM that is running.

// Weak because LLVM 15 and older lack it.
extern "C" void LLVMGetVersion(unsigned *Major, unsigned *Minor, unsigned *Patch) __attribute__((weak));

extern "C" unsigned np_running_version() {
  unsigned Major = 0;
  if (LLVMGetVersion)
    LLVMGetVersion(&Major, nullptr, nullptr);
  return Major;
}

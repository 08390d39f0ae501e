// api IR PTX: compiles with the C API and LLVM's back end, and prints the CPU seconds.
#include <assert.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <nvptx_passes.h>
#include <stdio.h>
#include <time.h>

int main(int count, char **arguments) {
  assert(count == 3);
  clock_t start = clock();
  LLVMInitializeNVPTXTargetInfo(), LLVMInitializeNVPTXTarget(), LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  char *error;
  LLVMMemoryBufferRef text;
  LLVMModuleRef module;
  LLVMTargetRef target;
  assert(!LLVMCreateMemoryBufferWithContentsOfFile(arguments[1], &text, &error));
  assert(!LLVMParseIRInContext(LLVMContextCreate(), text, &module, &error));
  assert(!LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, &error));
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(target, LLVMGetTarget(module), "sm_90", "+ptx80",
                                                         LLVMCodeGenLevelAggressive, LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
  assert(nvptx_passes_run(module, "nvptx-passes<sm=90;ptx=80>", NULL, NULL) != NVPTX_PASSES_FAILED);
  assert(!LLVMTargetMachineEmitToFile(machine, module, arguments[2], LLVMAssemblyFile, &error));
  printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
}

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <nvptx_passes.h>
#include <stdio.h>
#include <stdlib.h>

static LLVMModuleRef parse(LLVMContextRef context, const char *path) {
  LLVMMemoryBufferRef file;
  LLVMModuleRef module;
  char *why;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &why) || LLVMParseIRInContext(context, file, &module, &why)) {
    puts(why);
    exit(1);
  }
  return module;
}

// Runs a pipeline of nvptx-passes on a file of IR and prints the result.
// usage: lower PIPELINE FILE
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <nvptx_passes.h>
#include <stdio.h>

static void print(const nvptx_passes_diagnostic *diagnostic, void *stream) { fprintf(stream, "%s\n", diagnostic->text); }

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s PIPELINE FILE\n", argv[0]);
    return 2;
  }
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef file;
  LLVMModuleRef module;
  char *text;
  if (LLVMCreateMemoryBufferWithContentsOfFile(argv[2], &file, &text) ||
      LLVMParseIRInContext(context, file, &module, &text)) {
    fprintf(stderr, "%s: %s\n", argv[2], text);
    return 1;
  }

  if (nvptx_passes_run(module, argv[1], print, stderr) == NVPTX_PASSES_FAILED)
    return 1;

  text = LLVMPrintModuleToString(module);
  fputs(text, stdout);
  LLVMDisposeMessage(text);
  LLVMContextDispose(context);
  return 0;
}

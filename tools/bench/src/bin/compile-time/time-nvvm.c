// time-nvvm IR PTX LIBDEVICE: compiles with libNVVM, and prints the CPU seconds. An empty LIBDEVICE links none.
#include <assert.h>
#include <nvvm.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void add(nvvmProgram program, const char *path, nvvmResult (*how)(nvvmProgram, const char *, size_t, const char *)) {
  FILE *file = fopen(path, "rb");
  assert(file && !fseek(file, 0, SEEK_END));
  size_t size = ftell(file);
  char *bytes = malloc(size);
  rewind(file);
  assert(fread(bytes, 1, size, file) == size && how(program, bytes, size, path) == NVVM_SUCCESS);
}

int main(int count, char **arguments) {
  assert(count == 4);
  clock_t start = clock();
  nvvmProgram program;
  nvvmCreateProgram(&program);
  add(program, arguments[1], nvvmAddModuleToProgram);
  if (*arguments[3]) add(program, arguments[3], nvvmLazyAddModuleToProgram);
  assert(nvvmCompileProgram(program, 1, (const char *[]){"-arch=compute_90"}) == NVVM_SUCCESS);
  size_t size;
  nvvmGetCompiledResultSize(program, &size);
  char *ptx = malloc(size);
  nvvmGetCompiledResult(program, ptx);
  fputs(ptx, fopen(arguments[2], "w"));
  printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
}

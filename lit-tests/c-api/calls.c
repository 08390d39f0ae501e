// RUN: %embed %s -o %t && %t %S/Inputs/located.ll | FileCheck %s
// The header is C++ too.
// RUN: %embed -fsyntax-only -x c++ %s
#include "Inputs/parse.h"

static void show(const nvptx_passes_diagnostic *it, void *label) {
  printf("%s kind=%d at=%s:%u:%u function=%s\nmessage=%s\nchain=%s\nhelp=%s\ntext=%s\n", (const char *)label, it->kind,
         it->file, it->line, it->column, it->function, it->message, it->call_chain, it->help, it->text);
}

static void run(const char *label, LLVMModuleRef module, const char *pipeline) {
  printf("%s status=%d\n", label, nvptx_passes_run(module, pipeline, show, (void *)label));
}

static void count(LLVMDiagnosticInfoRef info, void *errors) { *(int *)errors += LLVMGetDiagInfoSeverity(info) == LLVMDSError; }

int main(int argc, char **argv) {
  unsigned major;
  LLVMGetVersion(&major, NULL, NULL);
  // CHECK: version {{[0-9]+\.[0-9]+\.[0-9]+}}, for this LLVM: 1
  printf("version %s, for this LLVM: %d\n", nvptx_passes_version(), nvptx_passes_llvm_version() == major);

  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = parse(context, argv[argc - 1]);

  // Nothing runs if any part of the pipeline is bad: sin is still there for the first good one.
  // CHECK: message=nvptx-passes: unknown pass 'instcombine'
  // CHECK: help=the passes are nvptx-passes, nvptx-resolve-arch,
  // CHECK: unknown status=-1
  run("unknown", module, "nvptx-remap-libm,instcombine");
  // CHECK: message=nvptx-passes: unknown GPU architecture '90,ptx=80'
  // CHECK: comma status=-1
  run("comma", module, "nvptx-remap-libm,nvptx-verify-sm<sm=90,ptx=80>");
  // CHECK: empty status=-1
  run("empty", module, "");
  // CHECK: message=nvptx_passes_run was given a null pointer
  // CHECK: no module status=-1
  // CHECK: no pipeline status=-1
  run("no module", NULL, "nvptx-passes");
  run("no pipeline", module, NULL);

  // An error stops the pipeline, so sin is left once more.
  // CHECK:      old kind=0 at=peers.c:4:3 function=peers
  // CHECK-NEXT: message=llvm.nvvm.match.any.sync.i32 needs sm_70
  // CHECK-NEXT: chain=in kernel peers
  // CHECK-NEXT: help={{.+}}
  // CHECK-NEXT: text=peers.c:4:3: error: llvm.nvvm.match.any.sync.i32 needs sm_70
  // CHECK:      old status=-1
  run("old", module, "nvptx-verify-sm<sm=52;ptx=63>,nvptx-remap-libm");

  // CHECK-NEXT: first status=1
  // CHECK-NEXT: again status=0
  run("first", module, "nvptx-remap-libm, nvptx-link-libdevice<sm=90>");
  run("again", module, "nvptx-link-libdevice");

  // CHECK-NEXT: warned kind=1
  // CHECK-NEXT: message={{.*}}renamed
  // CHECK:      warned status=1
  run("warned", module, "nvptx-legalize<sm=90>");

  // CHECK-NEXT: printed kind=2
  // CHECK:      sm_70
  // CHECK:      printed status=0
  run("printed", module, "print<nvptx-requirements>");

  // CHECK-NEXT: handler status=-1 errors=1
  int errors = 0;
  LLVMContextSetDiagnosticHandler(context, count, &errors);
  int status = nvptx_passes_run(module, "nvptx-verify-sm<sm=52;ptx=63>", NULL, NULL);
  printf("handler status=%d errors=%d\n", status, errors);

  // CHECK: message=the module is not valid IR: {{.*}}terminator
  // CHECK: invalid status=-1
  LLVMAppendBasicBlockInContext(context, LLVMGetNamedFunction(module, "peers"), "unfinished");
  run("invalid", module, "nvptx-passes<sm=90>");
}

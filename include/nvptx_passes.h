/* The C API of nvptx-passes: runs chosen passes on an LLVM module.
 *
 * Link libnvptxpasses.so or libnvptxpasses.a, and then the LLVM that it was built for.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef NVPTX_PASSES_H
#define NVPTX_PASSES_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  NVPTX_PASSES_UNCHANGED = 0,
  NVPTX_PASSES_CHANGED = 1,
  /* There was an error. The module may have changed, and is not fit for code generation. */
  NVPTX_PASSES_FAILED = -1
} nvptx_passes_status;

typedef enum {
  NVPTX_PASSES_ERROR = 0,
  NVPTX_PASSES_WARNING = 1,
  /* What a printing pass wrote; only `text` is set. */
  NVPTX_PASSES_OUTPUT = 2
} nvptx_passes_kind;

/* No string is null: what is unknown is "" or 0. All of it is valid until the callback returns. */
typedef struct {
  nvptx_passes_kind kind;
  const char *text; /* all that follows, ready to print */
  const char *message;
  const char *help;
  const char *function;   /* the symbol of the function at fault */
  const char *call_chain; /* the way there from a kernel */
  const char *file;
  unsigned line, column;
} nvptx_passes_diagnostic;

/* Runs on the thread that called nvptx_passes_run. It must return: no exception and no longjmp. */
typedef void (*nvptx_passes_callback)(const nvptx_passes_diagnostic *diagnostic, void *user_data);

/* Runs passes in order, and stops after the first that finds an error.
 *
 * `pipeline` is spelled as for opt, with our passes only: "nvptx-passes<sm=90;ptx=80>" is the whole job, and
 * "nvptx-remap-libm,nvptx-link-libdevice" is two passes. A bad pipeline or invalid IR fails before anything runs.
 *
 * With a null `callback`, diagnostics go to the handler of the module's context. If that has none, LLVM prints them
 * and ends the process after an error.
 *
 * Several threads may call this at once, each with a module in a context of its own. */
nvptx_passes_status nvptx_passes_run(LLVMModuleRef module, const char *pipeline, nvptx_passes_callback callback,
                                     void *user_data);

/* This library's version, such as "0.1.0". */
const char *nvptx_passes_version(void);

/* The major version of the LLVM that this library was built for. In any other, nvptx_passes_run fails. */
unsigned nvptx_passes_llvm_version(void);

#ifdef __cplusplus
}
#endif

#endif

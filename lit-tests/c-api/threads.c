// Threads that start together, as the first callers, get what a lone caller gets, and only their own diagnostics.
// RUN: %embed -pthread %s -o %t && %t %S/Inputs/located.ll | FileCheck %s
// CHECK: sm_52 status=-1 errors=1 same=4
// CHECK: sm_90 status=1 errors=0 same=4
#include "Inputs/parse.h"
#include <pthread.h>
#include <string.h>

enum { THREADS = 8 };
static const char *const cards[] = {"sm_52", "sm_90"};
static const char *input;
static pthread_barrier_t start;

struct job {
  const char *card, *ir;
  int status, errors;
};

static void count(const nvptx_passes_diagnostic *it, void *job) {
  ((struct job *)job)->errors += it->kind == NVPTX_PASSES_ERROR;
}

static void compile(struct job *job) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = parse(context, input);
  char pipeline[64];
  snprintf(pipeline, sizeof pipeline, "nvptx-passes<sm=%s;ptx=80;no-lower-builtins>", job->card);
  job->status = nvptx_passes_run(module, pipeline, count, job);
  job->ir = LLVMPrintModuleToString(module);
  LLVMContextDispose(context);
}

static void *work(void *job) {
  pthread_barrier_wait(&start);
  compile(job);
  return NULL;
}

int main(int argc, char **argv) {
  input = argv[argc - 1];
  pthread_t threads[THREADS];
  struct job jobs[THREADS];
  pthread_barrier_init(&start, NULL, THREADS);
  for (int at = 0; at < THREADS; at++) {
    jobs[at] = (struct job){.card = cards[at % 2]};
    pthread_create(&threads[at], NULL, work, &jobs[at]);
  }
  for (int at = 0; at < THREADS; at++)
    pthread_join(threads[at], NULL);

  for (int card = 0; card < 2; card++) {
    struct job alone = {.card = cards[card]};
    compile(&alone);
    int same = 0;
    for (int at = card; at < THREADS; at += 2)
      same += jobs[at].status == alone.status && jobs[at].errors == alone.errors && !strcmp(jobs[at].ir, alone.ir);
    printf("%s status=%d errors=%d same=%d\n", alone.card, alone.status, alone.errors, same);
  }
}

// clang runs LLVM's own reflect pass first, which leaves unoptimised guards half folded.
// RUN: %clang -march=sm_70 -O0 -S %s -o %t.ptx && ptxas -arch=sm_70 %t.ptx -o %t.cubin
// RUN: FileCheck %s --input-file=%t.ptx --check-prefix=OLD --implicit-check-not=redux
// RUN: %clang -march=sm_70 -O2 -S %s -o - | FileCheck %s --check-prefix=OLD --implicit-check-not=redux
// RUN: %clang -O0 -S %s -o - | FileCheck %s --check-prefix=NEW --implicit-check-not=shfl

// OLD: shfl.sync
// NEW: redux.sync

unsigned __nvvm_reflect(const char *);

static int architecture(void) { return __nvvm_reflect("__CUDA_ARCH"); }
static _Bool at_least(int wanted) { return architecture() >= wanted; }

static int with_redux(int x) {
  __asm__("redux.sync.add.s32 %0, %0, -1;" : "+r"(x));
  return x;
}

static int with_shuffles(int x) {
  for (int lanes = 16; lanes; lanes /= 2)
    x += __nvvm_shfl_sync_bfly_i32(-1, x, lanes, 31);
  return x;
}

__attribute__((nvptx_kernel)) void sum(int *data) {
  _Bool is_fast = at_least(700) && at_least(800);
  *data = is_fast ? with_redux(*data) : with_shuffles(*data);
}

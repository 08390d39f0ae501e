// RUN: %cuda -nocudainc -nocudalib -O0 -S %s -o %t.ptx -Werror && ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: not %cuda -nocudainc -nocudalib -O0 -g -S %s -o %t.ptx -DFORGET_GUARD 2>&1 | FileCheck %s
// RUN: not %cuda -nocudainc -nocudalib -O2 -g -S %s -o %t.ptx -DFORGET_GUARD 2>&1 | FileCheck %s

#define EITHER __attribute__((host)) __attribute__((device))

extern "C" EITHER void *fopen(const char *, const char *);

EITHER inline int load(const char *path) {
#if defined(__CUDA_ARCH__) && !defined(FORGET_GUARD)
  return 1;
#else
  // CHECK: host-device.cu:[[@LINE+3]]:10: error: fopen is host-only: the GPU has no access to the host's files
  // CHECK-NEXT: in load{{.*}}, called from twice{{.*}} at {{.*}}host-device.cu:[[@LINE+6]], called from kernel run(int*) at
  // CHECK-NEXT: help: read and write files on the host
  return fopen(path, "r") != nullptr;
#endif
}

EITHER inline int twice() { return 2 * load("settings"); }

// Only the host calls this one.
EITHER inline int log_file() { return fopen("log", "w") != nullptr; }
int main() { return log_file(); }

__attribute__((global)) void run(int *out) { *out = twice(); }

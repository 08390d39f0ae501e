// RUN: clang --target=nvptx64-nvidia-cuda -march=sm_90a --cuda-feature=+ptx80 -g -O1 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='print<nvptx-requirements>' -disable-output %t.bc 2>&1 | FileCheck %s --match-full-lines
// RUN: %opt -passes='print<nvptx-requirements><json>' -disable-output %t.bc 2>&1 | python3 -m json.tool --compact | FileCheck %s --check-prefix=JSON

unsigned __nvvm_reflect(const char *);
static __attribute__((address_space(3), loader_uninitialized)) int tile[256];
static __attribute__((address_space(4))) int weights[2] = {1, 2};

// CHECK:      kernel anywhere
// CHECK-NEXT:   runs on: sm_10 and later
// CHECK-NEXT:   lowest PTX: 1.0
// CHECK-NEXT:   bytes: 1024 shared, 8 constant, 12 of parameters
// JSON: "constant_bytes":8,"demangled_name":"anywhere","features":[],"lowest_ptx":"1.0","name":"anywhere","parameter_bytes":12,
// JSON-SAME: "shared_bytes":1024,"targets":[{"lowest_ptx":"1.0","sm":"sm_10"},
__attribute__((nvptx_kernel)) void anywhere(int *out, int i) { *out = tile[i] * weights[i]; }

static int sum(int x) { return __nvvm_redux_sync_add(__nvvm_shfl_sync_up_i32(-1, x, 1, 0), -1); }

// The shuffle asks for less than the reduction, so it sets no bound.
// CHECK-NEXT: kernel ampere
// CHECK-NEXT:   runs on: sm_80 and later
// CHECK-NEXT:   lowest PTX: 7.0
// CHECK-NEXT:   bytes: 0 shared, 0 constant, 8 of parameters
// CHECK-NEXT:   llvm.nvvm.redux.sync.add needs sm_80 and PTX 7.0, at {{.*}}kernels.c:[[@LINE-7]]:32 in sum
// JSON-SAME: {"feature":"llvm.nvvm.redux.sync.add","function":"sum","location":{"column":32,"file":"{{[^"]*}}kernels.c","line":[[@LINE-8]]},"sets_bound":true,
// JSON-SAME: "feature":"llvm.nvvm.shfl.sync.up.i32",{{[^[]*}}"sets_bound":false,
__attribute__((nvptx_kernel)) void ampere(int *data) { *data = sum(*data); }

// CHECK-NEXT: kernel guarded
// CHECK-NEXT:   runs on: sm_10 to sm_89, sm_90a{{(, sm_100 and later)?$}}
// CHECK:        wgmma.fence.sync.aligned in inline assembly needs sm_90a and PTX 8.0, at {{.*}} in guarded
__attribute__((nvptx_kernel)) void guarded(void) {
  if (__nvvm_reflect("__CUDA_ARCH") == 900)
    __asm__ volatile("wgmma.fence.sync.aligned;");
}

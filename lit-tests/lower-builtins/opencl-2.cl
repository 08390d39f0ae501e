// What OpenCL 2 adds and the passes lack is refused by name, wherever a kernel can reach it.
// RUN: not %clang -cl-std=CL2.0 -Xclang -cl-ext=+all -O2 -S %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not='{{_add|_float}} is not'
// RUN: not %clang -cl-std=CL2.0 -Xclang -cl-ext=+all -O0 -S %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not='{{_add|_float}} is not'

// CHECK-DAG: error: {{.*}}read_pipe is not supplied: it belongs to OpenCL 2's pipes
// CHECK-DAG: help: pass the data in a global buffer
// CHECK-DAG: error: {{.*}}get_pipe_num_packets is not supplied: it belongs to OpenCL 2's pipes
kernel void pipes(read_only pipe int numbers, global int *out) {
    int number;
    read_pipe(numbers, &number);
    out[0] = number + get_pipe_num_packets(numbers);
}

// CHECK-DAG: error: {{.*}}atomic_fetch_add_explicit is not supplied: it belongs to OpenCL 2's atomics
// CHECK-DAG: error: {{.*}}to_global is not supplied
kernel void counts(global atomic_int *count, global int *out) {
    *to_global((int *)out) = atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_work_group);
}

// CHECK-DAG: error: {{.*}}enqueue_kernel is not supplied: it belongs to OpenCL 2's launches from the device
void launches(queue_t queue, ndrange_t *range, global int *out) {
    enqueue_kernel(queue, 0, *range, ^{ out[0] = 1; });
}

// A user's own function may have such a name.
__attribute__((overloadable, noinline)) float work_group_reduce_add(float x, local float *scratch) { return x + *scratch; }
__attribute__((overloadable)) float atomic_fetch_add_float(global float *sum, float x);
void own(global float *sum, local float *scratch) { atomic_fetch_add_float(sum, work_group_reduce_add(1.f, scratch)); }

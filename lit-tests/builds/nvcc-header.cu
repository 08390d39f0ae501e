// DEFINE: %{header} = -include %S/../../include/nvptx_nvcc.h
// RUN: %cuda %{header} -std=c++11 -O2 -Wall -Wextra -Werror -S %s -o - | FileCheck %s
// RUN: %cuda %{header} -O2 -S %s -o - --no-offload-arch=sm_90 --offload-arch=sm_60 | FileCheck --check-prefix=OLD %s
// RUN: %cuda %{header} --cuda-host-only -Qunused-arguments -DHOST -Wall -Werror -c %s -o %t.o
// RUN: clang++ %t.o -o %t && %t
// It is empty in other languages.
// RUN: clang %{header} -Wall -Werror -x c -fsyntax-only /dev/null

#ifndef HOST

// CHECK-LABEL: .entry orders(
// CHECK: ld.relaxed.sys.b32
// CHECK: fence.sc.cta;
// CHECK: ld.acquire.cta.b32
// CHECK: st.release.cluster.b32
// CHECK: atom.acq_rel.gpu.max.s32
// CHECK: atom.acq_rel.sys.cas.b32
// CHECK: ld.global.lu.v2.b64
// CHECK: st.global.cs.v2.b64
// OLD: ld.volatile.b32
// OLD: membar.gl;
// OLD: atom.gpu.max.s32
// OLD: membar.gl;
extern "C" __global__ void orders(int *p, float4 *q) {
    int x = __nv_atomic_load_n(p, __NV_ATOMIC_RELAXED);
    x += __nv_atomic_load_n(p, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_THREAD);
    __nv_atomic_store_n(p, x, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_CLUSTER);
    __nv_atomic_max(p, min(x, 4), __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_compare_exchange_n(p, &x, 1, false, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQUIRE);
    __stcs(q + 1, __ldlu(q));
}

#else

#include <algorithm>
#include <cassert>
#include <type_traits>

// A program's own functions neither clash with the header's nor make a call ambiguous.
long max(long, long) { return 7; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
template <class Range> bool is_low(Range range) { return range.min < 3 || range.max > (4); }

template <class T, class U> bool is(U value, T expected) { return std::is_same<T, U>::value && value == expected; }

__host__ __device__ float clamp(float x) { return min(max(x, 0.0f), 1.0f); }

int main() {
    assert(is(min(-1, 2), -1) && is(min(-1, 2u), 2u) && is(max(1ul, -1l), ~0ul) && is(max(2ll, 3ll), 3ll));
    assert(is(min(short(1), 'a'), 1) && is(max(1.5f, 1.0), 1.5) && is(umin(-1, 2), 2u) && is(llmax(1, 2), 2ll));
    assert(min(NAN, 1.0f) == 1 && min(1.0f, NAN) == 1 && max(NAN, 1.0) == 1 && max(1.0, NAN) == 1);
    assert(max(1l, 2l) == 7 && clamp(3) == 1);
    struct { int min, max; } range = {1, 2};
    assert(is_low(range));
    using namespace std;
    assert(min(1, 2) == 1 && min(size_t(3), size_t(2)) == 2 && min<int>(1, 2l) == 1 && min({3, 2, 4}) == 2);
}

#endif

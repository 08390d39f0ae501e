// Each kernel counts its checks and its failures, and notes the line of the last one.
#define CHECK(...) (out[0]++, (__VA_ARGS__) ? 0 : (out[1]++, out[2] = __LINE__))

template <class T> __device__ bool is(const T &a, const T &b) {
    for (int i = 0; i < sizeof(T); i++)
        if (((const char *)&a)[i] != ((const char *)&b)[i]) return false;
    return true;
}

// The bytes on either side must stay as they were.
template <class T> __device__ void hinted(int *out, char *memory) {
    T *from = (T *)memory, *to = (T *)(memory + 128) + 1;
    for (int i = 0; i < 64; i++) memory[i] = 0xa1 + 3 * i;
#define MOVE(load, store)                                                                                              \
    for (int i = 128; i < 128 + 3 * sizeof(T); i++) memory[i] = 0;                                                     \
    __threadfence(), store(to, load(from)), __threadfence();                                                           \
    CHECK(is(*to, *from) && !((char *)to)[-1] && !*(char *)(to + 1));
    MOVE(__ldca, __stwb) MOVE(__ldcg, __stcg) MOVE(__ldcs, __stcs) MOVE(__ldlu, __stwt) MOVE(__ldcv, __stcs)
}

KERNEL void hints(int *out, char *memory) {
    hinted<char>(out, memory), hinted<short>(out, memory), hinted<unsigned long>(out, memory);
    hinted<float>(out, memory), hinted<char4>(out, memory), hinted<float3>(out, memory), hinted<double2>(out, memory);
    __stcs((float *)memory, 1.5);
    CHECK(*(volatile float *)memory == 1.5f);
}

#define HOW __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE

template <class T> __device__ void integers(int *out, T *p) {
    const T big = T(1) << (8 * sizeof(T) - 2), minus_one = -1;
    __nv_atomic_store_n(p, big, __NV_ATOMIC_RELEASE);
    CHECK(__nv_atomic_fetch_add(p, 7, HOW) == big && __nv_atomic_fetch_sub(p, 1, HOW) == big + 7);
    CHECK(__nv_atomic_fetch_and(p, 12, HOW) == big + 6 && __nv_atomic_fetch_or(p, 5, HOW) == 4);
    CHECK(__nv_atomic_fetch_xor(p, 3, HOW) == 5 && __nv_atomic_fetch_min(p, minus_one, HOW) == 6);
    CHECK(__nv_atomic_exchange_n(p, 9, HOW) == (minus_one < 0 ? minus_one : 6));
    CHECK(__nv_atomic_fetch_max(p, minus_one, HOW) == 9);
    CHECK(__nv_atomic_load_n(p, __NV_ATOMIC_ACQUIRE) == (minus_one < 0 ? 9 : minus_one));
}

template <class T> __device__ void reals(int *out, T *p) {
    *p = 1;
    __nv_atomic_add(p, 2.5, __NV_ATOMIC_RELAXED);
    CHECK(__nv_atomic_fetch_sub(p, 0.25, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_CLUSTER) == 3.5 && *p == 3.25);
}

template <class T> __device__ void swapped(int *out, T *p, T a, T b) {
    T seen = b;
    __nv_atomic_store(p, &a, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
    CHECK(!__nv_atomic_compare_exchange(p, &seen, &b, false, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQUIRE) && is(seen, a));
    CHECK(__nv_atomic_compare_exchange(p, &seen, &b, true, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED) && is(seen, a));
    __nv_atomic_thread_fence(HOW);
    __nv_atomic_load(p, &seen, __NV_ATOMIC_RELAXED);
    CHECK(is(seen, b));
}

KERNEL void atomics(int *out, char *memory) {
    __shared__ unsigned near;
    integers(out, (int *)memory), integers(out, &near);
    integers(out, (long *)memory), integers(out, (unsigned long long *)memory);
    reals(out, (float *)memory), reals(out, (double *)memory);
    swapped(out, (int *)memory, -1, 2), swapped(out, (double *)memory, 0.0, -0.0);
    __nv_atomic_store_n(memory + 1, -3, __NV_ATOMIC_RELAXED);
    CHECK(__nv_atomic_load_n(memory + 1, __NV_ATOMIC_SEQ_CST) == -3);
#if __CUDA_ARCH__ >= 700
    swapped<short>(out, (short *)memory, -1, 2);
#endif
#if __CUDA_ARCH__ >= 900
    int4 a = {1, 2, 3, 4}, b = {1, 2, 3, 5}, old;
    swapped(out, (int4 *)memory, a, b);
    __nv_atomic_exchange((int4 *)memory, &a, &old, HOW);
    CHECK(is(old, b) && is(*(int4 *)memory, a));
#endif
}

KERNEL void count(unsigned long long *total) { __nv_atomic_add(total, THREAD, __NV_ATOMIC_RELAXED); }

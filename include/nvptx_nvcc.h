// What nvcc gives every CUDA file and clang does not: `clang++ -include nvptx_nvcc.h`. See docs/nvcc-code.md.
//
// It needs C++11, and works with or without the plugin. For other languages and compilers it is empty. Its own names
// are reserved ones, which a program's macros and declarations do not use.
#if !defined(NVPTX_NVCC_H) && defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__)
#define NVPTX_NVCC_H
#pragma clang system_header

// min and max on the host

// As templates, they give way to a program's own functions of the same types. `min<int>` cannot mean one of them.
#define __NVPTX_HOST(__name, _Result, _Left, _Right, __choose)                                                         \
    template <decltype(nullptr) = nullptr> inline _Result __name(_Left __left, _Right __right) {                       \
        _Result __a = __left, __b = __right;                                                                           \
        return __choose;                                                                                               \
    }
#define __NVPTX_EXTREMES(__prefix, ...)                                                                                \
    __NVPTX_HOST(__prefix##min, __VA_ARGS__, __a < __b || __b != __b ? __a : __b)                                      \
    __NVPTX_HOST(__prefix##max, __VA_ARGS__, __a > __b || __b != __b ? __a : __b)
#define __NVPTX_MIXED_EXTREMES(_Weak, _Strong)                                                                         \
    __NVPTX_EXTREMES(, _Weak, _Weak, _Weak)                                                                            \
    __NVPTX_EXTREMES(, _Strong, _Weak, _Strong)                                                                        \
    __NVPTX_EXTREMES(, _Strong, _Strong, _Weak)                                                                        \
    __NVPTX_EXTREMES(, _Strong, _Strong, _Strong)

__NVPTX_MIXED_EXTREMES(int, unsigned)
__NVPTX_MIXED_EXTREMES(long, unsigned long)
__NVPTX_MIXED_EXTREMES(long long, unsigned long long)
__NVPTX_MIXED_EXTREMES(float, double)
__NVPTX_EXTREMES(u, unsigned, unsigned, unsigned)
__NVPTX_EXTREMES(ll, long long, long long, long long)
__NVPTX_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)

// Values as bits

#define __NVPTX_DEVICE inline __device__ __attribute__((always_inline))

namespace __nvptx {
struct __b128 {
    unsigned long long __low, __high;
};

template <int _Bytes> struct __sized;
template <> struct __sized<1> { typedef unsigned char __type; };
template <> struct __sized<2> { typedef unsigned short __type; };
template <> struct __sized<4> { typedef unsigned __type; };
template <> struct __sized<8> { typedef unsigned long long __type; };
template <> struct __sized<16> { typedef __b128 __type; };
template <class _Tp> using __bits = typename __sized<sizeof(_Tp)>::__type;

// A value as the widest words that its alignment allows.
template <class _Tp> struct __words {
    typedef typename __sized<(alignof(_Tp) < 16 ? alignof(_Tp) : 16)>::__type _Word;
    enum { __count = sizeof(_Tp) / sizeof(_Word) };
    _Word __at[__count];
};

// A parameter that converts to the type that the pointer gives.
template <class _Tp> struct __identity { typedef _Tp __type; };
template <class _Tp> using __same = typename __identity<_Tp>::__type;
} // namespace __nvptx

// A register has at least 16 bits.
#define __NVPTX_EACH_SCALAR(__each, ...)                                                                               \
    __each(unsigned char, unsigned short, ".b8", "h", __VA_ARGS__)                                                     \
    __each(unsigned short, unsigned short, ".b16", "h", __VA_ARGS__)                                                   \
    __each(unsigned, unsigned, ".b32", "r", __VA_ARGS__)                                                               \
    __each(unsigned long long, unsigned long long, ".b64", "l", __VA_ARGS__)

// Loads and stores with a cache hint. Where clang or NVIDIA has one for the very type, that one is chosen.

#define __NVPTX_GLOBAL(__pointer) "l"((__attribute__((address_space(1))) const void *)__pointer)

#define __NVPTX_LOAD_WORD(_Word, _Register, __type, __letter, __hint)                                                  \
    __NVPTX_DEVICE _Word __load_##__hint(const _Word *__p) {                                                           \
        _Register __x;                                                                                                 \
        asm volatile("ld.global." #__hint __type " %0, [%1];" : "=" __letter(__x) : __NVPTX_GLOBAL(__p) : "memory");   \
        return __x;                                                                                                    \
    }
#define __NVPTX_LOAD(__hint)                                                                                           \
    namespace __nvptx {                                                                                                \
    __NVPTX_EACH_SCALAR(__NVPTX_LOAD_WORD, __hint)                                                                     \
    __NVPTX_DEVICE __b128 __load_##__hint(const __b128 *__p) {                                                         \
        __b128 __x;                                                                                                    \
        asm volatile("ld.global." #__hint ".v2.b64 {%0, %1}, [%2];"                                                    \
                     : "=l"(__x.__low), "=l"(__x.__high) : __NVPTX_GLOBAL(__p) : "memory");                            \
        return __x;                                                                                                    \
    }                                                                                                                  \
    }                                                                                                                  \
    template <class _Tp> __NVPTX_DEVICE _Tp __ld##__hint(const _Tp *__p) {                                             \
        __nvptx::__words<_Tp> __x;                                                                                     \
        for (int __i = 0; __i < __x.__count; __i++)                                                                    \
            __x.__at[__i] = __nvptx::__load_##__hint((const typename __nvptx::__words<_Tp>::_Word *)__p + __i);        \
        return __builtin_bit_cast(_Tp, __x);                                                                           \
    }

#define __NVPTX_STORE_WORD(_Word, _Register, __type, __letter, __hint)                                                 \
    __NVPTX_DEVICE void __store_##__hint(_Word *__p, _Register __x) {                                                  \
        asm volatile("st.global." #__hint __type " [%0], %1;" : : __NVPTX_GLOBAL(__p), __letter(__x) : "memory");      \
    }
#define __NVPTX_STORE(__hint)                                                                                          \
    namespace __nvptx {                                                                                                \
    __NVPTX_EACH_SCALAR(__NVPTX_STORE_WORD, __hint)                                                                    \
    __NVPTX_DEVICE void __store_##__hint(__b128 *__p, __b128 __x) {                                                    \
        asm volatile("st.global." #__hint ".v2.b64 [%0], {%1, %2};"                                                    \
                     : : __NVPTX_GLOBAL(__p), "l"(__x.__low), "l"(__x.__high) : "memory");                             \
    }                                                                                                                  \
    }                                                                                                                  \
    template <class _Tp> __NVPTX_DEVICE void __st##__hint(_Tp *__p, __nvptx::__same<_Tp> __value) {                    \
        auto __x = __builtin_bit_cast(__nvptx::__words<_Tp>, __value);                                                 \
        for (int __i = 0; __i < __x.__count; __i++)                                                                    \
            __nvptx::__store_##__hint((typename __nvptx::__words<_Tp>::_Word *)__p + __i, __x.__at[__i]);              \
    }

__NVPTX_LOAD(ca)
__NVPTX_LOAD(cg)
__NVPTX_LOAD(cs)
__NVPTX_LOAD(lu)
__NVPTX_LOAD(cv)
__NVPTX_STORE(wb)
__NVPTX_STORE(cg)
__NVPTX_STORE(cs)
__NVPTX_STORE(wt)

// Atomics. They are assembly because LLVM's back end alone drops the order and the scope of most atomics.

enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};

enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

#if __CUDA_ARCH__ >= 900
#define __NVPTX_CLUSTER ".cluster"
#else
#define __NVPTX_CLUSTER ".gpu"
#endif

// Below sm_70 an instruction states no order, and `membar` stands on either side of it.
#if __CUDA_ARCH__ >= 700
#define __NVPTX_HAS_ORDERS true
#define __NVPTX_ACCESS(__order, __scope) __order __scope
#define __NVPTX_UPDATE(__order, __scope) __order __scope
#else
#define __NVPTX_HAS_ORDERS false
#define __NVPTX_ACCESS(__order, __scope) ".volatile"
#define __NVPTX_UPDATE(__order, __scope) __scope
#endif

// The assembly whose qualifiers go between `__head` and the rest. The optimiser keeps one branch.
#define __NVPTX_SCOPED(__qualify, __order, __head, ...)                                                                \
    if (__scope <= __NV_THREAD_SCOPE_BLOCK)                                                                            \
        asm volatile(__head __qualify(__order, ".cta") __VA_ARGS__ : "memory");                                        \
    else if (__scope == __NV_THREAD_SCOPE_CLUSTER)                                                                     \
        asm volatile(__head __qualify(__order, __NVPTX_CLUSTER) __VA_ARGS__ : "memory");                               \
    else if (__scope == __NV_THREAD_SCOPE_DEVICE)                                                                      \
        asm volatile(__head __qualify(__order, ".gpu") __VA_ARGS__ : "memory");                                        \
    else                                                                                                               \
        asm volatile(__head __qualify(__order, ".sys") __VA_ARGS__ : "memory");

#define __NVPTX_EITHER(__condition, __qualify, __then, __otherwise, ...)                                               \
    if (__condition) {                                                                                                 \
        __NVPTX_SCOPED(__qualify, __then, __VA_ARGS__)                                                                 \
    } else {                                                                                                           \
        __NVPTX_SCOPED(__qualify, __otherwise, __VA_ARGS__)                                                            \
    }

#define __NVPTX_READ(...)                                                                                              \
    __nvptx::__fences __around(__order, __scope);                                                                      \
    __NVPTX_EITHER(__nvptx::__acquires(__order), __NVPTX_ACCESS, ".acquire", ".relaxed", __VA_ARGS__)
#define __NVPTX_WRITE(...)                                                                                             \
    __nvptx::__fences __around(__order, __scope);                                                                      \
    __NVPTX_EITHER(__nvptx::__releases(__order), __NVPTX_ACCESS, ".release", ".relaxed", __VA_ARGS__)
#define __NVPTX_MODIFY(...)                                                                                            \
    __nvptx::__fences __around(__order, __scope);                                                                      \
    if (__nvptx::__releases(__order)) {                                                                                \
        __NVPTX_EITHER(__nvptx::__acquires(__order), __NVPTX_UPDATE, ".acq_rel", ".release", __VA_ARGS__)              \
    } else {                                                                                                           \
        __NVPTX_EITHER(__nvptx::__acquires(__order), __NVPTX_UPDATE, ".acquire", ".relaxed", __VA_ARGS__)              \
    }

#define __NVPTX_HOW int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM

// As under nvcc, every order gives the strongest fence.
__NVPTX_DEVICE void __nv_atomic_thread_fence(int, int __scope = __NV_THREAD_SCOPE_SYSTEM) {
#if __CUDA_ARCH__ >= 700
    __NVPTX_SCOPED(__NVPTX_UPDATE, ".sc", "fence", ";" : :)
#else
    if (__scope <= __NV_THREAD_SCOPE_BLOCK)
        __threadfence_block();
    else if (__scope <= __NV_THREAD_SCOPE_DEVICE)
        __threadfence();
    else
        __threadfence_system();
#endif
}

namespace __nvptx {
__NVPTX_DEVICE bool __acquires(int __order) { return __order != __NV_ATOMIC_RELAXED && __order != __NV_ATOMIC_RELEASE; }

// A sequentially consistent access releases through the fence before it.
__NVPTX_DEVICE bool __releases(int __order) { return __order == __NV_ATOMIC_RELEASE || __order == __NV_ATOMIC_ACQ_REL; }

// One instruction serves both outcomes of a comparison.
__NVPTX_DEVICE int __strongest(int __a, int __b) {
    int __higher = __a > __b ? __a : __b;
    return __higher == __NV_ATOMIC_RELEASE && (__acquires(__a) || __acquires(__b)) ? __NV_ATOMIC_ACQ_REL : __higher;
}

struct __fences {
    int __order, __scope;
    __NVPTX_DEVICE __fences(int __order, int __scope) : __order(__order), __scope(__scope) {
        if (__order == __NV_ATOMIC_SEQ_CST || (!__NVPTX_HAS_ORDERS && __releases(__order)))
            __nv_atomic_thread_fence(__order, __scope);
    }
    __NVPTX_DEVICE ~__fences() {
        if (!__NVPTX_HAS_ORDERS && __acquires(__order))
            __nv_atomic_thread_fence(__order, __scope);
    }
};

#define __NVPTX_ATOMIC_WORD(_Word, _Register, __type, __letter, ...)                                                   \
    __NVPTX_DEVICE _Word __load(_Word *__p, __NVPTX_HOW) {                                                             \
        _Register __x;                                                                                                 \
        __NVPTX_READ("ld", __type " %0, [%1];" : "=" __letter(__x) : "l"(__p))                                         \
        return __x;                                                                                                    \
    }                                                                                                                  \
    __NVPTX_DEVICE void __store(_Word *__p, _Register __x, __NVPTX_HOW) {                                              \
        __NVPTX_WRITE("st", __type " [%0], %1;" : : "l"(__p), __letter(__x))                                           \
    }
__NVPTX_EACH_SCALAR(__NVPTX_ATOMIC_WORD, )

#define __NVPTX_FETCH(__name, _Tp, __operation, __letter, __operand)                                                   \
    __NVPTX_DEVICE _Tp __name(_Tp *__p, _Tp __x, __NVPTX_HOW) {                                                        \
        _Tp __old;                                                                                                     \
        __NVPTX_MODIFY("atom", __operation " %0, [%1], %2;" : "=" __letter(__old) : "l"(__p), __letter(__operand))     \
        return __old;                                                                                                  \
    }
__NVPTX_FETCH(__exchange, unsigned, ".exch.b32", "r", __x)
__NVPTX_FETCH(__exchange, unsigned long long, ".exch.b64", "l", __x)

#define __NVPTX_SWAP(_Word, __type, __letter)                                                                          \
    __NVPTX_DEVICE bool __swap(_Word *__p, _Word &__old, _Word __x, __NVPTX_HOW) {                                     \
        _Word __expected = __old;                                                                                      \
        __NVPTX_MODIFY("atom", ".cas" __type " %0, [%1], %2, %3;"                                                      \
                       : "=" __letter(__old) : "l"(__p), __letter(__expected), __letter(__x))                          \
        return __old == __expected;                                                                                    \
    }
__NVPTX_SWAP(unsigned short, ".b16", "h")
__NVPTX_SWAP(unsigned, ".b32", "r")
__NVPTX_SWAP(unsigned long long, ".b64", "l")

// Not every clang has a constraint for 128 bits.
__NVPTX_DEVICE __b128 __load(__b128 *__p, __NVPTX_HOW) {
    __b128 __x;
    __NVPTX_READ("{ .reg .b128 x; ld", ".b128 x, [%2]; mov.b128 {%0, %1}, x; }"
                 : "=l"(__x.__low), "=l"(__x.__high) : "l"(__p))
    return __x;
}

__NVPTX_DEVICE void __store(__b128 *__p, __b128 __x, __NVPTX_HOW) {
    __NVPTX_WRITE("{ .reg .b128 x; mov.b128 x, {%1, %2}; st", ".b128 [%0], x; }"
                  : : "l"(__p), "l"(__x.__low), "l"(__x.__high))
}

__NVPTX_DEVICE __b128 __exchange(__b128 *__p, __b128 __x, __NVPTX_HOW) {
    __NVPTX_MODIFY("{ .reg .b128 x; mov.b128 x, {%0, %1}; atom", ".exch.b128 x, [%2], x; mov.b128 {%0, %1}, x; }"
                   : "+l"(__x.__low), "+l"(__x.__high) : "l"(__p))
    return __x;
}

__NVPTX_DEVICE bool __swap(__b128 *__p, __b128 &__old, __b128 __x, __NVPTX_HOW) {
    __b128 __expected = __old;
    __NVPTX_MODIFY("{ .reg .b128 x, y; mov.b128 x, {%0, %1}; mov.b128 y, {%3, %4}; atom",
                   ".cas.b128 x, [%2], x, y; mov.b128 {%0, %1}, x; }"
                   : "+l"(__old.__low), "+l"(__old.__high) : "l"(__p), "l"(__x.__low), "l"(__x.__high))
    return __old.__low == __expected.__low && __old.__high == __expected.__high;
}
} // namespace __nvptx

#define __NVPTX_PLACE(__pointer) ((__nvptx::__bits<_Tp> *)__pointer)
#define __NVPTX_BITS(__value) __builtin_bit_cast(__nvptx::__bits<_Tp>, __value)

template <class _Tp> __NVPTX_DEVICE _Tp __nv_atomic_load_n(const volatile _Tp *__p, __NVPTX_HOW) {
    return __builtin_bit_cast(_Tp, __nvptx::__load(__NVPTX_PLACE(__p), __order, __scope));
}

template <class _Tp> __NVPTX_DEVICE void __nv_atomic_load(const volatile _Tp *__p, _Tp *__result, __NVPTX_HOW) {
    *__result = __nv_atomic_load_n(__p, __order, __scope);
}

template <class _Tp> __NVPTX_DEVICE void __nv_atomic_store_n(volatile _Tp *__p, __nvptx::__same<_Tp> __x, __NVPTX_HOW) {
    __nvptx::__store(__NVPTX_PLACE(__p), __NVPTX_BITS(__x), __order, __scope);
}

template <class _Tp> __NVPTX_DEVICE void __nv_atomic_store(volatile _Tp *__p, const _Tp *__x, __NVPTX_HOW) {
    __nv_atomic_store_n(__p, *__x, __order, __scope);
}

template <class _Tp>
__NVPTX_DEVICE _Tp __nv_atomic_exchange_n(volatile _Tp *__p, __nvptx::__same<_Tp> __x, __NVPTX_HOW) {
    return __builtin_bit_cast(_Tp, __nvptx::__exchange(__NVPTX_PLACE(__p), __NVPTX_BITS(__x), __order, __scope));
}

template <class _Tp>
__NVPTX_DEVICE void __nv_atomic_exchange(volatile _Tp *__p, const _Tp *__x, _Tp *__result, __NVPTX_HOW) {
    *__result = __nv_atomic_exchange_n(__p, *__x, __order, __scope);
}

template <class _Tp>
__NVPTX_DEVICE bool __nv_atomic_compare_exchange_n(volatile _Tp *__p, _Tp *__expected, __nvptx::__same<_Tp> __x, bool,
                                                   int __on_success, __NVPTX_HOW) {
    auto __old = __NVPTX_BITS(*__expected);
    __order = __nvptx::__strongest(__on_success, __order);
    if (__nvptx::__swap(__NVPTX_PLACE(__p), __old, __NVPTX_BITS(__x), __order, __scope))
        return true;
    *__expected = __builtin_bit_cast(_Tp, __old);
    return false;
}

template <class _Tp>
__NVPTX_DEVICE bool __nv_atomic_compare_exchange(volatile _Tp *__p, _Tp *__expected, const _Tp *__x, bool __is_weak,
                                                 int __on_success, __NVPTX_HOW) {
    return __nv_atomic_compare_exchange_n(__p, __expected, *__x, __is_weak, __on_success, __order, __scope);
}

#define __NVPTX_OPERATION(__name, _Tp, ...)                                                                            \
    __NVPTX_FETCH(__nv_atomic_fetch##__name, _Tp, __VA_ARGS__)                                                         \
    __NVPTX_DEVICE void __nv_atomic##__name(_Tp *__p, _Tp __x, __NVPTX_HOW) {                                          \
        __nv_atomic_fetch##__name(__p, __x, __order, __scope);                                                         \
    }
// `_Negated` is a type in which negation cannot overflow.
#define __NVPTX_SUMS(_Tp, _Negated, __type, __letter)                                                                  \
    __NVPTX_OPERATION(_add, _Tp, ".add" __type, __letter, __x)                                                         \
    __NVPTX_OPERATION(_sub, _Tp, ".add" __type, __letter, -(_Negated)__x)
#define __NVPTX_INTEGER(_Tp, _Unsigned, __sign, __width, __letter)                                                     \
    __NVPTX_SUMS(_Tp, _Unsigned, ".u" __width, __letter)                                                               \
    __NVPTX_OPERATION(_and, _Tp, ".and.b" __width, __letter, __x)                                                      \
    __NVPTX_OPERATION(_or, _Tp, ".or.b" __width, __letter, __x)                                                        \
    __NVPTX_OPERATION(_xor, _Tp, ".xor.b" __width, __letter, __x)                                                      \
    __NVPTX_OPERATION(_min, _Tp, ".min" __sign __width, __letter, __x)                                                 \
    __NVPTX_OPERATION(_max, _Tp, ".max" __sign __width, __letter, __x)
#define __NVPTX_INTEGERS(_Signed, __width, __letter)                                                                   \
    __NVPTX_INTEGER(_Signed, unsigned _Signed, ".s", __width, __letter)                                                \
    __NVPTX_INTEGER(unsigned _Signed, unsigned _Signed, ".u", __width, __letter)

__NVPTX_INTEGERS(int, "32", "r")
__NVPTX_INTEGERS(long, "64", "l")
__NVPTX_INTEGERS(long long, "64", "l")
__NVPTX_SUMS(float, float, ".f32", "f")
__NVPTX_SUMS(double, double, ".f64", "d")

#endif

// What LLVM 18 to 21 call by other names, and the assembly that stands in for intrinsics that they lack.

#include "model.h"

#define SAME(type, old, new, parameters, ...)                                                                          \
    type new parameters;                                                                                               \
    type old parameters { return new(__VA_ARGS__); }

#define DOT_PRODUCTS(a_sign, b_sign)                                                                                   \
    SAME(uint32_t, asm_dp4a_##a_sign##32_##b_sign##32, nvvm_idp4a_##a_sign##_##b_sign,                                 \
         (uint32_t a, uint32_t b, uint32_t sum), a, b, sum)                                                            \
    uint32_t nvvm_idp2a_##a_sign##_##b_sign(uint32_t, uint32_t, int, uint32_t);                                        \
    uint32_t asm_dp2a_lo_##a_sign##32_##b_sign##32(uint32_t a, uint32_t b, uint32_t sum) {                             \
        return nvvm_idp2a_##a_sign##_##b_sign(a, b, 0, sum);                                                           \
    }                                                                                                                  \
    uint32_t asm_dp2a_hi_##a_sign##32_##b_sign##32(uint32_t a, uint32_t b, uint32_t sum) {                             \
        return nvvm_idp2a_##a_sign##_##b_sign(a, b, 1, sum);                                                           \
    }
DOT_PRODUCTS(s, s)
DOT_PRODUCTS(s, u)
DOT_PRODUCTS(u, s)
DOT_PRODUCTS(u, u)

SAME(uint32_t, asm_shf_l_clamp_b32, nvvm_fshl_clamp_i32, (uint32_t low, uint32_t high, uint32_t n), high, low, n)
SAME(uint32_t, asm_shf_r_clamp_b32, nvvm_fshr_clamp_i32, (uint32_t low, uint32_t high, uint32_t n), high, low, n)
SAME(uint32_t, asm_activemask_b32, nvvm_activemask, (void))
SAME(float, nvvm_ex2_approx_f, nvvm_ex2_approx_f32, (float x), x)
SAME(float, nvvm_ex2_approx_ftz_f, nvvm_ex2_approx_ftz_f32, (float x), x)
SAME(float, nvvm_fabs_f, nvvm_fabs_f32, (float x), x)
SAME(float, nvvm_fabs_ftz_f, nvvm_fabs_ftz_f32, (float x), x)
SAME(double, nvvm_fabs_d, nvvm_fabs_f64, (double x), x)
SAME(float, nvvm_tanh_approx_f32, asm_tanh_approx_f32, (float x), x)

#define TOWARDS_ZERO(name, ptx, type)                                                                                  \
    SAME(type, asm_cvt_rzi_##ptx##_f32, nvvm_f2##name##_rz, (float x), x)                                              \
    SAME(type, asm_cvt_rzi_ftz_##ptx##_f32, nvvm_f2##name##_rz_ftz, (float x), x)                                      \
    SAME(type, asm_cvt_rzi_##ptx##_f64, nvvm_d2##name##_rz, (double x), x)                                             \
    SAME(float, asm_cvt_rz_f32_##ptx, nvvm_##name##2f_rz, (type x), x)                                                 \
    SAME(double, asm_cvt_rz_f64_##ptx, nvvm_##name##2d_rz, (type x), x)
TOWARDS_ZERO(i, s32, int32_t)
TOWARDS_ZERO(ui, u32, uint32_t)
TOWARDS_ZERO(ll, s64, int64_t)
TOWARDS_ZERO(ull, u64, uint64_t)

void nvvm_barrier0(void) { sync_block(false); }
void nvvm_barrier_n(uint32_t) { sync_block(false); }
void nvvm_bar_sync(uint32_t) { sync_block(false); }
void nvvm_barrier_sync(uint32_t) { sync_block(false); }
uint32_t nvvm_barrier0_popc(int predicate) { return sync_block(predicate != 0); }
uint32_t nvvm_barrier0_or(int predicate) { return sync_block(predicate != 0) != 0; }
uint32_t nvvm_barrier0_and(int predicate) { return sync_block(predicate == 0) == 0; }

// One thread runs at a time, so these have nothing to do.
#define NOTHING(name) void asm_##name(void) {}
#define FENCES(scope) NOTHING(fence_sc_##scope) NOTHING(fence_acq_rel_##scope)
FENCES(cta) FENCES(cluster) FENCES(gpu) FENCES(sys)
NOTHING(membar_cta) NOTHING(membar_gl) NOTHING(membar_sys) NOTHING(nanosleep_u32)

#define EXCHANGE(where, bits)                                                                                          \
    uint##bits##_t asm_atom_##where##_cas_b##bits(uint##bits##_t *at, uint##bits##_t expected, uint##bits##_t new) {   \
        return __sync_val_compare_and_swap(at, expected, new);                                                         \
    }
#define EXCHANGES(where) EXCHANGE(where, 32) EXCHANGE(where, 64)
EXCHANGES(sys) EXCHANGES(sys_global) EXCHANGES(cta) EXCHANGES(cta_global)

// LLVM 18's compiler-rt lacks this.
__bf16 __truncsfbf2(float x) {
    uint32_t bits = BIT_CAST(uint32_t, x);
    uint16_t rounded = x != x ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return BIT_CAST(__bf16, rounded);
}
